//! Finds and ends the processes that a test command has left running.

use std::time::{Duration, Instant};

use super::signals::send;
use crate::process::ending::Ending;

/// Time for processes that are about to exit anyway, such as one that writes the command's log.
const MOMENT: Duration = Duration::from_millis(100);
/// How long a process gets to exit after a signal.
const GRACE: Duration = Duration::from_secs(2);

/// Which of the command's remaining processes to end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    Nothing,
    /// Spares daemons, such as a build tool's, which are recognised by having their own session.
    AllButDaemons,
    Everything,
}

impl Sweep {
    pub const ALL: [Self; 3] = [Self::Nothing, Self::AllButDaemons, Self::Everything];

    /// Any failure causes a sweep, because a killed worker looks like any other failed command.
    pub fn after(ending: &Ending) -> Self {
        match ending {
            Ending { interrupted: true, .. } => Self::Everything,
            Ending { failure: Some(_), .. } => Self::AllButDaemons,
            Ending { failure: None, .. } => Self::Nothing,
        }
    }

    /// Only the supervisor may call this, because the processes to end are its descendants.
    pub fn carry_out(self, command: i32) {
        if self != Self::Nothing {
            // Without Linux's `/proc`, the command and its group are all that can be found.
            end(|| {
                descendants(std::process::id(), self == Self::Everything)
                    .unwrap_or(vec![command, -command])
            });
        }
    }
}

/// Ends processes with SIGTERM, then SIGKILL. As in `kill`, a negative id means a process group.
pub fn end(find: impl Fn() -> Vec<i32>) {
    for (signal, patience) in [(0, MOMENT), (libc::SIGTERM, GRACE), (libc::SIGKILL, GRACE)] {
        let (deadline, mut told) = (Instant::now() + patience, Vec::new());
        while Instant::now() < deadline {
            let mut left = find();
            left.retain(|target| send(*target, if told.contains(target) { 0 } else { signal }));
            if left.is_empty() {
                return;
            }
            told = left;
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

struct Process {
    id: i32,
    parent: i32,
    session: i32,
}

impl Process {
    fn read(name: &str) -> Option<Self> {
        let stat = std::fs::read(format!("/proc/{name}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The program's name may hold anything. After it come the state, parent, group and session.
        let (id, fields) = (stat.split(' ').next()?, stat.rsplit_once(") ")?.1);
        let field = |position: usize| fields.split(' ').nth(position)?.parse().ok();
        Some(Self { id: id.parse().ok()?, parent: field(1)?, session: field(3)? })
    }
}

/// The processes that `ancestor` started, directly or not. It is `None` without Linux's `/proc`.
pub fn descendants(ancestor: u32, with_daemons: bool) -> Option<Vec<i32>> {
    // If `/proc` belongs to another PID namespace, its process ids are useless here.
    let own = Process::read("self").filter(|own| own.id as u32 == std::process::id())?;
    let names = std::fs::read_dir("/proc").ok()?.flatten().map(|entry| entry.file_name());
    let mut others: Vec<_> = names
        .filter_map(|name| Process::read(name.to_str().filter(|it| it.parse::<u32>().is_ok())?))
        .filter(|process| with_daemons || process.session == own.session)
        .collect();
    let (mut found, mut parents) = (Vec::new(), vec![ancestor as i32]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            found.push(child.id);
            parents.push(child.id);
        }
    }
    Some(found)
}
