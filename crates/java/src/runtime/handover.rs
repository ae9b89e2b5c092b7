//! Writes the agent's plan, reusing the cache if the sources have not changed.

use std::path::Path;

use anyhow::Result;
use greenrot_harness::files::write_atomically;
use greenrot_harness::language::Reading;
use greenrot_harness::process::Folders;
use greenrot_harness::project::Project;
use greenrot_jvm::build_tool::BuildTool;
use itertools::Itertools;

use super::facts;
use super::source_cache::SourceCache;
use super::tool::Tool;
use crate::front_end::{Layout, Sources, Text, plan};

/// Reads the sources in the background, and writes the plan into `folder` for the agent.
pub fn start_reading(
    project: &Project,
    layout: Layout,
    tool: Tool,
    folder: &Path,
    folders: &Folders,
) -> Result<Reading<Sources>> {
    let project = project.clone();
    let (plan, traces, cache) =
        (folder.join("plan"), folders.traces.clone(), folders.cache.clone());
    Reading::start(folder, move || {
        let (texts, configured) = (Text::read_all(&project, &layout), &project.settings.assertions);
        let cache_entry = SourceCache::of(&cache, &texts, configured);
        let loaded = cache_entry.load();
        let is_new = loaded.is_none();
        let mut sources = loaded.unwrap_or_else(|| Sources::of(&texts, configured));
        let header = plan::Header {
            root: &project.root,
            traces: &traces,
            woven: &cache_entry.folder,
            id_style: tool.id_style(),
            ignores_file_times: tool == Tool::Build(BuildTool::Gradle),
            wanted: &facts::WANTED,
        };
        let modified = texts.iter().map(|text| text.modified).collect_vec();
        write_atomically(
            &plan,
            &plan::encode(&header, &sources.model.files, &modified, &sources.parts),
        )?;
        if is_new {
            // Failing to cache only makes the next run slower.
            cache_entry.store(&sources).ok();
        }
        sources.finish(texts, &layout);
        Ok(sources)
    })
}
