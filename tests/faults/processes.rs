//! Finds a project's processes, which are those that have it for their working folder.

use std::time::{Duration, Instant};

use crate::support::Project;

#[derive(Debug)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub name: String,
}

pub fn processes_of(project: &Project) -> Vec<Process> {
    let read = |entry: std::fs::DirEntry| {
        entry.path().join("cwd").read_link().ok().filter(|it| *it == project.root)?;
        let status = std::fs::read_to_string(entry.path().join("status")).ok()?;
        let field = |key: &str| Some(status.lines().find_map(|it| it.strip_prefix(key))?.trim());
        Some(Process {
            id: field("Pid:")?.parse().ok()?,
            parent: field("PPid:")?.parse().ok()?,
            name: field("Name:")?.to_owned(),
        })
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

/// To a process, or to a negated group.
pub fn send(target: i32, signal: i32) {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(target, signal) };
}

/// Whether it came true in time.
pub fn within(seconds: u64, mut is_true: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(seconds);
    while !is_true() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}
