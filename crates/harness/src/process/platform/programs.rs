//! The programs that greenrot starts: itself, and commands that stop when it does.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// The path of the `greenrot` executable. It is unset when greenrot is used as a library.
pub static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

pub fn own_program() -> Option<&'static Path> {
    OWN_PROGRAM.get().map(PathBuf::as_path).filter(|program| program.is_file())
}

/// Makes a command that, on Linux, gets SIGTERM when its parent dies.
pub fn tied_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    // SAFETY: `prctl` is safe to call between fork and exec.
    unsafe {
        command.pre_exec(|| {
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
            Ok(())
        });
    }
    command
}
