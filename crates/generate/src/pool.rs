//! A pool of long-lived JVMs that run tests of one class. A worker that dies is replaced.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail};
use greenrot_harness::scratch::Scratch;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::api::{Api, Routine};
use crate::channel::{Channel, Message};
use crate::fixtures;
use crate::host::disguise;
use crate::mutants::Mutant;
use crate::protocol::{Ending, Job, Outcome, Request, ThrowKind, Thrown};
use crate::sandbox::Sandbox;
use crate::settings::{Framework, Settings};
use crate::subject::Subject;

/// What `Object.hashCode` returns in a worker.
#[derive(Clone, Copy, PartialEq, Eq)]
enum IdentityHashes {
    /// Always the same number, so that results do not depend on which worker runs a test.
    Constant,
    Natural,
}

pub struct Pool<'a> {
    sandbox: &'a Sandbox,
    hashes: IdentityHashes,
    /// Whether the pool runs an earlier version, on which a written test only has to fail.
    is_earlier: bool,
    /// The messages that set up a new worker.
    briefing: Vec<Message>,
    workers: Vec<Channel>,
    /// Holds the compiled fixtures.
    fixtures: Rc<Scratch>,
}

#[derive(Deserialize, Clone)]
pub struct FoundClass {
    pub name: String,
    /// The folder or jar that holds the class.
    pub entry: PathBuf,
}

fn start(sandbox: &Sandbox, hashes: IdentityHashes) -> Result<Channel> {
    let home = sandbox.scratch()?;
    let mut command = sandbox.java(&home, true)?;
    disguise(&mut command, &home, hashes == IdentityHashes::Natural)?;
    if hashes == IdentityHashes::Constant {
        command.args(["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2"]);
    }
    // Each test is short and unlike the last, so the optimizing compiler costs more than it gains.
    command.args(["-XX:TieredStopAtLevel=1", "-Xms128m", "greenrot.worker.Worker"]);
    Channel::start(&mut command, home)
}

fn answer<T: DeserializeOwned>(worker: &mut Channel) -> Result<T> {
    worker.receive_json::<Result<T, String>>()?.map_err(|refusal| anyhow!(refusal))
}

fn loading(
    fixtures: &Scratch,
    classpath: &[PathBuf],
    subject: &Subject,
    settings: &Settings,
) -> Message {
    let classpath = &[&[fixtures.path().to_owned()], classpath].concat();
    let (class, suite) = (subject.class, &subject.suite());
    Request::Load { classpath, class, criteria: &settings.criteria, suite }.encode()
}

/// The classes that these names of classes and packages stand for.
pub fn resolve(
    sandbox: &Sandbox,
    classpath: &[PathBuf],
    names: &[String],
) -> Result<Vec<FoundClass>> {
    #[derive(Deserialize)]
    struct Resolved {
        found: Vec<Vec<FoundClass>>,
        all: Vec<String>,
    }
    let mut worker = start(sandbox, IdentityHashes::Natural)?;
    worker.send(&Request::Resolve { classpath, names }.encode());
    let Resolved { found, all } = answer(&mut worker)?;
    if let Some(unknown) = found.iter().position(Vec::is_empty) {
        let name = &names[unknown];
        bail!("there is no class or package `{name}` on the classpath{}", hint(name, &all));
    }
    let mut classes: Vec<FoundClass> = Vec::new();
    for class in found.into_iter().flatten() {
        if classes.iter().all(|earlier| earlier.name != class.name) {
            classes.push(class);
        }
    }
    Ok(classes)
}

fn hint(wanted: &str, all: &[String]) -> String {
    if all.is_empty() {
        return ", which holds no compiled class at all".to_owned();
    }
    let wanted = wanted.trim_end_matches(".java").trim_end_matches(".class").replace('/', ".");
    let simple = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let nearest = all.iter().map(|name| name.replace('/', ".")).min_by_key(|name| {
        (strsim::levenshtein(&simple(name), &simple(&wanted)), strsim::levenshtein(name, &wanted))
    });
    match nearest.filter(|name| strsim::levenshtein(&simple(name), &simple(&wanted)) <= 2) {
        Some(name) => format!("; did you mean `{name}`?"),
        None => String::new(),
    }
}

impl<'a> Pool<'a> {
    pub fn describe(
        sandbox: &'a Sandbox,
        subject: &Subject,
        settings: &Settings,
    ) -> Result<(Self, Api)> {
        let (hashes, fixtures) = (IdentityHashes::Constant, Rc::new(sandbox.scratch()?));
        let load = loading(&fixtures, subject.classpath, subject, settings);
        let mut workers =
            (0..settings.workers).map(|_| start(sandbox, hashes)).collect::<Result<Vec<_>>>()?;
        workers.iter_mut().for_each(|worker| worker.send(&load));
        workers.iter_mut().try_for_each(answer::<()>)?;
        let has_lambdas = settings.framework == Framework::Junit5;
        let (types, has_libraries) =
            (&subject.context.types(subject.class), subject.is_selective(settings));
        workers[0].send(&Request::Plan { has_lambdas, has_libraries, types }.encode());
        let (planned, suite) = (answer(&mut workers[0])?, subject.suite());
        let compiled =
            fixtures::compile_all(sandbox, subject.classpath, &suite, planned, fixtures.path())?;
        workers[0].send(&Request::Describe.encode());
        let api = answer::<Api>(&mut workers[0])?.indexed(suite, compiled);
        let link = Request::Link(&api).encode();
        workers.iter_mut().for_each(|worker| worker.send(&link));
        workers.iter_mut().try_for_each(answer::<()>)?;
        Ok((
            Self {
                sandbox,
                hashes,
                is_earlier: false,
                briefing: vec![load, link],
                workers,
                fixtures,
            },
            api,
        ))
    }

