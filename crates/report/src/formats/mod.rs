//! A file for each format. They only present findings: no rule lives here.

mod format;
mod gaps;
mod github;
mod gitlab;
mod html;
mod json;
mod junit;
mod markdown;
mod recognition;
mod report;
mod sarif;
mod summary;
mod terminal;

use anyhow::Result;
use greenrot_harness::display::{log_safe, log_safe_json, log_safe_xml, without_colour};

pub use format::Format;
pub use markdown::escape_markdown;
pub use recognition::is_a_report;
pub use report::{Guidance, Report};

impl Report<'_> {
    /// The terminal format holds colour codes, for the writer to keep or strip.
    pub fn render(&self, format: Format) -> Result<String> {
        Ok(match format {
            Format::Terminal => log_safe(&terminal::render(self)).into_owned(),
            Format::Json => log_safe_json(&json::render(self)?),
            Format::Html => html::render(self)?,
            Format::Markdown => log_safe(&markdown::render(self)).into_owned(),
            Format::Sarif => log_safe_json(&sarif::render(self)?),
            Format::Github => github::render(self),
            Format::Gitlab => log_safe_json(&gitlab::render(self)?),
            Format::Junit => log_safe_xml(&junit::render(self)?),
        })
    }

    /// Renders the report without colour codes, for writing to a file.
    pub fn render_plain(&self, format: Format) -> Result<String> {
        let text = self.render(format)?;
        Ok(if format == Format::Terminal { without_colour(&text) } else { text })
    }

    pub fn summary(&self) -> String {
        log_safe(&summary::render(self, &[])).into_owned()
    }
}
