//! Chooses the shortest name for each class, and collects the imports that this needs.

use std::collections::{BTreeMap, BTreeSet};

use crate::class_names::{nesting, qualified, split_name};
use crate::settings::Framework;

pub struct Imports {
    package: String,
    framework: Framework,
    /// The top-level class that each simple name stands for.
    classes: BTreeMap<String, String>,
    /// The full names of the static methods.
    statics: BTreeSet<String>,
    /// The prefix of every fixture's full name, such as `shop.CartGeneratedTest$`.
    fixture_prefix: String,
    /// The fixtures that the suite has used so far.
    pub fixtures: BTreeSet<String>,
}

impl Imports {
    /// Reserves the fixtures' names first, because a nested class hides any other of its name.
    pub fn new<'a>(
        target: &str,
        suite: &str,
        fixtures: impl Iterator<Item = &'a str>,
        framework: Framework,
    ) -> Self {
        let (package, fixture_prefix) = (split_name(target).0.to_owned(), format!("{suite}$"));
        let classes =
            fixtures.map(|name| (name.to_owned(), format!("{fixture_prefix}{name}"))).collect();
        let (statics, fixtures) = Default::default();
        let mut imports = Self { package, framework, classes, statics, fixture_prefix, fixtures };
        imports.class(target);
        imports
    }

    /// Imports a class such as `java.util.Map$Entry`, and returns the name to write: `Map.Entry`.
    /// A name such as `org.mockito.Mockito#mock` stands for a static method.
    pub fn class(&mut self, name: &str) -> String {
        if let Some((holder, method)) = name.split_once('#') {
            self.statics.insert(format!("{holder}.{method}"));
            return method.to_owned();
        } else if let Some(fixture) = name.strip_prefix(&self.fixture_prefix) {
            self.fixtures.insert(fixture.to_owned());
            return fixture.to_owned();
        }
        let local = split_name(name).1;
        let parts = nesting(local);
        let outermost = &name[..name.len() - local.len() + parts[0].len()];
        let holder =
            self.classes.entry(parts[0].to_owned()).or_insert_with(|| outermost.to_owned());
        if holder == outermost { parts.join(".") } else { qualified(name) }
    }

    pub fn set_up_annotation(&mut self) -> String {
        self.class(match self.framework {
            Framework::Junit4 => "org.junit.Before",
            Framework::Junit5 => "org.junit.jupiter.api.BeforeEach",
        })
    }

    pub fn test_annotation(&mut self) -> String {
        self.class(match self.framework {
            Framework::Junit4 => "org.junit.Test",
            Framework::Junit5 => "org.junit.jupiter.api.Test",
        })
    }

    /// Imports one of JUnit's assertions.
    pub fn assertion(&mut self, name: &str) -> String {
        let holder = match self.framework {
            Framework::Junit4 => "org.junit.Assert",
            Framework::Junit5 => "org.junit.jupiter.api.Assertions",
        };
        self.class(&format!("{holder}#{name}"))
    }

    pub fn header(&self) -> Vec<String> {
        let package =
            Some(format!("package {};", self.package)).filter(|_| !self.package.is_empty());
        let statics = self.statics.iter().map(|name| format!("import static {name};"));
        let is_known = |name: &str| [&self.package, "java.lang"].contains(&split_name(name).0);
        let classes: BTreeSet<_> = self.classes.values().filter(|name| !is_known(name)).collect();
        let classes = classes.into_iter().map(|name| format!("import {name};"));
        let groups: [Vec<String>; 3] =
            [Vec::from_iter(package), statics.collect(), classes.collect()];
        let groups = groups.into_iter().filter(|group| !group.is_empty());
        groups.flat_map(|group| group.into_iter().chain([String::new()])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_class_of_one_name_is_written_in_full() {
        let mut imports =
            Imports::new("shop.Test", "shop.Suite", ["List"].into_iter(), Framework::Junit4);
        assert_eq!(imports.class("java.util.List"), "java.util.List");
        assert_eq!(imports.class("shop.Suite$List"), "List");
        assert_eq!(imports.test_annotation(), "org.junit.Test");
        assert_eq!(imports.class("java.util.Date"), "Date");
        assert_eq!(imports.class("java.sql.Date"), "java.sql.Date");
        assert_eq!(imports.class("java.util.Map$Entry"), "Map.Entry");
        let header = ["package shop;", "", "import java.util.Date;", "import java.util.Map;", ""];
        assert_eq!(imports.header(), header);
    }
}
