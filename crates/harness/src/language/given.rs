//! A model that comes from outside, for a language or a runner that greenrot does not know.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use greenrot_core::model::{File, Model};
use serde::Deserialize;

use super::traits::{Finish, Finished, Runtime};
use crate::json::parse_deep_json;
use crate::process::Launch;
use crate::project::Project;

/// The newest version of the model format, which `docs/extending.md` describes.
const FORMAT: u32 = 1;
/// Tells the test command where its trace files go.
const TRACE_FOLDER: &str = "GREENROT_TRACE_FOLDER";

pub struct GivenModel(Model);

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "greenrot-model")]
    format: u32,
}

#[derive(Deserialize)]
struct Document {
    files: Vec<File>,
}

impl GivenModel {
    /// A file without `text` is read from the project.
    pub fn parse(json: &str, root: &Path) -> Result<Self> {
        let Header { format } = serde_json::from_str(json)?;
        ensure!(format <= FORMAT, "it has format {format}, and this greenrot reads up to {FORMAT}");
        let Document { mut files } = parse_deep_json(json.as_bytes())?;
        let mut paths = BTreeSet::new();
        for file in &mut files {
            ensure!(!file.path.is_empty(), "one of its files has no `path`");
            ensure!(paths.insert(file.path.clone()), "it holds `{}` twice", file.path);
            if file.text.is_empty() {
                file.text = std::fs::read_to_string(root.join(&file.path))
                    .with_context(|| format!("cannot read `{}`", file.path))?;
            }
            file.comments.sort_unstable();
        }
        let model = Model { files };
        model.check_nesting()?;
        ensure!(model.is_consistent(), "a span, a point or a function's index is out of range");
        Ok(Self(model))
    }
}

impl Runtime for GivenModel {
    fn usual_command(&self, _: &Project) -> Option<Vec<String>> {
        None
    }

    fn claims(&self, _: &[String]) -> bool {
        true
    }

    fn attach(&self, _: &Project, launch: &mut Launch) -> Result<Finish> {
        launch.set(TRACE_FOLDER, launch.folders.traces.clone());
        let hint = format!("with your own model, the runner writes the trace to ${TRACE_FOLDER}");
        Ok(Finished { model: self.0.clone(), hint, ..Finished::default() }.now())
    }
}
