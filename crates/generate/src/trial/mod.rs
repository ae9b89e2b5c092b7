//! Runs a suite against a fixed and a faulty version, and says which tests tell them apart.

mod compiling;
pub mod experiment;
pub mod faults;
pub mod revision;
pub mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use greenrot_jvm::javac::sources_in;
use serde::{Deserialize, Serialize};

use crate::junit::{Ending, Results, Suite, TestResult};
use crate::sandbox::Sandbox;
use compiling::Compiled;

/// How many more times a detection must repeat, on both versions.
const CONFIRMATIONS: u64 = 2;

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Detects,
    Passes,
    DoesNotCompile,
    DoesNotLink,
    Unstable,
    Skipped,
    FailsOnFixed,
    DoesNotCompileOnFixed,
}

#[derive(Serialize, Deserialize)]
pub struct TriedTest {
    pub id: String,
    pub verdict: Verdict,
    /// How the test failed, if it did.
    pub how: Option<Ending>,
    pub message: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub detected: bool,
    pub counts: BTreeMap<Verdict, usize>,
    pub tests: Vec<TriedTest>,
}

/// Runs the suite on both versions, with `folder` as the working directory.
pub fn try_suite(
    sandbox: &Sandbox,
    tests: &Path,
    fixed: &[PathBuf],
    faulty: &[PathBuf],
    folder: &Path,
) -> Result<Trial> {
    ensure!(tests.exists(), "there is no folder `{}`", tests.display());
    let sources = sources_in(tests);
    ensure!(!sources.is_empty(), "there are no Java sources in `{}`", tests.display());
    let compile = |classpath| Compiled::new(sandbox, &sources, classpath);
    let (for_fixed, for_faulty) = rayon::join(|| compile(fixed), || compile(faulty));
    let (for_fixed, for_faulty) = (for_fixed?, for_faulty?);
    let suites = [(&for_fixed, fixed), (&for_faulty, faulty)].map(|(compiled, classpath)| Suite {
        sandbox,
        classes: &compiled.classes,
        classpath,
        folder,
    });
    let run = |seed: u64, skipped: &[String]| -> Result<(Results, Results)> {
        let (on_fixed, on_faulty) =
            rayon::join(|| suites[0].run(seed, skipped), || suites[1].run(seed, skipped));
        Ok((on_fixed?, on_faulty?))
    };

    let (on_fixed, on_faulty) = run(0, &[])?;
    let mut tried: Vec<_> = on_fixed
        .iter()
        .map(|(id, fixed)| judge(id, fixed, on_faulty.get(id), &for_faulty))
        .collect();
    for (id, error) in for_fixed.removed_tests() {
        let (verdict, message) = (Verdict::DoesNotCompileOnFixed, Some(error.clone()));
        tried.push(TriedTest { id: id.clone(), verdict, how: None, message });
    }
    if on_fixed.values().all(|result| result.ending != Ending::Passed) {
        let first = tried
            .iter()
            .find_map(|test| Some(format!("`{}`: {}", test.id, test.message.as_ref()?)));
        let cause = first
            .or(for_fixed.first_error.clone())
            .unwrap_or("JUnit found no test to run".to_owned());
        bail!("no test passes on the fixed version; {cause}");
    }
    for seed in 1..=CONFIRMATIONS {
        let others = tried.iter().filter(|test| test.verdict != Verdict::Detects);
        let others: Vec<_> = others.map(|test| test.id.clone()).collect();
        if others.len() == tried.len() {
            break;
        }
        let (on_fixed, on_faulty) = run(seed, &others)?;
        for test in tried.iter_mut().filter(|test| test.verdict == Verdict::Detects) {
            let again = on_fixed
                .get(&test.id)
                .map(|it| judge(&test.id, it, on_faulty.get(&test.id), &for_faulty));
            if again.is_none_or(|again| again.verdict != Verdict::Detects) {
                test.verdict = Verdict::Unstable;
            }
        }
    }
    tried.sort_by(|first, second| (first.verdict, &first.id).cmp(&(second.verdict, &second.id)));
    let mut counts = BTreeMap::new();
    tried.iter().for_each(|test| *counts.entry(test.verdict).or_default() += 1);
    Ok(Trial { detected: counts.contains_key(&Verdict::Detects), counts, tests: tried })
}

fn judge(
    id: &str,
    fixed: &TestResult,
    faulty: Option<&TestResult>,
    compiled: &Compiled,
) -> TriedTest {
    let (verdict, failure) = match (fixed.ending, faulty.map(|result| result.ending)) {
        (Ending::Skipped, _) | (Ending::Passed, Some(Ending::Skipped)) => (Verdict::Skipped, None),
        (Ending::Passed, Some(Ending::Passed)) => (Verdict::Passes, None),
        (Ending::Passed, Some(Ending::Unlinked)) => (Verdict::DoesNotLink, faulty),
        (Ending::Passed, Some(_)) => (Verdict::Detects, faulty),
        (Ending::Passed, None) => {
            let (verdict, message) = (Verdict::DoesNotCompile, compiled.why_missing(id));
            return TriedTest { id: id.to_owned(), verdict, how: None, message };
        }
        _ => (Verdict::FailsOnFixed, Some(fixed)),
    };
    let message =
        failure.map(|result| result.message.clone()).filter(|message| !message.is_empty());
    TriedTest { id: id.to_owned(), verdict, how: failure.map(|result| result.ending), message }
}
