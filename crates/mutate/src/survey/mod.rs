//! The one ordinary run of the test command, which learns which tests reach which function.

mod outputs;
mod record;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use greenrot_core::trace::{self, Outcome};
use greenrot_harness::display::some_of;
use greenrot_harness::process::{self, Launch, Output};
use greenrot_harness::project::Project;
use itertools::Itertools;

use crate::catalog::{Catalog, Number};
pub use record::Host;

use record::{Case, Record, Time};

/// Positions in the survey's `tests` and `hosts`.
pub type TestId = usize;
pub type HostId = usize;

#[derive(Default)]
pub struct Survey {
    pub hosts: Vec<Host>,
    /// The cases that passed, in the order in which they ran.
    pub tests: Vec<Test>,
    /// One for each function of the catalog.
    pub reach: Vec<Reach>,
    /// The id and the outcome of every case.
    outcomes: Vec<(String, Outcome)>,
    /// For each host, from the start of its first test to the end of its last.
    periods: BTreeMap<HostId, (Time, Time)>,
}

#[derive(Default, Clone)]
pub struct Test {
    pub host: HostId,
    pub key: String,
    pub id: String,
    pub path: Option<String>,
    pub duration: Duration,
    /// When it started and ended.
    pub period: (Time, Time),
    /// How many functions it reaches.
    pub breadth: usize,
}

/// What ran a function.
#[derive(Default, Clone)]
pub struct Reach {
    pub tests: BTreeSet<TestId>,
    /// The hosts that ran it as they loaded the code.
    pub loaded_by: BTreeSet<HostId>,
    pub returned: BTreeSet<String>,
    /// Why a replacement that survives proves nothing.
    pub unwatched: Option<String>,
}

/// The error for a suite that fails with nothing replaced.
#[derive(Debug)]
pub struct RedSuite(String);

impl fmt::Display for RedSuite {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "the tests fail before any function is replaced: {}\n  `mutate` needs a green suite; \
             repair those tests, or give a command that leaves them out",
            self.0
        )
    }
}

impl std::error::Error for RedSuite {}

impl Survey {
    pub fn take(
        project: &Project,
        catalog: &Catalog,
        launch: &mut Launch,
        output: Output,
    ) -> Result<Self> {
        let program = process::display(&launch.words()[..1]);
        catalog.attach(project, launch)?;
        let ending = process::run(launch, &project.root, output)?;
        ensure!(!ending.interrupted, "the first run of the tests was interrupted");
        let survey = Self::of(read_records(&launch.folders.traces)?, catalog.numbers().len());
        let failed = survey.outcomes.iter().filter(|(_, outcome)| *outcome == Outcome::Failed);
        let failed: Vec<_> = failed.map(|(id, _)| id).unique().collect();
        match ending.failure {
            _ if !failed.is_empty() => bail!(RedSuite(some_of(&failed, 3))),
            Some(failure) if survey.outcomes.is_empty() => {
                bail!("no test ran: `{program}` {failure}")
            }
            Some(failure) => bail!(RedSuite(format!("`{program}` {failure}"))),
            None if survey.outcomes.is_empty() => bail!(
                "no test was observed: `{program}` ran none with pytest, unittest, JUnit or TestNG \
                 in a process that the probe got into; `greenrot check` can say more"
            ),
            None if survey.tests.is_empty() => {
                bail!("no test passed, so there is nothing to judge")
            }
            None => Ok(survey),
        }
    }

