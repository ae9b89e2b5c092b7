//! Runs the command so that none of its processes outlives a run that is cut short.

mod heir;
mod keeper;
mod leftovers;
mod signals;

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;

use super::Ending;
pub use heir::Heir;
use keeper::Keeper;
use leftovers::Sweep;
use signals::Relay;

/// The `greenrot` command's own file. A program that uses the library has none.
static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// The first thing that the `greenrot` command does. In a keeper, it does not return.
pub fn start() {
    keeper::serve_if_asked();
    signals::survive_file_size_limit();
    if let Ok(program) = std::env::current_exe() {
        OWN_PROGRAM.set(program).ok();
    }
}

fn own_program() -> Option<&'static Path> {
    OWN_PROGRAM.get().map(PathBuf::as_path).filter(|program| program.is_file())
}

pub fn run(program: &Path, set_up: impl FnOnce(&mut Command)) -> io::Result<Ending> {
    // On a terminal the command stays in our process group, so that a debugger can read from it
    // and the terminal delivers Ctrl-C. Elsewhere it gets its own, and all signals come from us.
    let on_terminal = std::fs::File::open("/dev/tty").is_ok();
    // SAFETY: `getpgrp` touches no memory.
    let group = on_terminal.then(|| unsafe { libc::getpgrp() });
    let target = |pid: i32| if on_terminal { pid } else { -pid };
    let relay = Relay::new()?;
    // A group that began outside our PID namespace has the number 0, by which none can join it.
    match own_program().filter(|_| group != Some(0)) {
        Some(greenrot) => {
            let mut keeper = Keeper::start(greenrot, program, group, set_up)?;
            let target = target(keeper.command);
            let (status, signalled) = relay.during(target, on_terminal, || keeper.wait());
            let ending = Ending::of(status, signalled);
            keeper.dismiss(Sweep::after(&ending));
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

/// Whether someone ended the command from outside. A shell or a JVM says so by its exit code.
pub fn was_stopped(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    signal.is_some_and(|signal| signal == libc::SIGKILL || signals::STOPPING.contains(&signal))
}

/// A command that, where the system can, is told to stop when the process that started it dies.
fn tied_command(program: &Path) -> Command {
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
