//! Cleans up if greenrot is killed, even by SIGKILL.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::programs::own_program;

/// A watchdog shell that runs a command when its standard input closes, which happens when greenrot
/// dies. Dropping the guard cancels the command.
pub struct CleanupGuard(Child);

impl CleanupGuard {
    pub fn removing(path: &Path) -> Option<Self> {
        // The path is given twice, to remove what a dying process wrote during the first pass.
        Self::waiting(|shell| shell.args(["rm", "-rf"]).args([path; 2]).stderr(Stdio::null()))
    }

    /// Runs greenrot again to clean up. The guard holds `lock` too, so no other run starts first.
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
