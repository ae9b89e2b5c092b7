//! The fallback for systems other than Unix, where Ctrl-C reaches both the command and greenrot.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::ending::Ending;

pub fn start() {}

pub fn run(program: &Path, set_up: impl FnOnce(&mut Command)) -> io::Result<Ending> {
    let mut command = Command::new(program);
    set_up(&mut command);
    let signalled = Arc::new(AtomicBool::new(false));
    let hook = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&signalled))?;
    let status = command.status();
    signal_hook::low_level::unregister(hook);
    Ok(Ending::of(status?, signalled.load(Ordering::SeqCst)))
}

/// Does nothing on this platform, so there is no cleanup if greenrot is killed.
pub struct CleanupGuard;

impl CleanupGuard {
    pub fn removing(_path: &Path) -> Option<Self> {
        None
    }

    pub fn running_greenrot(_arguments: &[&OsStr], _lock: Option<File>) -> Option<Self> {
        None
    }
}