    fn of(records: Vec<Record>, functions: usize) -> Self {
        let mut survey = Self { reach: vec![Reach::default(); functions], ..Self::default() };
        let (mut cases, mut loaded, mut of_children) = (Vec::new(), Vec::new(), Vec::new());
        for record in records {
            match record {
                Record::Host(host) => survey.hosts.push(host),
                Record::Test(case) => cases.push(case),
                Record::Loaded { host, functions } => loaded.push((host, functions)),
                Record::Child { time, function } => of_children.push((time, function)),
                Record::Returned { function, class } => {
                    _ = survey.reach[function].returned.insert(class)
                }
                Record::Unwatched { functions, why } => {
                    functions.iter().for_each(|it| survey.reach[*it].unwatched = Some(why.clone()));
                }
            }
        }
        survey.hosts.sort_by(|a, b| a.name.cmp(&b.name));
        survey.hosts.dedup_by(|a, b| a.name == b.name);
        for (name, functions) in loaded {
            let host = survey.host_named(&name);
            functions.iter().for_each(|it| survey.reach[*it].loaded_by.extend(host));
        }
        cases.sort_by_key(|case| case.start);
        of_children.sort_unstable();
        let mut known = BTreeMap::new();
        for case in cases {
            survey.add(case, &of_children, &mut known);
        }
        survey
    }

    fn host_named(&self, name: &str) -> Option<HostId> {
        self.hosts.binary_search_by_key(&name, |host| &host.name).ok()
    }

    fn add(
        &mut self,
        case: Case,
        of_children: &[(Time, Number)],
        known: &mut BTreeMap<(HostId, String), TestId>,
    ) {
        let Case { host, key, id, path, outcome, start, end, mut reached } = case;
        self.outcomes.push((id.clone(), outcome));
        let Some(host) = self.host_named(&host) else { return };
        let period = self.periods.entry(host).or_insert((start, end));
        period.1 = period.1.max(end);
        if outcome != Outcome::Passed {
            return;
        }
        let later = &of_children[of_children.partition_point(|(time, _)| *time < start)..];
        reached.extend(later.iter().take_while(|(time, _)| *time <= end).map(|(_, it)| it));
        // Cases that share a key cannot be run apart, so they are one test.
        let position = *known.entry((host, key.clone())).or_insert(self.tests.len());
        if position == self.tests.len() {
            self.tests.push(Test { host, key, id, path, period: (start, end), ..Test::default() });
        }
        let test = &mut self.tests[position];
        test.period.1 = end;
        test.duration += Duration::from_micros(end.saturating_sub(start));
        test.breadth +=
            reached.into_iter().filter(|it| self.reach[*it].tests.insert(position)).count();
    }

    /// The hosts in which a function ran.
    pub fn hosts_of(&self, function: Number) -> BTreeSet<HostId> {
        let Reach { tests, loaded_by, .. } = &self.reach[function];
        tests.iter().map(|it| self.tests[*it].host).chain(loaded_by.iter().copied()).collect()
    }

    pub fn tests_in(&self, host: HostId) -> impl Iterator<Item = TestId> {
        self.tests.iter().positions(move |test| test.host == host)
    }

    pub fn duration_of(&self, tests: impl IntoIterator<Item = TestId>) -> Duration {
        tests.into_iter().map(|it| self.tests[it].duration).sum()
    }

    pub fn tests_for_the_report(&self) -> Vec<trace::Test> {
        let test = |(id, outcome): &(String, Outcome)| trace::Test {
            id: id.clone(),
            outcomes: [(*outcome, 1)].into(),
            ..trace::Test::default()
        };
        self.outcomes.iter().map(test).collect()
    }
}

impl Reach {
    pub fn is_covered(&self) -> bool {
        !self.tests.is_empty() || !self.loaded_by.is_empty()
    }
}

fn read_records(folder: &Path) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for entry in std::fs::read_dir(folder).context("cannot list the run's trace files")? {
        let path = entry?.path();
        let bytes = std::fs::read(&path)?;
        for record in serde_json::Deserializer::from_slice(&bytes).into_iter() {
            match record {
                // A test may kill its child in the middle of a record.
                Err(error) if error.is_eof() => break,
                record => records
                    .push(record.with_context(|| format!("cannot read `{}`", path.display()))?),
            }
        }
    }
    Ok(records)
}
