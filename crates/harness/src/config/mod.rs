//! A project's configuration: `greenrot.toml`, or `[tool.greenrot]` in `pyproject.toml`.

mod discovery;
mod levels;
mod parse;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::project::{Project, Settings, root_of};
use crate::text::read_text;
pub use discovery::root_around;
pub use levels::{FailOn, Levels, rule_names};
pub use parse::Configuration;

/// The files that may hold the configuration.
pub const CONFIGURATION_FILES: [&str; 2] = [OWN_FILE, SHARED_FILE];
const OWN_FILE: &str = "greenrot.toml";
/// Holds the settings of many tools, each in a table of its own.
const SHARED_FILE: &str = "pyproject.toml";

/// The project in this folder, as its configuration describes it.
pub fn open_project(dir: &Path) -> Result<(Project, Configuration)> {
    let root = root_of(dir)?;
    let configuration = Configuration::of(&root)?;
    for test_root in &configuration.test_roots {
        ensure!(
            root.join(test_root).exists(),
            "{}: the test root `{test_root}` does not exist",
            configuration.source.unwrap_or(OWN_FILE)
        );
    }
    let Configuration { test_roots, exclude, assertions, .. } = configuration.clone();
    let settings = Settings { test_roots, excludes: exclude, assertions };
    Ok((Project::open(&root, settings)?, configuration))
}

impl Configuration {
    pub fn of(root: &Path) -> Result<Self> {
        let read = |name: &str| {
            let path = root.join(name);
            let text = path.exists().then(|| read_text(&path)).transpose();
            text.with_context(|| format!("cannot read `{}`", path.display()))
        };
        // Ignore a pyproject.toml that never mentions greenrot, even if it is broken.
        let shared = read(SHARED_FILE).ok().flatten().filter(|text| text.contains("greenrot"));
        let shared = shared.map_or(Ok(None), |text| parse::parse(SHARED_FILE, &text, false));
        let mut configuration = match read(OWN_FILE)? {
            Some(text) => {
                let hidden = !matches!(shared, Ok(None));
                let warning = format!("[tool.greenrot] is ignored, since there is a {OWN_FILE}");
                let own = parse::parse(OWN_FILE, &text, true)?.unwrap_or_default();
                Self { warning: hidden.then_some(warning), ..own }
            }
            None => shared?.unwrap_or_default(),
        };
        let in_root = |path: PathBuf| root.join(path.to_string_lossy().replace('\\', "/"));
        configuration.baseline = configuration.baseline.map(in_root);
        Ok(configuration)
    }
}
