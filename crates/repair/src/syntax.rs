//! What a language implements so that `greenrot fix` can edit its tests.
//!
//! The `recipes` decide what to do about a finding. A language only describes the code's structure,
//! and writes each edit in the idiom of the file's test framework.

use std::collections::BTreeSet;

use greenrot_core::model::{File, Function, Obstacle, Span};
use greenrot_core::verdict::Finding;
use greenrot_harness::language::{FrontEnd, Runtime};
use greenrot_harness::run::Run;

use crate::edit::Edit;
use crate::index::FileIndex;
use crate::overview::Overview;
use crate::refusal;
use crate::repair::{Proposal, Repair};
use crate::structure::{Node, Signal};
use crate::text::Text;

/// Everything that greenrot needs of a language.
pub trait Language: FrontEnd + Runtime + Syntax {}

pub trait Syntax: Sync {
    /// Parses a file that has findings. It reads nothing from disk, because a report may be of a
    /// run from another machine.
    fn parse<'a>(&self, context: FileContext<'a>) -> Result<Box<dyn ParsedFile + 'a>, String>;

    /// Parses a text before or after its edits. An error says why it does not parse.
    fn outline(&self, text: &str) -> Result<Outline, String>;

    /// Returns edits that add some of the imports, and removes those from the list. The caller
    /// repeats the call until the list is empty.
    fn add_imports(&self, text: &str, imports: &mut Vec<&str>) -> Vec<Edit>;

    /// Formats a one-line comment, without indentation or line ending.
    fn comment(&self, words: &str) -> String;

    fn terms(&self) -> Terms;
}

/// One parsed file. Code is identified by a span, from a finding or from one of these methods.
///
/// Each repair must be right with or without the file's other repairs, since any of them may be
/// rolled back.
pub trait ParsedFile: Places + Spelling {}

/// Describes the structure of a file's code.
pub trait Places {
    /// The statement or function at this span, then each one around it, innermost first. Each
    /// handler among them says whether it catches `signal`.
    fn enclosing(&self, at: Span, signal: Signal) -> Vec<Node>;

    /// The statements after this one in its block, up to the first that fails or leaves the block.
    fn following(&self, statement: Span) -> Vec<Span>;

    /// The last statement that a test function runs, or why there is no such statement.
    fn last_statement(&self, function: Span) -> Result<Span, String>;

    /// A variable that the `later` statements read, and that only the `raising` one would have set.
    fn unbound(&self, raising: Span, later: &[Span]) -> Option<String>;

    /// A position at or before `offset` whose line can have a comment above it.
    fn comment_place(&self, offset: usize) -> usize;

    /// Whether the span is part of a string or of another literal.
    fn is_in_a_literal(&self, at: Span) -> bool;
}

/// Writes the edits that a recipe has chosen. A language overrides the methods that it supports.
pub trait Spelling {
    /// Replaces an assertion that can only fail with the framework's `fail`.
    fn use_fail(&self, finding: &Finding) -> Proposal;

    /// Replaces a `return` with a skip.
    fn skip(&self, exit: Span, reason: &str) -> Proposal;

    /// Skips the test where the condition of this `if` does not hold.
    fn skip_otherwise(&self, choice: Span, reason: &str) -> Proposal;

    fn delete(&self, statement: Span) -> Result<Edit, String>;

    /// Asserts that a loop, or the call that takes a callback, has items to go over.
    fn assert_has_items(&self, at: Span) -> Proposal;

    fn flag(&self, flag: &Flag) -> Proposal;

    /// Fails the test where the body of this handler's `try` ends without an exception.
    fn fail_after_body(&self, handler: Span, message: &str) -> Proposal;

    /// Moves runs of adjacent statements to after the statement `catcher`.
    fn move_after(&self, runs: &[Vec<Span>], catcher: Span, summary: &str) -> Proposal;

    /// Lets the finding's failure, which comes out of `statement`, pass this handler.
    fn let_past(&self, finding: &Finding, statement: Span, handler: Span) -> Proposal;

    /// Moves the `fail` that ends the body of a `try` to where its handlers cannot catch it.
    fn move_fail_out(&self, _fail: Span) -> Proposal {
        Err(refusal::HANDLER_WANTS_FAILURE.into())
    }

    /// Saves the finding's failure in a variable from `first` on, and raises it again after `last`.
    fn raise_at_end(&self, finding: &Finding, first: Span, last: Span) -> Proposal;

    /// Narrows a whole test's expected exception to this one statement.
    fn expect_exception(&self, _raising: Span, _finding: &Finding) -> Option<Proposal> {
        None
    }

    /// Runs a function that nothing started, if the language has a way to: `await`, for example.
    fn start(&self, _finding: &Finding) -> Option<Proposal> {
        None
    }

    /// Rewrites an assertion that cannot fail as the one that its author meant.
    fn intended_assertion(&self, _finding: &Finding) -> Proposal {
        Err(refusal::INTENT_UNKNOWN.into())
    }

    /// Rewrites the check at a span, or its `subject`. `None` if the code has no such edit.
    fn rewrite(&self, _rewrite: Rewrite, _check: Span, _subject: Span) -> Option<Repair> {
        None
    }

