//! One run of some tests with some mutants switched on, and the trait that carries it out.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::catalog::Number;
use crate::survey::{HostId, TestId};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Mutant {
    pub function: Number,
    /// Its position among the function's replacements.
    pub variant: usize,
    pub code: String,
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub host: HostId,
    pub mutants: &'a [&'a Mutant],
    pub tests: Tests<'a>,
    pub process: Process,
}

#[derive(Clone, Copy)]
pub enum Tests<'a> {
    /// These, in this order, up to the first failure.
    Chosen(&'a [TestId]),
    /// The host's suite in its own order. Without a mutant, it goes on after a failure.
    AllBut(&'a BTreeSet<TestId>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Process {
    /// One that has loaded the code, and may have run other trials.
    Warm,
    /// A new one in a new sandbox, with the mutants on from its start.
    Fresh,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub passed: Vec<TestId>,
    pub failures: Vec<Failure>,
    /// The functions whose replacement ran, once for each test and process that ran it.
    pub reached: Vec<Number>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// It is `None` outside the known tests, as while the code loads.
    pub test: Option<TestId>,
    /// It ran out of time or memory.
    pub hung: bool,
    /// The most telling line of output of a process that has ended.
    pub last_words: String,
}

/// Why no more trials can be run.
#[derive(Debug)]
pub enum Halt {
    Interrupted,
    Error(anyhow::Error),
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        Self::Error(error)
    }
}

/// Runs one trial at a time.
pub trait Executor: Send {
    fn run(&mut self, trial: Trial) -> Result<Outcome, Halt>;

    /// Makes sure that the next warm trial has none of the state that earlier ones left.
    fn discard(&mut self, host: HostId);
}
