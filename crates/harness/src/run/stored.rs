//! Saves a run to a file, and reads it back.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::migration::add_obstacles;
use super::{Loaded, Origin, Run};
use crate::files::{read_at_most, write_atomically_with};
use crate::json::parse_deep_json;

/// The newest version of the saved-run format. `tests/samples` keeps a run of each version. Only a
/// run of `mutate` needs version 2, without which an older greenrot would report it as clean.
const FORMAT: u32 = 2;
const LARGEST_MIB: u64 = 2048;

#[derive(Serialize, Deserialize)]
struct Stored<O, R> {
    #[serde(rename = "greenrot-run")]
    format: u32,
    #[serde(default)]
    version: String,
    #[serde(default)]
    origin: O,
    run: R,
}

/// The only field that every version of the format is sure to have.
#[derive(Deserialize)]
struct Header {
    #[serde(rename = "greenrot-run")]
    format: u32,
}

impl Run {
    pub fn save_with(&self, origin: &Origin, path: &Path) -> Result<()> {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let format = if self.trace.mutation.is_some() { FORMAT } else { 1 };
        let stored = Stored { format, version, origin, run: self };
        write_atomically_with(path, |out| Ok(serde_json::to_writer(out, &stored)?))
    }

    /// Whether every index and span is in range, which the verdicts and reports take for granted.
    fn is_consistent(&self) -> bool {
        self.model.is_consistent() && self.trace.fits(&self.model)
    }
}

impl Loaded {
    /// Reads a run and masks its secrets, because greenrot 0.1.0 saved them unmasked.
    pub fn read(path: &Path) -> Result<Self> {
        let mut loaded = Self::read_as_it_is(path)?;
        loaded.run.hide_secrets();
        Ok(loaded)
    }

    pub fn read_as_it_is(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let read = || parse(&read_at_most(path, LARGEST_MIB)?);
        let Stored { version, origin, mut run, .. } =
            read().with_context(|| format!("cannot open the run `{name}`"))?;
        add_obstacles(&mut run);
        Ok(Self { name, version, origin, run })
    }
}

pub fn is_a_run(bytes: &[u8]) -> bool {
    bytes
        .strip_prefix(b"{")
        .is_some_and(|it| it.trim_ascii_start().starts_with(b"\"greenrot-run\""))
}

fn parse(bytes: &[u8]) -> Result<Stored<Origin, Run>> {
    ensure!(!bytes.trim_ascii().is_empty(), "the file is empty");
    let stored = match parse_deep_json::<Stored<Origin, Run>>(bytes) {
        Ok(stored @ Stored { format: 1..=FORMAT, .. }) => stored,
        Err(error) if error.is_eof() => bail!("the file is cut off"),
        other => match serde_json::from_slice(bytes) {
            Ok(Header { format }) if format > FORMAT => bail!(
                "it has format {format}, and this greenrot reads up to {FORMAT}: upgrade greenrot"
            ),
            Ok(Header { format: 1..=FORMAT }) => other.context("the file is damaged")?,
            Err(error) if is_a_run(bytes) => {
                bail!("the file is damaged: {}", other.err().unwrap_or(error))
            }
            _ => bail!("it is not a run that `greenrot check --save` wrote"),
        },
    };
    stored.run.model.check_nesting().context("the file is damaged")?;
    ensure!(
        stored.run.is_consistent(),
        "the file is damaged: it refers to code that it does not hold"
    );
    Ok(stored)
}
