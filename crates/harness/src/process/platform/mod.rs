//! Runs the command so that none of its processes outlives a run that is cut short.

mod cleanup_guard;
mod leftovers;
mod programs;
mod signals;
mod supervisor;

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use super::ending::Ending;
pub use cleanup_guard::CleanupGuard;
use leftovers::Sweep;
pub use leftovers::descendants;
pub use programs::own_program;
use programs::{OWN_PROGRAM, tied_command};
use signals::Relay;
pub use signals::catching_signals;
use supervisor::Supervisor;

/// Must be called first in `main`. If this process is a supervisor, it never returns.
pub fn start() {
    supervisor::serve_if_asked();
    signals::survive_file_size_limit();
    if let Ok(program) = std::env::current_exe() {
        OWN_PROGRAM.set(program).ok();
    }
}

pub fn run(program: &Path, set_up: impl FnOnce(&mut Command)) -> io::Result<Ending> {
    // On a terminal the command stays in our process group, so that a debugger can read from it
    // and the terminal delivers Ctrl-C. Elsewhere it gets its own, and all signals come from us.
    let on_terminal = std::fs::File::open("/dev/tty").is_ok();
    // SAFETY: `getpgrp` touches no memory.
    let group = on_terminal.then(|| unsafe { libc::getpgrp() });
    let target = |pid: i32| if on_terminal { pid } else { -pid };
    let relay = Relay::new()?;
    // A group created outside our PID namespace shows as 0, so the command could not join it by id.
    match own_program().filter(|_| group != Some(0)) {
        Some(greenrot) => {
            let mut supervisor = Supervisor::start(greenrot, program, group, set_up)?;
            let target = target(supervisor.command);
            let (status, signalled) = relay.during(target, on_terminal, || supervisor.wait());
            let ending = Ending::of(status, signalled);
            supervisor.dismiss(Sweep::after(&ending));
            Ok(ending)
        }
        None => {
            let mut command = tied_command(program);
            if !on_terminal {
                command.process_group(0);
            }
            set_up(&mut command);
            let mut child = command.spawn()?;
            let pid = child.id() as i32;
            let (status, signalled) = relay.during(target(pid), on_terminal, || child.wait());
            let ending = Ending::of(status?, signalled);
            if ending.failure.is_some() {
                leftovers::end(|| vec![-pid]);
            }
            Ok(ending)
        }
    }
}