    /// Gives the test whose name is at this span a unique name.
    fn rename(&self, _name: Span) -> Proposal {
        Err(refusal::NO_EDIT.into())
    }

    /// Removes what keeps the runner from collecting this definition, if a small edit can.
    fn remove_obstacle(&self, _name: Span, _obstacle: Obstacle) -> Option<Proposal> {
        None
    }
}

/// A language's own vocabulary, for messages and skip reasons.
#[derive(Clone, Copy)]
pub struct Terms {
    /// What code does with an exception: "raises", "raising" and "raised", for example.
    pub raises: [&'static str; 3],
    /// "function" or "method".
    pub function: &'static str,
    /// The summary of the repair that makes sure that a callback runs.
    pub guard_callback: &'static str,
    /// The prefix that negates a condition, if the language has one.
    pub not: Option<&'static str>,
    pub and: &'static str,
    pub or: &'static str,
}

/// A variable that is cleared before one statement, set inside some block, and checked afterwards.
pub struct Flag<'a> {
    pub set_in: Flagged,
    pub clear_before: Span,
    pub check_after: Span,
    /// The failure message to use if the flag was not set.
    pub message: &'a str,
    pub summary: &'a str,
}

/// A small edit that makes a check count. The examples are in Python.
#[derive(Clone, Copy, PartialEq)]
pub enum Rewrite {
    /// `cart.is_empty` becomes `cart.is_empty()`.
    Call,
    /// `fetch()` becomes `await fetch()`.
    Await,
    /// `filter(...)` becomes `list(filter(...))`.
    Collect,
    /// `[a == b for ...]` becomes `all([a == b for ...])`.
    AssertAll,
    /// `ok or True` becomes `ok`.
    DropAlternative,
    /// `a == b` becomes `assert a == b`.
    AssertCondition,
    /// `assertIsNotNone(a == b)` becomes `assertTrue(a == b)`.
    AssertTruth,
    /// `assertTrue(total, 3)` becomes `assertEqual(total, 3)`.
    CompareWithMessage,
    /// `assertTrue(total, int)` becomes `assertIsInstance(total, int)`.
    CheckClass,
    /// `assertRaises(E, f(1))` becomes `assertRaises(E, f, 1)`.
    DeferCall,
    /// A statement in a block that expects an exception gets such a block of its own.
    ExpectSeparately,
    /// A block that expects an exception moves inside its loop.
    ExpectInEachRound,
    /// An assertion that there are items goes above a claim about all of them.
    RequireItems,
}

pub enum Flagged {
    Loop(Span),
    Handlers(Vec<Span>),
    /// A callback may run on another thread or in a nested scope, so it has to share the flag.
    Callback(Span),
}

/// A file to repair, as the run saw it.
#[derive(Clone, Copy)]
pub struct FileContext<'a> {
    pub run: &'a Run,
    pub overview: &'a Overview<'a>,
    pub file: &'a File,
    pub index: &'a FileIndex<'a>,
    pub text: Text<'a>,
}

/// What a text imports and uses, so that an import which the edits orphan can be dropped.
#[derive(Debug, Default)]
pub struct Outline {
    /// Each imported name, with the span to delete to remove only that import.
    pub imports: Vec<(String, Span)>,
    /// The names that the text uses outside its imports.
    pub used: BTreeSet<String>,
}

/// The languages that this build of greenrot knows.
#[derive(Clone, Copy)]
pub struct Languages(pub &'static [&'static dyn Language]);

impl Languages {
    pub fn of(self, file: &File) -> Result<&'static dyn Language, String> {
        let language = self.0.iter().find(|language| language.name() == file.language);
        language.copied().ok_or_else(|| format!("greenrot cannot edit {} code", file.language))
    }

    pub fn front_ends(self) -> Vec<&'static dyn FrontEnd> {
        self.0.iter().map(|language| *language as &dyn FrontEnd).collect()
    }

    /// The languages whose tests the command may run.
    pub fn tested_by(self, command: &[String]) -> Vec<&'static dyn FrontEnd> {
        let is_claimed = self.0.iter().any(|language| language.claims(command));
        let tested = self.0.iter().filter(|language| !is_claimed || language.claims(command));
        tested.map(|language| *language as &dyn FrontEnd).collect()
    }

    pub fn runtimes(self) -> Vec<&'static dyn Runtime> {
        self.0.iter().map(|language| *language as &dyn Runtime).collect()
    }
}

impl<'a> FileContext<'a> {
    /// The functions of the finding's tests that are written in this file.
    pub fn tests_of(self, finding: &Finding) -> impl Iterator<Item = &'a Function> {
        let bodies =
            finding.tests.iter().flat_map(move |it| &self.run.trace.tests[*it as usize].bodies);
        bodies.filter(|id| id.file == finding.at.file).map(move |id| self.run.model.function(*id))
    }

    pub fn is_test_of(self, finding: &Finding, definition: Span) -> bool {
        self.tests_of(finding).any(|test| test.span == definition)
    }
}
