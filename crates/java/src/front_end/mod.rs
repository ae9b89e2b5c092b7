//! Reads Java test code into the model.

mod builds;
mod cases;
mod collection;
mod conditions;
mod declarations;
mod flaws;
mod hierarchy;
mod layout;
mod lost;
mod lower;
pub mod plan;
mod scope;
mod sources;
pub mod suspicions;
pub mod targets;
pub mod unread;

use greenrot_core::model::Model;
use greenrot_harness::language::FrontEnd;
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;

use crate::{Java, NAME};
use builds::Builds;
pub use declarations::{declarators, declared_type, is_field, parameters};
pub use layout::{Layout, production_files};
pub use lost::Framework;
pub use sources::{Sources, Text};

impl FrontEnd for Java {
    fn name(&self) -> &'static str {
        NAME
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn encoding(&self, project: &Project, bytes: &[u8]) -> Result<Encoding, String> {
        Ok(sources::encoding(bytes, Builds::of(project).encoding))
    }

    fn read(&self, project: &Project) -> Model {
        let layout = Layout::of(project);
        let texts = Text::read_all(project, &layout);
        let mut sources = Sources::of(&texts, &project.settings.assertions);
        sources.finish(texts, &layout);
        sources.model
    }
}

#[cfg(test)]
mod tests;
