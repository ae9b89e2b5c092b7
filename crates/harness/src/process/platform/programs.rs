//! The programs that greenrot starts: itself, and commands that stop when it does.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// The `greenrot` command's own file. A program that uses the library has none.
pub static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

pub fn own_program() -> Option<&'static Path> {
    OWN_PROGRAM.get().map(PathBuf::as_path).filter(|program| program.is_file())
}

/// A command that, where the system can, is told to stop when the process that started it dies.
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
