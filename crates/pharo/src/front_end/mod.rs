//! Reads Tonel files into the model.

mod cases;
mod classes;
mod inspected;
mod lower;
mod meaning;
mod probes;
mod sources;
mod suite;
mod suspicions;
mod symbols;

use greenrot_core::model::Model;
use greenrot_harness::language::{FrontEnd, Symbols};
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;

use crate::{NAME, Pharo};
pub use classes::{Classes, Home};
pub use sources::{Source, package_of, test_code};
pub use suite::{Plan, Suite, Treatment};

impl FrontEnd for Pharo {
    fn name(&self) -> &'static str {
        NAME
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["st"]
    }

    fn encoding(&self, _: &Project, _: &[u8]) -> Result<Encoding, String> {
        Ok(Encoding::UTF_8)
    }

    fn read(&self, project: &Project) -> Model {
        let sources = test_code(project);
        Suite::read(&sources, &Classes::of(&sources), &project.settings.assertions).model
    }

    fn symbols(&self, path: &str, text: &str) -> Result<Symbols, String> {
        if text.is_empty() || package_of(path).is_none() {
            return Ok(Symbols::default());
        }
        Ok(symbols::of(&Source::new(path, Ok(text.into())).outline?, text))
    }

    fn manifests(&self) -> &'static [&'static str] {
        &[".project", ".smalltalk.ston"]
    }

    fn configures(&self, path: &str) -> bool {
        path.contains("BaselineOf")
    }
}
