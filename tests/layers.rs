//! Data flows one way, and the core names no language. `docs/architecture.md` says why.

use std::fs;
use std::path::{Path, PathBuf};

/// A module may use only those before it.
const LAYERS: [&str; 22] = [
    "display",
    "files",
    "stacks",
    "user_text",
    "model",
    "trace",
    "verdict",
    "project",
    "config",
    "process",
    "run",
    "review",
    "mend",
    "lang",
    "observe",
    "fix",
    "report",
    "study",
    "generate",
    "api",
    "cli",
    "lib",
];
const FIRST_TO_NAME_A_LANGUAGE: &str = "lang";
const LANGUAGE_WORDS: [&str; 8] =
    ["python", "pytest", "java", "maven", "gradle", "testng", "pharo", "smalltalk"];

fn layer(name: &str) -> usize {
    LAYERS.iter().position(|it| *it == name).unwrap_or_else(|| panic!("`{name}` has no layer"))
}

/// Each file of the library with its top-level module, and its lines but for comments and tests.
fn sources() -> Vec<(PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let is_source = |path: &PathBuf| {
        let name = path.to_str().unwrap();
        name.ends_with(".rs") && !name.ends_with("tests.rs") && *path != root.join("main.rs")
    };
    let read = |path: PathBuf| {
        let top = path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.clone(), top.trim_end_matches(".rs").to_owned(), code.join("\n"))
    };
    paths.filter(is_source).map(read).collect()
}

/// The first name of each path after `crate::`, also of those in braces.
fn modules_used(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    let names =
        paths.map(|path| path.trim().split(|c: char| !c.is_alphabetic() && c != '_').next());
    names.flatten().filter(|name| LAYERS.contains(name)).collect()
}

#[test]
fn no_module_uses_a_later_one() {
    let (mut uses, mut backwards) = (0, Vec::new());
    for (path, own, code) in sources() {
        let (own, used) = (layer(&own), modules_used(&code));
        uses += used.len();
        let later = used.into_iter().filter(|used| layer(used) > own);
        backwards.extend(later.map(|used| format!("{} uses {used}", path.display())));
    }
    assert!(uses > 100, "only {uses} uses were found");
    assert_eq!(backwards, [""; 0]);
}

#[test]
fn the_core_names_no_language() {
    let is_core = |module: &str| {
        layer(module) < layer(FIRST_TO_NAME_A_LANGUAGE)
            || ["observe", "fix", "report"].contains(&module)
    };
    let mut mentions = Vec::new();
    for (path, _, code) in sources().into_iter().filter(|(_, module, _)| is_core(module)) {
        let code = code.to_lowercase();
        let words = LANGUAGE_WORDS.iter().filter(|word| code.contains(**word));
        mentions.extend(words.map(|word| format!("{} names {word}", path.display())));
    }
    assert_eq!(mentions, [""; 0]);
}
