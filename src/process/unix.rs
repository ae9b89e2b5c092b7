//! Sees to it that the command gets each Ctrl-C once, and that greenrot lives to report.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

/// The command's status, and whether a signal came while it ran.
pub fn run(command: &mut Command) -> io::Result<(ExitStatus, bool)> {
    // On a terminal the command stays in our process group, so that a debugger can read from it
    // and the terminal delivers Ctrl-C. Elsewhere it gets its own, and all signals come from us.
    let on_terminal = std::fs::File::open("/dev/tty").is_ok();
    if !on_terminal {
        command.process_group(0);
    }
    die_with_us(command);
    let idle = idle_flag()?;
    let mut signals = SignalsInfo::<WithOrigin>::new(wanted_signals())?;
    let handle = signals.handle();
    let mut child = command.spawn()?;
    idle.store(false, Ordering::SeqCst);
    let target = if on_terminal { child.id() as i32 } else { -(child.id() as i32) };
    let relay = std::thread::spawn(move || {
        let mut interrupted = false;
        for origin in &mut signals {
            interrupted = true;
            if !on_terminal || origin.process.is_some_and(|sender| sender.pid != 0) {
                // SAFETY: `kill` touches no memory.
                unsafe { libc::kill(target, origin.signal) };
            }
        }
        interrupted
    });
    let status = child.wait();
    idle.store(true, Ordering::SeqCst);
    handle.close();
    Ok((status?, relay.join().unwrap_or(false)))
}

/// A signal that our own caller ignores, as `nohup` does, stays ignored for the command too.
fn wanted_signals() -> impl Iterator<Item = i32> {
    SIGNALS.into_iter().filter(|signal| {
        // SAFETY: with no new action, `sigaction` only fills in the zeroed struct that we own.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(*signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    })
}

/// While this is set, no command runs, and a signal ends greenrot as it ends any program.
fn idle_flag() -> io::Result<&'static AtomicBool> {
    static IDLE: OnceLock<Arc<AtomicBool>> = OnceLock::new();
    if let Some(idle) = IDLE.get() {
        return Ok(idle);
    }
    let idle = IDLE.get_or_init(|| Arc::new(AtomicBool::new(true)));
    for signal in wanted_signals() {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(idle))?;
    }
    Ok(idle)
}

#[cfg(target_os = "linux")]
fn die_with_us(command: &mut Command) {
    // SAFETY: `prctl` is safe to call between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, SIGTERM);
            Ok(())
        });
    }
}

#[cfg(not(target_os = "linux"))]
fn die_with_us(_: &mut Command) {}
