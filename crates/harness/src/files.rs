//! Reads files up to a size limit, and writes them atomically.

use std::fs::{File, Metadata};
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// A file that is too large is refused before any of it is read.
pub fn read_at_most(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let (file, limit) = (File::open(path)?, mebibytes << 20);
    let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
    if size <= limit {
        bytes.try_reserve_exact(size as usize).context("there is no memory for it")?;
        // A pipe reports no size, so the read itself is limited too.
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    let fits = size.max(bytes.len() as u64) <= limit;
    anyhow::ensure!(fits, "it is larger than {mebibytes} MiB, greenrot's limit");
    Ok(bytes)
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically_with(path, |out| Ok(out.write_all(bytes)?))
}

/// An existing file keeps its mode and owner, and a symbolic link keeps pointing at it.
pub fn write_atomically_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    replace(path, |file| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        Ok(out.flush()?)
    })
}

/// Writes data that cannot be recreated. The bytes are synced to disk before they replace the old
/// ones, so neither a power cut nor a late "disk full" error can empty the file.
pub fn write_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, |mut file| {
        file.write_all(bytes)?;
        match file.sync_data() {
            Err(error) if error.kind() == std::io::ErrorKind::InvalidInput => Ok(()),
            result => Ok(result?),
        }
    })
}

/// Renames `source` over `path`. This needs no free space, so it works on a full disk.
pub fn move_over(source: &Path, path: &Path) -> Result<()> {
    let (file, target) = (File::options().write(true).open(source)?, dunce::canonicalize(path)?);
    // The file must look newer than its compiled output, or a build tool would not rebuild it.
    file.set_modified(std::time::SystemTime::now())?;
    take_on(&file, &target.metadata()?)?;
    Ok(std::fs::rename(source, target)?)
}

fn replace(path: &Path, write: impl FnOnce(&File) -> Result<()>) -> Result<()> {
    let replace = || {
        let old = std::fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe, such as /dev/stdout, is written to and never replaced.
            return write(&File::options().write(true).open(path)?);
        }
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let draft = write_draft(folder.unwrap_or(Path::new(".")), |file| {
            write(file)?;
            Ok(old.map_or(Ok(()), |old| take_on(file, &old))?)
        })?;
        Ok(draft.persist(target).map_err(|failure| failure.error)?)
    };
    replace().with_context(|| format!("cannot write `{}`", path.display()))
}

/// On Linux the temporary file has no name until it is complete, so a kill leaves nothing behind.
fn write_draft(
    folder: &Path,
    write: impl FnOnce(&File) -> Result<()>,
) -> Result<tempfile::TempPath> {
    let mut names = tempfile::Builder::new();
    names.prefix(".greenrot-");
    #[cfg(target_os = "linux")]
    if let Some(mut file) = nameless::create(folder) {
        write(&file)?;
        return Ok(names.make_in(folder, |name| nameless::name(&mut file, name))?.into_temp_path());
    }
    let draft = names.make_in(folder, |name| File::create_new(name))?;
    write(draft.as_file())?;
    Ok(draft.into_temp_path())
}

fn take_on(file: &File, old: &Metadata) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // Only root can change the owner, as it must in a container. Other users get an error.
        std::os::unix::fs::fchown(file, Some(old.uid()), Some(old.gid())).ok();
    }
    file.set_permissions(old.permissions())
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::ffi::CString;
    use std::fs::File;
    use std::io::{self, Seek};
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::Path;

    use libc::{AT_FDCWD, AT_SYMLINK_FOLLOW};

    /// Opens an unnamed file, or returns `None` if the file system has no `O_TMPFILE`.
    pub fn create(folder: &Path) -> Option<File> {
        File::options().read(true).write(true).custom_flags(libc::O_TMPFILE).open(folder).ok()
    }

    pub fn name(file: &mut File, name: &Path) -> io::Result<()> {
        let from = CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
        let to = CString::new(name.as_os_str().as_bytes())?;
        // SAFETY: `linkat` reads only the two paths, which end in a NUL.
        if unsafe {
            libc::linkat(AT_FDCWD, from.as_ptr(), AT_FDCWD, to.as_ptr(), AT_SYMLINK_FOLLOW)
        } == 0
        {
            return Ok(());
        }
        // Without `/proc` or without hard links, fall back to copying the file.
        let mut copy = File::create_new(name)?;
        let copied = file.rewind().and_then(|()| io::copy(file, &mut copy));
        let whole = copied.and_then(|_| super::take_on(&copy, &file.metadata()?));
        whole.and_then(|()| copy.sync_data()).inspect_err(|_| _ = std::fs::remove_file(name))
    }
}

/// Fails early if writing the file later is sure to fail.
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

/// Makes the folder and its missing parents.
pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path)
        .with_context(|| format!("cannot make the folder `{}`", path.display()))
}
