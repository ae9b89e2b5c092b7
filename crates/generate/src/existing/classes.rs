//! Finds a project's compiled test classes, and those among them that name the class under test.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use crate::class_names::{nesting, split_name};

#[derive(Default)]
pub struct ExistingTests<'a> {
    /// The folders of compiled tests and their resources.
    pub folders: &'a [PathBuf],
    /// Whether an earlier suite of the same name stays, and so counts among the existing tests.
    pub keeps_suite: bool,
}

/// The names that Maven leaves to Failsafe.
pub fn is_integration_test(name: &str) -> bool {
    let simple = split_name(name).1;
    simple.strip_prefix("IT").is_some_and(|it| it.starts_with(char::is_uppercase))
        || simple.ends_with("IT")
        || simple.ends_with("ITCase")
}

impl ExistingTests<'_> {
    /// The top-level classes that name the class under test, and then the others.
    pub fn classes(&self, class: &str, suite: &str) -> Result<[Vec<String>; 2]> {
        let (package, local) = split_name(class);
        let (simple, internal) = (nesting(local)[0], class.replace('.', "/"));
        let mut names_it: BTreeMap<String, bool> = BTreeMap::new();
        for folder in self.folders.iter().filter(|it| it.is_dir()) {
            for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
                let path = entry?.into_path();
                let parts = path.strip_prefix(folder)?.iter().map(|it| it.to_string_lossy());
                let name = parts.collect_vec().join(".");
                // A hyphen marks module-info and package-info.
                let Some(name) = name.strip_suffix(".class").filter(|it| !it.contains('-')) else {
                    continue;
                };
                let outermost = name.split('$').next().unwrap_or(name).to_owned();
                let bytes = std::fs::read(&path)?;
                *names_it.entry(outermost).or_default() |=
                    String::from_utf8_lossy(&bytes).contains(&internal);
            }
        }
        names_it.retain(|name, _| self.keeps_suite || name != suite);
        let is_namesake = |name: &str| split_name(name).1.contains(simple);
        let sorted = names_it
            .into_iter()
            .sorted_by_key(|(name, _)| (!is_namesake(name), split_name(name).0 != package));
        let (near, far): (Vec<_>, Vec<_>) =
            sorted.partition(|(name, names_it)| *names_it || is_namesake(name));
        Ok([near, far].map(|all| all.into_iter().map(|it| it.0).collect()))
    }
}
