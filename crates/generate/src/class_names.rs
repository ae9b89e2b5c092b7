//! The forms of a Java class's name.

use std::path::PathBuf;

pub fn split_name(class: &str) -> (&str, &str) {
    class.rsplit_once('.').unwrap_or(("", class))
}

/// The full name of the test class: `a.CartGeneratedTest`, or `a.CartChangeTest` for changes.
pub fn suite_name(class: &str, shows_changes: bool) -> String {
    let local = split_name(class).1;
    let kind = if shows_changes { "Change" } else { "Generated" };
    format!("{}{}{kind}Test", &class[..class.len() - local.len()], local.replace('$', ""))
}

/// Where a test class goes, below a folder of test sources.
pub fn test_file(suite: &str) -> PathBuf {
    suite.split('.').collect::<PathBuf>().with_extension("java")
}

/// Turns `java.util.Map$Entry` into `java.util.Map.Entry`.
pub fn qualified(name: &str) -> String {
    let local = split_name(name).1;
    name[..name.len() - local.len()].to_owned() + &nesting(local).join(".")
}

/// Splits `Outer$Inner` at each `$`. A name that starts with `$` is left whole.
pub fn nesting(local: &str) -> Vec<&str> {
    if local.starts_with('$') { vec![local] } else { local.split('$').collect() }
}

pub fn simple_name(class: &str) -> &str {
    nesting(split_name(class).1).pop().unwrap_or_default()
}
