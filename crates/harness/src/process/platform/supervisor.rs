//! The supervisor: a second greenrot process, which is the test command's parent.
//!
//! If greenrot is killed it cannot clean up, so the supervisor does. It adopts the command's
//! orphans, and ends them when greenrot tells it to or dies.
//!
//! The two exchange integers over a socket. The supervisor sends the command's process id (or a
//! negated error number), and later its exit status. greenrot answers with a [`Sweep`].

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

use super::leftovers::{self, Sweep};
use super::programs::tied_command;
use super::signals::Relay;

/// This flag is followed by the socket, the process group (0 for a new one) and the command.
const FLAG: &str = "--as-supervisor";

/// greenrot's handle on the supervisor process.
pub struct Supervisor {
    process: Child,
    socket: UnixStream,
    /// The command's process id.
    pub command: i32,
}

impl Supervisor {
    /// `set_up` configures the supervisor process, and the command inherits those settings.
    pub fn start(
        greenrot: &Path,
        program: &Path,
        group: Option<i32>,
        set_up: impl FnOnce(&mut Command),
    ) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let descriptor = theirs.as_raw_fd();
        let mut supervisor = Command::new(greenrot);
        supervisor.arg(FLAG).args([descriptor, group.unwrap_or(0)].map(|it| it.to_string()));
        // In its own process group, the supervisor survives a signal sent to greenrot's group.
        set_up(supervisor.arg(program).process_group(0));
        // SAFETY: `fcntl` is safe to call between fork and exec.
        unsafe { supervisor.pre_exec(move || close_on_exec(descriptor, false)) };
        let mut process = supervisor.spawn()?;
        drop(theirs);
        let started = receive(&socket).and_then(|number| match number {
            1.. => Ok(number),
            _ => Err(io::Error::from_raw_os_error(-number)),
        });
        let command = started.inspect_err(|_| _ = process.wait())?;
        Ok(Self { process, socket, command })
    }

    /// Waits for the command's status. If the supervisor dies, the command counts as killed.
    pub fn wait(&mut self) -> ExitStatus {
        ExitStatus::from_raw(receive(&self.socket).unwrap_or(libc::SIGKILL))
    }

    /// Tells the supervisor to sweep and exit, and waits until it has.
    pub fn dismiss(mut self, sweep: Sweep) {
        send(&self.socket, sweep as i32);
        if !self.process.wait().is_ok_and(|status| status.success()) {
            leftovers::end(|| vec![-self.command]);
        }
    }
}

/// If this process was started as a supervisor, runs as one and never returns.
pub fn serve_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != FLAG) {
        return;
    }
    let mut number = || arguments.next()?.to_str()?.parse::<i32>().ok();
    let (Some(descriptor @ 3..), Some(group)) = (number(), number()) else { return };
    let (Some(program), Ok(())) = (arguments.next(), close_on_exec(descriptor, true)) else {
        return;
    };
    // SAFETY: the descriptor is open, and nothing else in this process knows of it.
    let socket = unsafe { UnixStream::from_raw_fd(descriptor) };
    let Err(error) = serve(&socket, program.as_ref(), arguments, group);
    send(&socket, -error.raw_os_error().unwrap_or(libc::EINVAL));
    std::process::exit(1);
}

fn serve(
    socket: &UnixStream,
    program: &Path,
    arguments: impl Iterator<Item = OsString>,
    group: i32,
) -> io::Result<std::convert::Infallible> {
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` reads only the name, which ends in a NUL.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
        // Take another name, so that the supervisor survives `killall greenrot` and can clean up.
        libc::prctl(libc::PR_SET_NAME, c"test-supervisor".as_ptr());
    }
    let (relay, greenrot) = (Relay::new()?, std::os::unix::process::parent_id() as i32);
    let reports = socket.try_clone()?;
    let command = tied_command(program).args(arguments).process_group(group).spawn()?.id();
    let command = command as i32;
    send(socket, command);
    std::thread::spawn(move || reap(command, &reports));
    // A signal to the command's parent is meant for greenrot.
    let (order, _) = relay.during(greenrot, false, || receive(socket));
    let sweep = Sweep::ALL.into_iter().find(|sweep| order.as_ref().ok() == Some(&(*sweep as i32)));
    sweep.unwrap_or(Sweep::Everything).carry_out(command);
    std::process::exit(0);
}

/// Reaps every child, including adopted ones, because a test may wait for a process to disappear.
fn reap(command: i32, reports: &UnixStream) {
    loop {
        let mut status = 0;
        // SAFETY: `waitpid` writes only to `status`.
        match unsafe { libc::waitpid(-1, &mut status, 0) } {
            -1 if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted => return,
            pid if pid == command => send(reports, status),
            _ => {}
        }
    }
}

fn close_on_exec(descriptor: RawFd, close: bool) -> io::Result<()> {
    // SAFETY: this `fcntl` touches no memory.
    match unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC * i32::from(close)) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Errors are ignored, because the next `receive` notices if the other end is gone.
fn send(mut socket: &UnixStream, number: i32) {
    socket.write_all(&number.to_ne_bytes()).ok();
}

fn receive(mut socket: &UnixStream) -> io::Result<i32> {
    let mut bytes = [0; 4];
    socket.read_exact(&mut bytes).map(|()| i32::from_ne_bytes(bytes))
}
