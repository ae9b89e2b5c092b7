//! Gets the agent its plan, from the cache where the sources have not changed.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::kept::Kept;
use super::layout::Layout;
use super::sources::{Sources, Text};
use super::tool::Tool;
use super::{facts, plan};
use crate::files::write_atomically;
use crate::lang::reading::Reading;
use crate::process::Folders;
use crate::project::Project;

/// The agent finds its plan in `folder`.
pub fn start_reading(
    project: &Project,
    layout: Layout,
    tool: Tool,
    folder: &Path,
    folders: &Folders,
) -> Result<Reading<Sources>> {
    let (root, configured) = (project.root.clone(), project.settings.assertions.clone());
    let (plan, traces, cache) =
        (folder.join("plan"), folders.traces.clone(), folders.cache.clone());
    Reading::start(folder, move || {
        let read = |path: &String| Text::read(&root, path, layout.encoding);
        let texts: Vec<Text> = layout.files.par_iter().map(read).collect();
        let kept = Kept::of(&cache, &texts, &configured);
        let loaded = kept.load();
        let is_new = loaded.is_none();
        let mut sources = loaded.unwrap_or_else(|| Sources::of(&texts, &configured));
        let header = plan::Header {
            root: &root,
            traces: &traces,
            woven: &kept.folder,
            id_style: tool.id_style(),
            ignores_file_times: tool == Tool::Gradle,
            wanted: &facts::WANTED,
        };
        write_atomically(&plan, &plan::encode(&header, &texts, &sources))?;
        if is_new {
            // Without it the next run is slower, and no less right.
            kept.store(&sources).ok();
        }
        sources.take_texts(texts);
        Ok(sources)
    })
}
