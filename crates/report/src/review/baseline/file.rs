//! The baseline file: a header, then one JSON object per line, sorted, with no line numbers.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use greenrot_harness::files::{ensure_writable, write_atomically};
use greenrot_harness::text::read_text;
use serde::{Deserialize, Serialize};

use crate::review::identity::{Identity, Key, essence};

/// The newest version of the format. `tests/samples` keeps a baseline of each version.
const FORMAT: u32 = 1;
const MARK: &str = "greenrot-baseline";
const FORM: &str = "each line must be one JSON object";

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(rename = "greenrot-baseline")]
    format: u32,
}

/// One accepted cause.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Line {
    pub path: String,
    #[serde(default)]
    pub function: String,
    pub kind: String,
    pub code: String,
    /// The one test for which the cause is accepted. `None` accepts it for all tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
}

impl Line {
    pub fn of(identity: &Identity, test: Option<&str>) -> Self {
        let Key { path, function, kind, .. } = identity.key.clone();
        Self { path, function, kind, code: identity.code.clone(), test: test.map(String::from) }
    }

    pub fn key(&self) -> Key {
        let Self { path, function, kind, .. } = self.clone();
        Key { path, function, kind, essence: essence(&self.code) }
    }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let shown = path.display();
        ensure!(
            path.exists(),
            "there is no baseline `{shown}`; `greenrot check --write-baseline {shown}` makes one"
        );
        let read = || Self::parse(&read_text(path)?);
        read().with_context(|| format!("cannot read the baseline `{shown}`"))
    }

    /// Reads the baseline that is about to be rewritten. Fails if the file is not a baseline.
    pub fn read_to_replace(path: &Path) -> Result<Self> {
        ensure_writable(path)?;
        if !path.is_file() {
            return Ok(Self::default());
        }
        let read = || {
            let text = read_text(path)?;
            // Rewriting settles a merge conflict: drop the markers, and keep both sides' lines.
            let lines: Vec<_> = text.lines().filter(|line| !is_conflict_mark(line)).collect();
            if text.trim().is_empty() {
                Ok(Self::default())
            } else {
                Self::parse(&lines.join("\n"))
            }
        };
        read().with_context(|| format!("will not overwrite `{}`", path.display()))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write_atomically(path, self.to_text()?.as_bytes())
    }

    fn to_text(&self) -> Result<String> {
        let mut text = serde_json::to_string(&Header { format: FORMAT })? + "\n";
        for line in &self.lines {
            text += &(serde_json::to_string(line)? + "\n");
        }
        Ok(text)
    }

    fn parse(text: &str) -> Result<Self> {
        let has_header = text.contains(&format!("\"{MARK}\":"));
        ensure!(has_header, "it is not a baseline that `--write-baseline` wrote");
        if let Some(at) = text.lines().position(is_conflict_mark) {
            bail!("line {} is a merge conflict; `--write-baseline` settles it", at + 1);
        }
        let mut lines = Vec::new();
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
        while let Some(value) = values.next() {
            let place = || format!("line {}", text[..values.byte_offset()].lines().count());
            let value = match value {
                Err(error) if error.is_eof() => bail!("the file is cut off"),
                value => value.context(FORM)?,
            };
            ensure!(value.is_object(), FORM);
            // The header may be on any line, because a tool may have sorted the file.
            if value.get(MARK).is_none() {
                lines.push(Line::deserialize(value).with_context(place)?);
                continue;
            }
            let Header { format } = Header::deserialize(value).with_context(place)?;
            ensure!(
                format <= FORMAT,
                "it has format {format}, and this greenrot reads up to {FORMAT}: upgrade greenrot"
            );
        }
        Ok(Self { lines })
    }
}

fn is_conflict_mark(line: &str) -> bool {
    ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|mark| line.starts_with(mark))
}

#[derive(Debug, Default)]
pub struct Baseline {
    pub(super) lines: Vec<Line>,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Baseline, Line};

    fn line() -> impl Strategy<Value = Line> {
        let text = || "(\\PC|\n|<<<<<<<){0,6}";
        (text(), text(), text(), prop::option::of(text())).prop_map(
            |(path, function, code, test)| Line {
                path,
                function,
                kind: "fully-rotten".into(),
                code,
                test,
            },
        )
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), cases: 64, ..Config::default() })]

        #[test]
        fn any_entry_takes_one_line_and_comes_back(lines in prop::collection::vec(line(), 0..5)) {
            let text = Baseline { lines: lines.clone() }.to_text().unwrap();
            prop_assert_eq!(text.lines().count(), lines.len() + 1);
            prop_assert_eq!(Baseline::parse(&text).unwrap().lines, lines);
            prop_assert!(Baseline::parse(&text[..text.len() - 2]).is_err());
        }
    }
}
