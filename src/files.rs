//! Writing files so that no reader, and no crash, ever sees half of one.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically_with(path, |out| Ok(out.write_all(bytes)?))
}

/// A file that exists keeps its mode, and a link keeps pointing at it.
pub fn write_atomically_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    replace(path, write).with_context(|| format!("cannot write `{}`", path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let old = std::fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, is written to and never replaced.
        return write(&mut std::fs::OpenOptions::new().write(true).open(path)?);
    }
    let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut draft = tempfile::Builder::new()
        .prefix(".greenrot-")
        .make_in(folder.unwrap_or(Path::new(".")), |draft| std::fs::File::create_new(draft))?;
    let mut out = BufWriter::new(draft.as_file_mut());
    write(&mut out)?;
    out.flush()?;
    drop(out);
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(target)?;
    Ok(())
}

/// Fails where writing the file later is sure to fail.
pub fn ensure_writable(path: &Path) -> Result<()> {
    let shown = path.display();
    anyhow::ensure!(!path.is_dir(), "cannot write `{shown}`: it is a folder");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    anyhow::ensure!(
        folder.is_none_or(Path::is_dir),
        "cannot write `{shown}`: its folder does not exist"
    );
    Ok(())
}
