//! Removes the state folders of projects that are gone.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{PROJECT_FILE, StateFolder, location};

/// Recent state is kept, as its project may exist in another container that shares the home folder.
const GRACE: Duration = Duration::from_secs(24 * 60 * 60);

impl StateFolder {
    pub fn prune_others(&self) {
        let others = self.folder.parent().and_then(|base| base.read_dir().ok());
        for entry in others.into_iter().flatten().flatten() {
            if is_abandoned(&entry.path()) == Some(true) {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
    }
}

fn is_abandoned(folder: &Path) -> Option<bool> {
    let project_file = folder.join(PROJECT_FILE);
    if project_file.metadata().ok()?.modified().ok()?.elapsed().ok()? < GRACE {
        return Some(false);
    }
    let root = fs::read_to_string(project_file).ok()?.into();
    let state = StateFolder { root, folder: folder.to_owned() };
    let is_ours = *folder.file_name()? == *location::name(&state.root);
    // Keep an unfinished fix's originals, as its project may only be on an unmounted disk.
    Some(is_ours && !state.unfinished_fix().exists() && !state.root.try_exists().ok()?)
}
