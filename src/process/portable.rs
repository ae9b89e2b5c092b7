//! Without process groups, the console gives Ctrl-C to the command and to greenrot alike.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The command's status, and whether Ctrl-C came while it ran.
pub fn run(command: &mut Command) -> io::Result<(ExitStatus, bool)> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let hook = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&interrupted))?;
    let status = command.status();
    signal_hook::low_level::unregister(hook);
    Ok((status?, interrupted.load(Ordering::SeqCst)))
}
