//! Delivers each Ctrl-C to the command exactly once, and keeps greenrot alive to report.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

pub const STOPPING: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

/// Catches the signals that would stop this process, so that they can be forwarded.
pub struct Relay {
    signals: SignalsInfo<WithOrigin>,
    idle: &'static AtomicBool,
}

impl Relay {
    pub fn new() -> io::Result<Self> {
        let idle = idle_flag()?;
        Ok(Self { signals: SignalsInfo::new(STOPPING.into_iter().filter(is_heeded))?, idle })
    }

    /// Forwards signals to `target` (a group, if negative) while `wait` runs, and says whether any
    /// came. With `shares_terminal`, signals from the terminal are not sent twice.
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

/// Runs `work`, during which a signal that would stop greenrot only sets the flag.
pub fn catching_signals<T>(work: impl FnOnce(&AtomicBool) -> T) -> io::Result<T> {
    let (idle, caught) = (idle_flag()?, Arc::new(AtomicBool::new(false)));
    for signal in STOPPING.into_iter().filter(is_heeded) {
        signal_hook::flag::register(signal, Arc::clone(&caught))?;
    }
    idle.store(false, Ordering::SeqCst);
    let result = work(&caught);
    idle.store(true, Ordering::SeqCst);
    Ok(result)
}

/// Sends a signal, and returns whether any process received it.
pub fn send(target: i32, signal: i32) -> bool {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(target, signal) == 0 }
}

/// Turns a write beyond `ulimit -f` into an ordinary I/O error. This installs a handler, because
/// the command would inherit an ignored signal.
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

/// This flag is set while no command is running. A signal then has its default effect on greenrot.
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
