//! The JVM that runs a project's own tests on the mutants. `SurveyRunner.java` is the other end.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::channel::{Channel, Message};
use crate::junit::start_runner;
use crate::mutants::MutantId;
use crate::sandbox::Sandbox;
use crate::subject::Subject;

#[derive(Deserialize)]
pub struct ClassRun {
    pub tests: Vec<TestRun>,
    /// Whether anything failed, such as the class's set-up.
    pub has_failed: bool,
}

#[derive(Deserialize)]
pub struct TestRun {
    /// JUnit's unique id.
    pub id: String,
    pub passed: bool,
    pub micros: u64,
    pub steps: i64,
    /// The mutants that would have done something else than the original.
    pub infected: Vec<MutantId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MutantRun {
    Survived(Vec<TestRun>),
    Killed(String),
    /// This test failed, but then failed without the mutant too.
    Unsound(String),
}

pub struct Runner<'a> {
    pub sandbox: &'a Sandbox,
    pub subject: &'a Subject<'a>,
    pub jvm: Option<Channel>,
}

impl Runner<'_> {
    fn start(&self) -> Result<Channel> {
        let (subject, home) = (self.subject, self.sandbox.scratch()?);
        // The guard lets the JVM write the mutated classes only below its temporary folder.
        let mutated = home.folder("tmp/mutated")?;
        let first = [std::slice::from_ref(&mutated), subject.existing.folders].concat();
        let classpath = (&first[..], subject.classpath);
        let mut jvm = start_runner(self.sandbox, "SurveyRunner", classpath, subject.folder, home)?;
        let mut request = Message::default();
        request.texts(subject.classpath.iter().map(|entry| entry.to_string_lossy()));
        jvm.send(request.text(subject.class).text(&mutated.to_string_lossy()));
        jvm.receive_json::<usize>().context("cannot run the existing tests")?;
        Ok(jvm)
    }

    /// Gives `None` if the tests took too long or ended the JVM.
    fn ask<T: DeserializeOwned>(&mut self, request: &Message) -> Result<Option<T>> {
        let mut jvm = self.jvm.take().map_or_else(|| self.start(), Ok)?;
        jvm.send(request);
        let answer = jvm.receive_json().ok();
        self.jvm = answer.is_some().then_some(jvm);
        Ok(answer)
    }

    pub fn run_class(&mut self, class: &str, patience: Duration) -> Result<Option<ClassRun>> {
        self.ask(Message::default().long(patience.as_millis() as i64).byte(0).text(class))
    }

    pub fn try_mutant(
        &mut self,
        mutant: MutantId,
        tests: &[&TestRun],
        patience: Duration,
    ) -> Result<Option<MutantRun>> {
        let steps = tests.iter().map(|test| test.steps).max().unwrap_or_default();
        let mut request = Message::default();
        request.long(patience.as_millis() as i64).byte(1).int(mutant as i32).long(steps);
        let answer = self.ask(request.texts(tests.iter().map(|test| &test.id)))?;
        self.jvm.take_if(|_| matches!(answer, Some(MutantRun::Unsound(_))));
        Ok(answer)
    }
}
