//! Finds the project that a file belongs to, for the commands that are given files.

use std::path::{Path, PathBuf};

use super::{OWN_FILE, SHARED_FILE};
use crate::language::FrontEnd;
use crate::text::read_text;

/// The folder in which `check` would be run for this file or folder. `here` is the folder that the
/// user works in. Both paths are canonical.
pub fn root_around(path: &Path, here: &Path, front_ends: &[&dyn FrontEnd]) -> PathBuf {
    let start = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let repository = start.ancestors().find(|folder| folder.join(".git").exists());
    let folders =
        || start.ancestors().take_while(|it| repository.is_none_or(|top| it.starts_with(top)));
    let is_configured = |folder: &&Path| {
        folder.join(OWN_FILE).exists()
            || read_text(&folder.join(SHARED_FILE)).is_ok_and(|it| it.contains("[tool.greenrot"))
    };
    let has_a_manifest = |folder: &&Path| {
        front_ends.iter().flat_map(|it| it.manifests()).any(|name| folder.join(name).is_file())
    };
    let here = folders().find(|folder| *folder == here);
    // The folders of a build's modules have manifests too.
    let built = || folders().skip_while(|it| !has_a_manifest(it)).take_while(has_a_manifest).last();
    let root =
        folders().find(is_configured).or(here.filter(has_a_manifest)).or_else(built).or(here);
    root.unwrap_or(start).to_owned()
}
