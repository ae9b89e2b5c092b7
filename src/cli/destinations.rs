//! Guards the files that `--output` and `--save` name. greenrot never replaces a user's own file,
//! and never leaves an earlier result in one of its own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use greenrot_harness::files::{ensure_writable, read_at_most};

use crate::languages::LANGUAGES;

/// The largest existing file that is read to check whether greenrot wrote it.
pub const LARGEST_MIB: u64 = 2048;

/// Fails unless the file is new, empty, a device, or greenrot's own. `what` is, say, "a report".
pub fn ensure_replaceable(path: &Path, what: &str, is_own: impl Fn(&[u8]) -> bool) -> Result<()> {
    ensure_writable(path)?;
    if !is_a_stored_file(path) {
        return Ok(());
    }
    let shown = path.display();
    let bytes =
        read_at_most(path, LARGEST_MIB).with_context(|| format!("cannot read `{shown}`"))?;
    let mut extensions = LANGUAGES.0.iter().flat_map(|language| language.extensions());
    let is_a_source = extensions.any(|it| path.extension().is_some_and(|own| own == *it));
    ensure!(
        is_own(&bytes) || (bytes.is_empty() && !is_a_source),
        "`{shown}` is not {what} that greenrot wrote, so it stays; name another file, or remove it"
    );
    Ok(())
}

/// Excludes `/dev/stdout` and the like, which look like regular files when redirected.
fn is_a_stored_file(path: &Path) -> bool {
    path.is_file()
        && !["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it))
}

/// Files that were emptied. Those that are still empty when this is dropped are removed.
pub struct Emptied(Vec<PathBuf>);

impl Emptied {
    /// Truncating keeps a file's mode and links, and leaves no stale result even after a kill.
    pub fn new<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        let files = paths.filter(|path| is_a_stored_file(path));
        Self(files.filter(|path| std::fs::write(path, "").is_ok()).cloned().collect())
    }
}

impl Drop for Emptied {
    fn drop(&mut self) {
        let is_empty = |path: &&PathBuf| path.symlink_metadata().is_ok_and(|it| it.len() == 0);
        self.0.iter().filter(is_empty).for_each(|path| _ = std::fs::remove_file(path));
    }
}
