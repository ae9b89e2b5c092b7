//! A language's folder in the cache, which keeps only what the newest run can use.

use std::fs;
use std::path::{Path, PathBuf};

/// Returns the folder for `version`, and removes those of other versions to keep the cache small.
///
/// A concurrent run may remove this folder too, so callers must tolerate failed writes.
pub fn folder(cache: &Path, language: &str, version: &str) -> PathBuf {
    let home = cache.join(language);
    for entry in fs::read_dir(&home).into_iter().flatten().flatten() {
        if entry.file_name() != *version {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
    let folder = home.join(version);
    fs::create_dir_all(&folder).ok();
    folder
}
