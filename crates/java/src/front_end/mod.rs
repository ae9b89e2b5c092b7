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
mod symbols;
pub mod targets;
pub mod unread;

use greenrot_core::model::Model;
use greenrot_harness::language::{FrontEnd, Symbols};
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;

use greenrot_jvm::build_tool::POM;
use greenrot_jvm::parser::{parse, simple_name};

use crate::{Java, NAME};
use builds::Builds;
use collection::fits_failsafe;
pub use collection::fits_surefire;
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
        if project.has(POM) {
            for file in &mut sources.model.files {
                let class = simple_name(file.path.trim_end_matches(".java"));
                file.may_skip = !fits_surefire(class) && !fits_failsafe(class);
            }
        }
        sources.model
    }

    fn symbols(&self, _: &str, text: &str) -> Result<Symbols, String> {
        Ok(symbols::of(&parse(text)?, text))
    }

    fn manifests(&self) -> &'static [&'static str] {
        &[POM, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"]
    }

    fn configures(&self, path: &str) -> bool {
        path.ends_with("module-info.java") || path.starts_with("buildSrc/")
    }
}

#[cfg(test)]
mod tests;
