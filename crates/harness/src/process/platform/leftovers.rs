//! Finds and ends the processes that a test command has left running.

use std::time::{Duration, Instant};

use super::signals::send;
use crate::process::ending::Ending;

/// Some are about to end by themselves, as one that writes out the command's log is.
const MOMENT: Duration = Duration::from_millis(100);
/// How long a process has to heed a signal.
const GRACE: Duration = Duration::from_secs(2);

/// Which of the command's processes are to end with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    Nothing,
    /// A daemon, such as a build tool's, has a session of its own, and is meant to stay.
    AllButDaemons,
    Everything,
}

impl Sweep {
    pub const ALL: [Self; 3] = [Self::Nothing, Self::AllButDaemons, Self::Everything];

    /// A worker that was killed shows only as a command that failed.
    pub fn after(ending: &Ending) -> Self {
        match ending {
            Ending { interrupted: true, .. } => Self::Everything,
            Ending { failure: Some(_), .. } => Self::AllButDaemons,
            Ending { failure: None, .. } => Self::Nothing,
        }
    }

    /// For the supervisor to call, as they are its descendants.
    pub fn carry_out(self, command: i32) {
        if self != Self::Nothing {
            // Without Linux's `/proc`, the command and its group are all that can be found.
            end(|| descendants(self == Self::Everything).unwrap_or(vec![command, -command]));
        }
    }
}

/// Asks processes, or negated groups, to stop, and kills those that do not.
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
        // After the program's name, which may hold anything: state, parent, group and session.
        let (id, fields) = (stat.split(' ').next()?, stat.rsplit_once(") ")?.1);
        let field = |position: usize| fields.split(' ').nth(position)?.parse().ok();
        Some(Self { id: id.parse().ok()?, parent: field(1)?, session: field(3)? })
    }
}

fn descendants(with_daemons: bool) -> Option<Vec<i32>> {
    // The `/proc` of another PID namespace has other numbers.
    let own = Process::read("self").filter(|own| own.id as u32 == std::process::id())?;
    let names = std::fs::read_dir("/proc").ok()?.flatten().map(|entry| entry.file_name());
    let mut others: Vec<_> = names
        .filter_map(|name| Process::read(name.to_str().filter(|it| it.parse::<u32>().is_ok())?))
        .filter(|process| with_daemons || process.session == own.session)
        .collect();
    let (mut found, mut parents) = (Vec::new(), vec![own.id]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            found.push(child.id);
            parents.push(child.id);
        }
    }
    Some(found)
}
