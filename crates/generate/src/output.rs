//! Writes a suite to its file, without overwriting an existing one unless forced.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use greenrot_harness::files::{make_folder, write_atomically};

fn draft_in(folder: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".greenrot-")
        .make_in(folder, |draft| std::fs::File::create_new(draft))
}

/// Finds out before the search whether its result could be written.
pub fn ensure_writable(file: &Path, force: bool) -> Result<()> {
    let nearest = file.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
    if nearest.is_file() {
        bail!("cannot write `{}`: `{}` is a file", file.display(), nearest.display());
    }
    ensure!(force || file.symlink_metadata().is_err(), "{}", taken(file));
    draft_in(nearest).map(drop).with_context(|| format!("cannot write to `{}`", nearest.display()))
}

fn taken(file: &Path) -> String {
    format!("`{}` exists; --force replaces it, and --out writes elsewhere", file.display())
}

/// Writes the suite. On failure it is saved in a temporary folder, which the error names.
pub fn write(file: &Path, source: &str, force: bool) -> Result<()> {
    put(file, source, force).map_err(|error| match rescue(file, source) {
        Ok(copy) => anyhow::anyhow!("{error:#}\nthe tests are kept in `{}`", copy.display()),
        Err(_) => error,
    })
}

fn put(file: &Path, source: &str, force: bool) -> Result<()> {
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    make_folder(folder)?;
    if force {
        return write_atomically(file, source.as_bytes());
    }
    let failed = || format!("cannot write `{}`", file.display());
    let mut draft = draft_in(folder).with_context(failed)?;
    draft.write_all(source.as_bytes()).with_context(failed)?;
    // Another run may have written the file while this one searched.
    match draft.persist_noclobber(file) {
        Err(clash) if clash.error.kind() == std::io::ErrorKind::AlreadyExists => bail!(taken(file)),
        other => other.map(drop).map_err(|it| it.error).with_context(failed),
    }
}

fn rescue(file: &Path, source: &str) -> Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("greenrot-tests-").tempdir()?;
    let name = file.file_name().unwrap_or_default();
    std::fs::write(folder.path().join(name), source)?;
    Ok(folder.keep().join(name))
}

pub const NOTICE: &str = "They record what it does, right or wrong.";

pub fn is_written_by_us(source: &str) -> bool {
    source.contains(NOTICE)
}
