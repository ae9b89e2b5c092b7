//! The files that `--output` and `--save` name. None of the user's own is replaced, and none is left
//! with an earlier result in it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use greenrot_harness::files::{ensure_writable, read_at_most};

use crate::languages::LANGUAGES;

/// No report or table of greenrot's is so large, and a run shows itself at once.
const LARGEST_MIB: u64 = 2048;

/// Fails unless the file is new, empty, a device, or `what` greenrot has written before.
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

/// `/dev/stdout` leads to a file where the shell has redirected it.
fn is_a_stored_file(path: &Path) -> bool {
    path.is_file()
        && !["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it))
}

/// Files that were emptied. Those that are still empty when this is dropped are removed.
pub struct Emptied(Vec<PathBuf>);

impl Emptied {
    /// Emptying keeps a file's mode and the links to it, and holds even after a kill.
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
