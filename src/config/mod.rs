//! A project's configuration: `greenrot.toml`, or `[tool.greenrot]` in `pyproject.toml`.

mod levels;
mod parse;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::project::{Project, Settings, root_of};
use crate::user_text;
pub use levels::{FailOn, Levels, rule_names};

const OWN_FILE: &str = "greenrot.toml";
/// Holds the settings of many tools, each in a table of its own.
const SHARED_FILE: &str = "pyproject.toml";

#[derive(Debug, Default, Clone)]
pub struct Configuration {
    /// The name of the file that it is from, if the project has one.
    pub source: Option<&'static str>,
    /// Empty if the project leaves the command to be detected.
    pub command: Vec<String>,
    pub settings: Settings,
    pub levels: Levels,
    pub baseline: Option<PathBuf>,
    pub fail_on: Option<FailOn>,
    pub warning: Option<String>,
}

/// The project in this folder, as its configuration describes it.
pub fn open_project(dir: &Path) -> Result<(Project, Configuration)> {
    let root = root_of(dir)?;
    let configuration = Configuration::of(&root)?;
    for test_root in &configuration.settings.test_roots {
        ensure!(
            root.join(test_root).exists(),
            "{}: the test root `{test_root}` does not exist",
            configuration.source.unwrap_or(OWN_FILE)
        );
    }
    Ok((Project::open(&root, configuration.settings.clone())?, configuration))
}

impl Configuration {
    pub fn of(root: &Path) -> Result<Self> {
        let read = |name: &str| {
            let path = root.join(name);
            let text = path.exists().then(|| user_text::read(&path)).transpose();
            text.with_context(|| format!("cannot read `{}`", path.display()))
        };
        // A pyproject.toml that does not speak of greenrot is none of its business.
        let shared = read(SHARED_FILE).ok().flatten().filter(|text| text.contains("greenrot"));
        let shared = shared.map_or(Ok(None), |text| parse::tool_table(SHARED_FILE, &text));
        let mut configuration = match read(OWN_FILE)? {
            Some(text) => {
                let hidden = !matches!(shared, Ok(None));
                let warning = format!("[tool.greenrot] is ignored, since there is a {OWN_FILE}");
                Self { warning: hidden.then_some(warning), ..parse::whole_file(OWN_FILE, &text)? }
            }
            None => shared?.unwrap_or_default(),
        };
        configuration.baseline = configuration.baseline.map(|path| root.join(path));
        Ok(configuration)
    }
}
