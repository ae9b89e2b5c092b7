//! What a file of test code defines, and which other files it can use.

use greenrot_core::model::Span;

/// A file can use another if it has one of the other's keys among its `uses`. A key is whatever the
/// language goes by, such as a module's path or a class's name.
#[derive(Debug, Default)]
pub struct Symbols {
    pub keys: Vec<String>,
    pub uses: Vec<String>,
    /// In source order, outer before inner.
    pub definitions: Vec<Definition>,
}

/// A piece of a file that a change can touch by itself: a function, a class, an import or any other
/// statement. Code that mentions one of its names depends on it.
#[derive(Debug, Default)]
pub struct Definition {
    pub span: Span,
    pub names: Vec<String>,
    /// Only its own file can use it by these names.
    pub is_private: bool,
    /// The files that its own file uses may reach it by its names, as a base class does a method.
    pub overrides: bool,
    /// Code outside it that gives it its meaning, such as the module that a name is imported from.
    pub source: Span,
    pub governs: Governs,
    /// It declares tests that the model may not list, as a loop around `it(...)` does.
    pub declares_tests: bool,
}

/// The tests that depend on a definition without naming it.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Governs {
    /// Those that are written in it.
    #[default]
    Itself,
    /// Those in this part of its file, as for a `beforeEach`.
    Part(Span),
    /// Those of its file, and of every file that can use its file.
    Users,
}

impl Definition {
    pub fn new<S: Into<String>>(span: Span, names: impl IntoIterator<Item = S>) -> Self {
        Self { span, names: names.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub fn governing(span: Span, governs: Governs) -> Self {
        Self { span, governs, ..Self::default() }
    }
}

/// A module's path from the root, and each ending of that path. The source seldom shows which
/// folders an import searches.
pub fn module_keys(module: &str) -> Vec<String> {
    let endings = module.match_indices('/').map(|(at, _)| &module[at + 1..]);
    endings.chain([module]).map(String::from).chain([format!("/{module}")]).collect()
}
