//! What is to be done should greenrot die, however it dies.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::programs::own_program;

/// A shell that runs a command when its input ends, which is when greenrot's process does.
/// Dropping it calls that off.
pub struct CleanupGuard(Child);

impl CleanupGuard {
    pub fn removing(path: &Path) -> Option<Self> {
        // The second pass takes what a dying process wrote during the first.
        Self::waiting(|shell| shell.args(["rm", "-rf"]).args([path; 2]).stderr(Stdio::null()))
    }

    /// The cleanup_guard shares the `lock`, so that no other run gets in ahead of it.
    pub fn running_greenrot(arguments: &[&OsStr], lock: Option<File>) -> Option<Self> {
        let greenrot = own_program()?;
        let stdout = lock.map_or_else(Stdio::null, Stdio::from);
        Self::waiting(|shell| shell.arg(greenrot).args(arguments).stdout(stdout))
    }

    fn waiting(add_command: impl FnOnce(&mut Command) -> &mut Command) -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"read -r line; exec "$@""#, "sh"]).process_group(0);
        add_command(shell.stdin(Stdio::piped()).stdout(Stdio::null())).spawn().ok().map(Self)
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
