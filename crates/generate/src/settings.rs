//! What a user can choose about a search.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use greenrot_jvm::classpath::jar_in;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
pub struct Settings {
    pub criteria: Criteria,
    pub algorithm: Algorithm,
    pub budget: Budget,
    pub seed: u64,
    pub framework: Framework,
    pub workers: usize,
    /// How many times the suite must pass before it is written.
    pub runs: u64,
    /// Whether to keep a test for every goal, rather than the few that kill the mutants.
    pub is_exhaustive: bool,
}

impl Settings {
    pub const USUAL_RUNS: u64 = 5;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Criterion {
    Branch,
    DirectBranch,
    Line,
    Exception,
    Method,
    MethodNoException,
    Output,
    WeakMutation,
    Mcdc,
    Boundary,
    SpecialValue,
    Pattern,
    EntryPoint,
    Result,
    Contract,
}

impl Criterion {
    /// Whether the criterion's goals are found during the search, so that it has no percentage.
    pub fn is_open_ended(self) -> bool {
        matches!(self, Self::Exception | Self::Result | Self::Contract)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Algorithm {
    /// Evolve single tests, with each goal as an objective of its own
    Dynamosa,
    /// Evolve whole suites against the sum of the criteria
    WholeSuite,
    /// Draw tests at random: a baseline for the other two
    Random,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Framework {
    Junit4,
    Junit5,
}

/// The name of a choice on the command line.
pub fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Criteria(BTreeSet<Criterion>);

impl Criteria {
    pub fn has(&self, criterion: Criterion) -> bool {
        self.0.contains(&criterion)
    }

    pub fn iter(&self) -> impl Iterator<Item = Criterion> {
        self.0.iter().copied()
    }

    pub fn is_all(&self) -> bool {
        self.0.len() == Criterion::value_variants().len()
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(name_of).collect()
    }
}

impl FromStr for Criteria {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let all = Self(Criterion::value_variants().iter().copied().collect());
        let mut chosen = BTreeSet::new();
        for word in text.split([',', '+']).map(str::trim) {
            match Criterion::from_str(word, true) {
                Ok(criterion) => chosen.extend([criterion]),
                Err(_) if word == "all" => chosen.extend(all.iter()),
                Err(_) => {
                    let names = all.names().join(", ");
                    return Err(format!("`{word}` is no criterion; choose from all, {names}"));
                }
            }
        }
        Ok(Self(chosen))
    }
}

impl fmt::Display for Criteria {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&if self.is_all() { "all".to_owned() } else { self.names().join("+") })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Budget {
    Time(Duration),
    Evaluations(u64),
}

impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let count = ["evaluations", "evals"].iter().find_map(|unit| text.strip_suffix(unit));
        let budget = match count {
            Some(count) => count.trim().parse().ok().map(Self::Evaluations),
            None => humantime::parse_duration(text).ok().map(Self::Time),
        };
        match budget {
            Some(Self::Evaluations(0) | Self::Time(Duration::ZERO)) => {
                Err("a budget of nothing would find nothing".to_owned())
            }
            Some(budget) => Ok(budget),
            None => Err("give a time, such as 60s or 2m, or a count, such as 50000evals".into()),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&match self {
            Self::Time(time) => format!("{}s", time.as_secs_f64()),
            Self::Evaluations(count) => format!("{count}evals"),
        })
    }
}

impl Framework {
    /// The JUnit version on the classpath, or the newer one if both are there.
    pub fn on_classpath(classpath: &[PathBuf]) -> Option<Self> {
        let has = |start: &str| jar_in(classpath, start).is_some();
        if has("junit-jupiter-api") || has("junit-platform-console-standalone") {
            Some(Self::Junit5)
        } else {
            (has("junit-4.") || has("junit4") || has("junit.jar")).then_some(Self::Junit4)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn budgets_need_a_unit() {
        assert_eq!("2m".parse(), Ok(Budget::Time(Duration::from_secs(120))));
        assert_eq!("500evals".parse(), Ok(Budget::Evaluations(500)));
        for wrong in ["60", "0s", "0evals", "-1evals", "soon", ""] {
            assert!(wrong.parse::<Budget>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn criteria_have_one_spelling() {
        assert_eq!("line, branch".parse::<Criteria>().unwrap().to_string(), "branch+line");
        assert_eq!("line,all".parse::<Criteria>().unwrap().to_string(), "all");
    }
}
