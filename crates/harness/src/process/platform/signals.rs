//! Sees to it that the command gets each Ctrl-C once, and that greenrot lives to report.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

pub const STOPPING: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

/// Holds back the signals that ask this process to stop, to pass them on.
pub struct Relay {
    signals: SignalsInfo<WithOrigin>,
    idle: &'static AtomicBool,
}

impl Relay {
    pub fn new() -> io::Result<Self> {
        let idle = idle_flag()?;
        Ok(Self { signals: SignalsInfo::new(STOPPING.into_iter().filter(is_heeded))?, idle })
    }

    /// Passes signals on to a process, or a negated group, for as long as `wait` takes, and says
    /// whether any came. `shares_terminal`: the target has had those that a terminal sent.
    pub fn during<T>(
        self,
        target: i32,
        shares_terminal: bool,
        wait: impl FnOnce() -> T,
    ) -> (T, bool) {
        let Self { mut signals, idle } = self;
        let handle = signals.handle();
        idle.store(false, Ordering::SeqCst);
        let relay = std::thread::spawn(move || {
            let mut signalled = false;
            for origin in &mut signals {
                signalled = true;
                if !shares_terminal || origin.process.is_some_and(|sender| sender.pid != 0) {
                    send(target, origin.signal);
                }
            }
            signalled
        });
        let result = wait();
        idle.store(true, Ordering::SeqCst);
        handle.close();
        (result, relay.join().unwrap_or(false))
    }
}

/// Whether there was a process to take it.
pub fn send(target: i32, signal: i32) -> bool {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(target, signal) == 0 }
}

/// Makes a write beyond `ulimit -f` an error like a full disk's. Unlike ignoring the signal, a
/// handler does not pass to the command.
pub fn survive_file_size_limit() {
    if is_heeded(&SIGXFSZ) {
        signal_hook::flag::register(SIGXFSZ, Arc::default()).ok();
    }
}

/// A signal that our own caller ignores, as `nohup` does, stays ignored for the command too.
fn is_heeded(signal: &i32) -> bool {
    // SAFETY: with no new action, `sigaction` only fills in the zeroed struct that we own.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(*signal, std::ptr::null(), &mut action);
        action.sa_sigaction != libc::SIG_IGN
    }
}

/// While this is set, no command runs, and a signal ends greenrot as it ends any program.
fn idle_flag() -> io::Result<&'static AtomicBool> {
    static IDLE: OnceLock<Arc<AtomicBool>> = OnceLock::new();
    if let Some(idle) = IDLE.get() {
        return Ok(idle);
    }
    let idle = IDLE.get_or_init(|| Arc::new(AtomicBool::new(true)));
    for signal in STOPPING.into_iter().filter(is_heeded) {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(idle))?;
    }
    Ok(idle)
}
