//! Remembers the versions that a file had before `fix` edited it.
//!
//! `fix` edits files but not the image, so in a rerun the image holds the methods from before this
//! `fix`, or from before an earlier one.

use std::collections::BTreeMap;
use std::path::Path;

use greenrot_core::model::content_hash;
use greenrot_harness::files::write_atomically;
use greenrot_harness::process::Selection;

use crate::front_end::Source;

/// Each file's older versions, newest first. The current edit is cached for the next `fix`.
pub fn older_versions(
    sources: &[Source],
    selection: &Selection,
    cache: &Path,
) -> BTreeMap<String, Vec<String>> {
    let note_on =
        |text: &str| cache.join(format!("pharo-before-{}.st", content_hash(text.as_bytes())));
    let versions_of = |source: &Source| {
        let before = selection.before.get(&source.path).filter(|before| **before != source.text);
        if let Some(before) = before {
            // If this fails, a later `fix` merely reports that the image differs.
            let _ = write_atomically(&note_on(&source.text), before.as_bytes());
        }
        let mut versions: Vec<String> = before.cloned().into_iter().collect();
        while let Ok(older) =
            std::fs::read_to_string(note_on(versions.last().unwrap_or(&source.text)))
            && !versions.contains(&older)
        {
            versions.push(older);
        }
        (source.path.clone(), versions)
    };
    sources.iter().map(versions_of).collect()
}
