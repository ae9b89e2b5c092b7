//! The part of a project that a run is about. Findings elsewhere are not reported.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Test;
use crate::model::Model;
use crate::model::names::{last_name, words};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// Every test that the command ran.
    #[default]
    Suite,
    Subset(Subset),
    /// The source of these files. Nothing ran: the trace holds what any passing run would record.
    #[serde(skip)]
    Source(BTreeSet<String>),
}

/// Some of a suite's tests. They are known by paths and names, which outlast the edits of `fix`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subset {
    /// The revision since which the changes touch these tests.
    pub since: String,
    /// The files from which a runner collects the tests.
    pub files: BTreeSet<String>,
    /// The files that are in it with all that they hold.
    pub whole: BTreeSet<String>,
    pub tests: BTreeSet<ChosenTest>,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChosenTest {
    /// The file of its function.
    pub path: String,
    /// The name of its function in the model.
    pub function: String,
    /// The plain name of the class that runs it. It is empty if there is no such class.
    pub class: String,
    /// What a report calls it if it does not run.
    pub label: String,
}

impl Scope {
    /// Whether the run is about all that is in this file.
    pub fn has_file(&self, path: &str) -> bool {
        match self {
            Self::Suite => true,
            Self::Subset(subset) => subset.whole.contains(path),
            Self::Source(paths) => paths.contains(path),
        }
    }

    pub fn is_source(&self) -> bool {
        matches!(self, Self::Source(_))
    }

    pub fn subset(&self) -> Option<&Subset> {
        if let Self::Subset(subset) = self { Some(subset) } else { None }
    }

    pub(super) fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Subset(own), Self::Subset(other)) => {
                own.since = std::mem::take(&mut own.since).min(other.since);
                own.files.extend(other.files);
                own.whole.extend(other.whole);
                own.tests.extend(other.tests);
            }
            _ => *self = Self::Suite,
        }
    }
}

impl Subset {
    /// Whether a test that ran is one of these. A runner may be unable to leave the others out.
    pub fn has_test(&self, test: &Test, model: &Model) -> bool {
        let home = test.id.split_once("::").map(|(path, _)| path);
        let unwatched = test.unwatched.as_ref().map(|it| it.path.as_str());
        let paths = || [home, test.path.as_deref(), unwatched].into_iter().flatten();
        if paths().any(|path| self.whole.contains(path)) {
            return true;
        } else if test.bodies.is_empty() {
            let is_named = |it: &ChosenTest| last_name(&it.function) == last_name(&test.id);
            return self.tests.iter().any(|it| is_named(it) && it.is_class_of(test))
                || unwatched.is_some_and(|path| self.files.contains(path));
        }
        test.bodies.iter().any(|body| {
            let path = &model.files[body.file as usize].path;
            // The source does not show which tests a function of another file declares here.
            home.is_some_and(|home| home != path && self.files.contains(home))
                || self
                    .of_function(path, &model.function(*body).name)
                    .any(|it| it.is_class_of(test))
        })
    }

    /// One entry for each class in which the function is chosen.
    pub fn of_function(&self, path: &str, function: &str) -> impl Iterator<Item = &ChosenTest> {
        let (path, function) = (path.to_owned(), function.to_owned());
        let first = ChosenTest { path, function, ..ChosenTest::default() };
        let from_first = self.tests.range(first.clone()..);
        from_first.take_while(move |it| it.path == first.path && it.function == first.function)
    }
}

impl ChosenTest {
    /// Every runner puts the class in a test's id.
    fn is_class_of(&self, test: &Test) -> bool {
        self.class.is_empty() || words(&test.id).any(|(_, word)| word == self.class)
    }
}
