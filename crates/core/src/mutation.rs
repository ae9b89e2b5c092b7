//! The result of `mutate`: for each production function, whether the tests would miss its body.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::{FunctionId, Model};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mutation {
    /// Sorted by function. Those that `--since` or `--shard` left out are absent.
    pub judgements: Vec<Judgement>,
    /// The shards that were judged. It is empty if the work was not split.
    pub shards: BTreeSet<Shard>,
    /// `--since` chose the functions.
    pub only_changed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Judgement {
    pub function: FunctionId,
    pub verdict: Verdict,
    /// Why the verdict is `unknown`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replacements: Vec<Replacement>,
    /// The ids of the tests that run a pseudo-tested function, the nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
}

/// If merged runs disagree about a function, the verdict that comes first here wins. So a function
/// is accused only if no run noticed its replacement or was in doubt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Tested,
    PartiallyTested,
    Unknown,
    PseudoTested,
    NotCovered,
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Replacement {
    /// The function's new body, in its own language.
    pub code: String,
    /// Whether a test failed, crashed or hung with it. It is `None` if that is not known.
    pub noticed: Option<bool>,
}

/// One of several equal parts of the functions. `number` counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    pub of: u32,
    pub number: u32,
}

impl Verdict {
    pub fn of(replacements: &[Replacement]) -> Self {
        let any = |noticed| replacements.iter().any(|it| it.noticed == noticed);
        match (any(Some(true)), any(Some(false)), any(None)) {
            (true, true, _) => Self::PartiallyTested,
            (true, false, false) => Self::Tested,
            (false, true, false) => Self::PseudoTested,
            _ => Self::Unknown,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Tested => "tested",
            Self::PartiallyTested => "partially tested",
            Self::Unknown => "unknown",
            Self::PseudoTested => "pseudo-tested",
            Self::NotCovered => "not covered",
            Self::Skipped => "skipped",
        }
    }
}

impl Mutation {
    pub fn verdict_of(&self, function: FunctionId) -> Option<Verdict> {
        let found = self.judgements.binary_search_by_key(&function, |it| it.function);
        found.ok().map(|position| self.judgements[position].verdict)
    }

    /// Whether the run settled the function, so that the lack of a finding means something.
    pub fn has_judged(&self, function: FunctionId) -> bool {
        let verdict = self.verdict_of(function);
        verdict.is_some_and(|it| ![Verdict::Unknown, Verdict::NotCovered].contains(&it))
    }

    pub fn counts(&self) -> BTreeMap<Verdict, usize> {
        self.judgements.iter().map(|it| it.verdict).counts().into_iter().collect()
    }

    /// How many shards are missing from the split that is nearest to complete.
    pub fn missing_shards(&self) -> u32 {
        let splits = self.shards.iter().counts_by(|shard| shard.of).into_iter();
        splits.map(|(of, present)| of.saturating_sub(present as u32)).min().unwrap_or(0)
    }

    /// Merges in another result for the same model. The order of merging makes no difference.
    pub fn merge(&mut self, other: Self) {
        self.judgements.extend(other.judgements);
        self.judgements.sort();
        self.judgements.dedup_by_key(|it| it.function);
        if self.shards.is_empty() || other.shards.is_empty() {
            self.shards.clear();
        } else {
            self.shards.extend(other.shards);
        }
        self.only_changed &= other.only_changed;
    }

    pub(crate) fn renumber(&mut self, moved: impl Fn(u32) -> u32) {
        self.judgements.iter_mut().for_each(|it| it.function.file = moved(it.function.file));
        self.judgements.sort();
    }

    pub(crate) fn fits(&self, model: &Model) -> bool {
        self.judgements.is_sorted_by_key(|it| it.function)
            && self.judgements.iter().all(|it| model.has_function(it.function))
    }
}

impl Shard {
    /// Deals each file's functions out in turn. No other file has a say, so a machine that has an
    /// extra file splits the rest alike.
    pub fn holds(self, path: &str, index: u32) -> bool {
        let first = xxhash_rust::xxh3::xxh3_64(path.as_bytes()) % u64::from(self.of);
        (first + u64::from(index)) % u64::from(self.of) + 1 == u64::from(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split('/').map(|it| it.trim().parse().ok()).collect_tuple();
        match numbers {
            Some((Some(number @ 1..), Some(of))) if number <= of => Ok(Self { of, number }),
            _ => Err("give a part and the number of parts, from 1/4 to 4/4 for four shards"),
        }
    }
}

#[cfg(test)]
mod tests;
