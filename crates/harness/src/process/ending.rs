//! How a command ended.

use std::process::ExitStatus;

pub struct Ending {
    /// How the command failed, if it did: "exited with status 1".
    pub failure: Option<String>,
    /// Someone stopped the command, or asked greenrot to stop while it ran.
    pub interrupted: bool,
}

impl Ending {
    /// `signalled` says whether a signal reached greenrot while the command ran.
    pub(crate) fn of(status: ExitStatus, signalled: bool) -> Self {
        let failure = match status.code() {
            _ if signalled => Some("was interrupted".to_owned()),
            Some(0) => None,
            Some(code) => Some(format!("exited with status {code}")),
            None => Some(format!("was killed ({status})")),
        };
        Self { failure, interrupted: signalled || was_stopped(status) }
    }
}

/// Whether a signal from outside ended the command. A shell or a JVM exits with 128 + the signal.
#[cfg(unix)]
fn was_stopped(status: ExitStatus) -> bool {
    use std::os::unix::process::ExitStatusExt;
    let signal = status.signal().or(status.code().map(|code| code - 128));
    matches!(signal, Some(libc::SIGKILL | libc::SIGINT | libc::SIGTERM | libc::SIGHUP))
}

#[cfg(not(unix))]
fn was_stopped(_: ExitStatus) -> bool {
    false
}