    /// Starts a witness: one worker with ordinary identity hashes that runs jobs in order.
    pub fn witness(&self) -> Result<Self> {
        self.sibling(IdentityHashes::Natural, self.briefing.clone())
    }

    /// Starts one worker that runs the same tests on another version of the classes.
    pub fn on_version(
        &self,
        classpath: &[PathBuf],
        subject: &Subject,
        settings: &Settings,
    ) -> Result<Self> {
        let load = loading(&self.fixtures, classpath, subject, settings);
        let pool = self.sibling(self.hashes, vec![load, self.briefing[1].clone()]);
        Ok(Self { is_earlier: true, ..pool.context("cannot load the earlier version")? })
    }

    fn sibling(&self, hashes: IdentityHashes, briefing: Vec<Message>) -> Result<Self> {
        let fixtures = Rc::clone(&self.fixtures);
        let mut pool = Self { hashes, briefing, workers: Vec::new(), fixtures, ..*self };
        pool.workers.push(pool.briefed()?);
        Ok(pool)
    }

    pub fn routines(&mut self) -> Result<Vec<Routine>> {
        self.workers[0].send(&Request::Routines.encode());
        answer(&mut self.workers[0])
    }

    /// Makes the workers run the mutants in place of the probes, or the other way round.
    pub fn mutate(&mut self, is_on: bool) -> Result<Vec<Mutant>> {
        let message = Request::Mutate(is_on).encode();
        let mut mutants = Vec::new();
        self.briefing.truncate(2);
        for worker in 0..self.workers.len() {
            self.workers[worker].send(&message);
        }
        for worker in 0..self.workers.len() {
            // A worker may have ended after its last test.
            mutants = match answer(&mut self.workers[worker]) {
                Ok(mutants) => mutants,
                Err(_) => {
                    self.workers[worker] = self.briefed()?;
                    self.workers[worker].send(&message);
                    answer(&mut self.workers[worker])?
                }
            };
        }
        self.briefing.extend(is_on.then_some(message));
        Ok(mutants)
    }

    fn briefed(&self) -> Result<Channel> {
        let mut worker = start(self.sandbox, self.hashes)?;
        for message in &self.briefing {
            worker.send(message);
            answer::<IgnoredAny>(&mut worker)?;
        }
        Ok(worker)
    }

    /// The outcomes, in the order of the jobs.
    pub fn run(&mut self, api: &Api, jobs: &[Job]) -> Result<Vec<Outcome>> {
        let count = self.workers.len();
        let share = |worker: usize| -> Range<usize> {
            jobs.len() * worker / count..jobs.len() * (worker + 1) / count
        };
        for worker in 0..count {
            self.send(worker, api, &jobs[share(worker)]);
        }
        let mut outcomes = Vec::with_capacity(jobs.len());
        for worker in 0..count {
            self.collect(worker, api, &jobs[share(worker)], &mut outcomes)?;
        }
        for (job, outcome) in jobs.iter().zip(&mut outcomes) {
            if outcome.ending == Ending::Unsound {
                *outcome = self.run_alone(0, api, job)?;
            }
            if self.is_earlier && outcome.ending == Ending::Miscast {
                let class = "java.lang.ClassCastException".to_owned();
                outcome.ending =
                    Ending::Threw(Thrown { routine: None, kind: ThrowKind::Implicit, class });
            }
        }
        Ok(outcomes)
    }

    fn send(&mut self, worker: usize, api: &Api, jobs: &[Job]) {
        self.workers[worker].send(&Request::Run(api, jobs).encode());
    }

    fn receive(&mut self, worker: usize) -> Option<Outcome> {
        Outcome::read(&self.workers[worker].receive()?)
    }

    fn collect(
        &mut self,
        worker: usize,
        api: &Api,
        jobs: &[Job],
        outcomes: &mut Vec<Outcome>,
    ) -> Result<()> {
        let before = outcomes.len();
        outcomes.extend(jobs.iter().map_while(|_| self.receive(worker)));
        // A crash loses the answers that were still buffered, so the rest go one at a time.
        for job in &jobs[outcomes.len() - before..] {
            outcomes.push(self.run_alone(worker, api, job)?);
        }
        Ok(())
    }

    /// Runs one job. It gets two tries, because the worker may have been dead before the first.
    fn run_alone(&mut self, worker: usize, api: &Api, job: &Job) -> Result<Outcome> {
        for _ in 0..2 {
            self.send(worker, api, &[*job]);
            if let Some(outcome) = self.receive(worker) {
                return Ok(outcome);
            }
            self.workers[worker] = self.briefed()?;
        }
        Ok(Outcome::killed())
    }
}
