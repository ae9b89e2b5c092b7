//! The shortest name for each class, and the imports that make it so.

use std::collections::{BTreeMap, BTreeSet};

use super::split_name;
use crate::generate::settings::Framework;

pub struct Imports {
    package: String,
    framework: Framework,
    /// The top-level class that each simple name stands for.
    classes: BTreeMap<String, String>,
    assertions: BTreeSet<&'static str>,
}

impl Imports {
    pub fn new(target: &str, framework: Framework) -> Self {
        let package = split_name(target).0.to_owned();
        let mut imports =
            Self { package, framework, classes: BTreeMap::new(), assertions: BTreeSet::new() };
        imports.class(target);
        imports
    }

    /// Takes a name such as `java.util.Map$Entry`, and gives `Map.Entry`.
    pub fn class(&mut self, name: &str) -> String {
        let (package, local) = split_name(name);
        let parts = nesting(local);
        let outermost = &name[..name.len() - local.len() + parts[0].len()];
        let holder =
            self.classes.entry(parts[0].to_owned()).or_insert_with(|| outermost.to_owned());
        if holder == outermost || package.is_empty() {
            parts.join(".")
        } else {
            format!("{package}.{}", parts.join("."))
        }
    }

    pub fn test_annotation(&mut self) -> String {
        self.class(match self.framework {
            Framework::Junit4 => "org.junit.Test",
            Framework::Junit5 => "org.junit.jupiter.api.Test",
        })
    }

    pub fn assertion(&mut self, name: &'static str) -> &'static str {
        self.assertions.insert(name);
        name
    }

    pub fn header(&self) -> Vec<String> {
        let holder = match self.framework {
            Framework::Junit4 => "org.junit.Assert",
            Framework::Junit5 => "org.junit.jupiter.api.Assertions",
        };
        let package =
            Some(format!("package {};", self.package)).filter(|_| !self.package.is_empty());
        let assertions =
            self.assertions.iter().map(|name| format!("import static {holder}.{name};"));
        let is_known = |name: &str| [&self.package, "java.lang"].contains(&split_name(name).0);
        let classes: BTreeSet<_> = self.classes.values().filter(|name| !is_known(name)).collect();
        let classes = classes.into_iter().map(|name| format!("import {name};"));
        let groups: [Vec<String>; 3] =
            [Vec::from_iter(package), assertions.collect(), classes.collect()];
        let groups = groups.into_iter().filter(|group| !group.is_empty());
        groups.flat_map(|group| group.into_iter().chain([String::new()])).collect()
    }
}

/// Splits `Outer$Inner`. A class whose own name starts with `$` may hold more of them.
pub fn nesting(local: &str) -> Vec<&str> {
    if local.starts_with('$') { vec![local] } else { local.split('$').collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_class_of_one_name_is_written_in_full() {
        let mut imports = Imports::new("shop.Test", Framework::Junit4);
        assert_eq!(imports.test_annotation(), "org.junit.Test");
        assert_eq!(imports.class("java.util.Date"), "Date");
        assert_eq!(imports.class("java.sql.Date"), "java.sql.Date");
        assert_eq!(imports.class("java.util.Map$Entry"), "Map.Entry");
        let header = ["package shop;", "", "import java.util.Date;", "import java.util.Map;", ""];
        assert_eq!(imports.header(), header);
    }
}
