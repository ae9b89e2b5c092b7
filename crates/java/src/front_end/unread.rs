//! Test files that the front end cannot read: those in other JVM languages, and those that do not
//! parse. The agent still needs their class names, to tell which tests cannot be judged.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

const OTHER_LANGUAGES: [(&str, &str); 3] =
    [(".kt", "Kotlin"), (".groovy", "Groovy"), (".scala", "Scala")];

pub const HELP: &str = "name the file in the `exclude` setting, or accept it in a baseline";

pub fn other_language(path: &str) -> Option<&'static str> {
    OTHER_LANGUAGES.iter().find(|(ending, _)| path.ends_with(ending)).map(|(_, name)| *name)
}

/// The binary names of the file's top-level classes, as guessed by regular expressions.
pub fn classes(path: &str, text: &str) -> Vec<String> {
    static PACKAGE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^\s*package\s+([\w.`]+)").expect("it is valid"));
    static CLASS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:\w+ +)*(?:class|object) +(\w+)").expect("it is valid")
    });
    // A file that is too large has no text here, and then its folders give its package.
    let folder = path.rsplit_once("/java/").and_then(|(_, rest)| rest.rsplit_once('/'));
    let package = match PACKAGE.captures(text) {
        Some(found) => found[1].replace('`', "").replace('.', "/") + "/",
        None => folder.map(|(folder, _)| format!("{folder}/")).unwrap_or_default(),
    };
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let declared = CLASS.captures_iter(text).map(|found| found[1].to_owned());
    let mut names: Vec<_> =
        declared.chain([stem.into_owned()]).map(|it| package.clone() + &it).collect();
    names.sort();
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn classes_are_named_by_the_package_or_else_by_the_folders() {
        let kotlin =
            "package shop.cart\n\ninternal class CartTest {\n  class Inner\n}\nobject Carts";
        let found = super::classes("src/test/kotlin/Tests.kt", kotlin);
        assert_eq!(found, ["shop/cart/CartTest", "shop/cart/Carts", "shop/cart/Tests"]);
        assert_eq!(super::classes("src/test/java/shop/BigTest.java", ""), ["shop/BigTest"]);
    }
}
