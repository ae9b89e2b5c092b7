//! Where the state folders of a user's projects are.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

use greenrot_core::model::content_hash;

pub const VARIABLE: &str = "GREENROT_STATE_DIR";

/// The name of one project's state folder.
pub fn name(root: &Path) -> String {
    content_hash(root.as_os_str().as_encoded_bytes())
}

/// The folder that holds the state folder of the project at `root`.
pub fn base(root: &Path) -> PathBuf {
    if let Some(chosen) = std::env::var_os(VARIABLE).and_then(|it| std::path::absolute(it).ok()) {
        return chosen;
    }
    // CI jobs in containers often have no home, a read-only one, or the checkout for a home.
    let is_outside = |folder: &Path| {
        let existing = folder.ancestors().find_map(|it| dunce::canonicalize(it).ok());
        existing.is_some_and(|it| !it.starts_with(root))
    };
    let usual = in_home();
    if is_outside(&usual) && is_usable(&usual) {
        return usual;
    }
    Some(in_temporary_folder()).filter(|it| is_usable(it)).unwrap_or(usual)
}

fn in_home() -> PathBuf {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" };
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
    let home = || std::env::home_dir().and_then(|it| std::path::absolute(it).ok());
    named.unwrap_or_else(|| home().unwrap_or("/".into()).join(".local/state")).join("greenrot")
}

fn in_temporary_folder() -> PathBuf {
    let folder = std::env::temp_dir();
    std::path::absolute(&folder).unwrap_or(folder).join(format!("greenrot-state-{}", user()))
}

#[cfg(unix)]
fn user() -> u32 {
    // SAFETY: `geteuid` touches no memory.
    unsafe { libc::geteuid() }
}

/// Outside Unix each user has a separate temporary folder, so no user id is needed.
#[cfg(not(unix))]
fn user() -> u32 {
    0
}

/// The folder must belong to the user, because `fix` runs the command that is stored there.
fn is_usable(folder: &Path) -> bool {
    create_private(folder).is_ok() && is_own_and_writable(folder)
}

#[cfg(unix)]
fn is_own_and_writable(folder: &Path) -> bool {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::MetadataExt;
    let Ok(path) = std::ffi::CString::new(folder.as_os_str().as_bytes()) else { return false };
    // SAFETY: `access` reads only the path, which ends in a NUL.
    let is_writable = unsafe { libc::access(path.as_ptr(), libc::W_OK) } == 0;
    is_writable && folder.symlink_metadata().is_ok_and(|it| it.uid() == user())
}

#[cfg(not(unix))]
fn is_own_and_writable(_: &Path) -> bool {
    true
}

/// Makes the folder and its missing parents, for this user alone.
pub fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
