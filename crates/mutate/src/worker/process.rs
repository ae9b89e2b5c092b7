//! One worker process in its sandbox, and the files through which greenrot talks to it.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use greenrot_harness::scratch::Scratch;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::stat::Mode;

use super::messages::{Event, Request};
use crate::catalog::Number;
use crate::judge::Mutant;
use crate::sandbox::{Sandbox, Sandboxed};
use crate::survey::Host;

/// Makes a test process a worker, and names the folder with its files.
const VARIABLE: &str = "GREENROT_WORKER";
const MOST_OUTPUT: usize = 4096;

pub struct Worker {
    // Declared first, so that the processes end before their folder is removed.
    process: Sandboxed,
    /// Two named pipes.
    requests: File,
    events: File,
    /// Its first line lists the mutants that are on. A test's child processes read it too.
    mutants: File,
    /// Any process adds a line with a function's number when it first runs the replacement in a test.
    reached: File,
    unsent: Vec<u8>,
    unread: Vec<u8>,
    output: Vec<u8>,
    _folder: Scratch,
}

pub enum News {
    Event(Event),
    Nothing,
    Exited,
}

impl Worker {
    pub fn start(
        host: &Host,
        mutants: &[&Mutant],
        sandbox: &Sandbox,
        scratch: &Scratch,
    ) -> Result<Self> {
        let folder = scratch.inner()?;
        let path = |name: &str| folder.path().join(name);
        let (requests, events) = (named_pipe(&path("requests"))?, named_pipe(&path("events"))?);
        let (file, reached) =
            (File::create_new(path("mutants"))?, File::create_new(path("reached"))?);
        write_mutants(&file, mutants)?;
        let mut host = host.clone();
        host.env.insert(VARIABLE.to_owned(), folder.path().to_string_lossy().into_owned());
        let process = sandbox.start(host, &folder)?;
        let (unsent, unread, output) = Default::default();
        Ok(Self {
            process,
            requests,
            events,
            mutants: file,
            reached,
            unsent,
            unread,
            output,
            _folder: folder,
        })
    }

    pub fn switch_on(&self, mutants: &[&Mutant]) -> Result<()> {
        write_mutants(&self.mutants, mutants)
    }

    /// The request is written while `listen` waits, because a pipe holds little.
    pub fn send(&mut self, request: &Request) -> Result<()> {
        serde_json::to_writer(&mut self.unsent, request)?;
        self.unsent.push(b'\n');
        Ok(())
    }

    /// Waits up to `patience` for the worker to say something.
    pub fn listen(&mut self, patience: Duration) -> Result<News> {
        if let Some(event) = self.next_event()? {
            return Ok(News::Event(event));
        }
        let sent = unless_blocked(self.requests.write(&self.unsent))?;
        self.unsent.drain(..sent);
        let room = if self.unsent.is_empty() { PollFlags::empty() } else { PollFlags::POLLOUT };
        let mut ends = [
            PollFd::new(self.process.output.as_fd(), PollFlags::POLLIN),
            PollFd::new(self.events.as_fd(), PollFlags::POLLIN),
            PollFd::new(self.requests.as_fd(), room),
        ];
        // A signal ends the wait early, and the caller looks for that.
        poll(&mut ends, PollTimeout::try_from(patience)?).ok();
        let has_exited = ends[0].any() == Some(true) && self.read_output()? == 0;
        unless_blocked(self.events.read_to_end(&mut self.unread))?;
        let otherwise = if has_exited { News::Exited } else { News::Nothing };
        Ok(self.next_event()?.map_or(otherwise, News::Event))
    }

    /// The functions whose replacement has run since the last call.
    pub fn take_reached(&mut self) -> Result<Vec<Number>> {
        let lines = std::io::read_to_string(&self.reached)?;
        Ok(lines.lines().filter_map(|line| line.parse().ok()).collect())
    }

    pub fn memory(&self) -> u64 {
        self.process.memory()
    }

    pub fn last_words(&self) -> String {
        let output = String::from_utf8_lossy(&self.output);
        let mut lines = output.lines().filter(|line| line.starts_with(char::is_alphabetic));
        let error = lines.clone().find(|line| line.contains("Error") || line.contains("Exception"));
        error.or(lines.next_back()).unwrap_or("it printed nothing").trim().to_owned()
    }

    fn next_event(&mut self) -> Result<Option<Event>> {
        let Some(end) = self.unread.iter().position(|it| *it == b'\n') else { return Ok(None) };
        let line: Vec<_> = self.unread.drain(..=end).collect();
        serde_json::from_slice(&line).context("a worker sent a message that greenrot cannot read")
    }

    fn read_output(&mut self) -> Result<usize> {
        let mut buffer = [0; 1 << 16];
        let length = self.process.output.read(&mut buffer)?;
        self.output.extend(&buffer[..length]);
        self.output.drain(..self.output.len().saturating_sub(MOST_OUTPUT));
        Ok(length)
    }
}

/// Overwrites the file in place, because truncating it makes some file systems write it to disk.
fn write_mutants(file: &File, mutants: &[&Mutant]) -> Result<()> {
    Ok(file.write_all_at((serde_json::to_string(mutants)? + "\n").as_bytes(), 0)?)
}

/// Holds both ends, so that neither side waits for the other to open it.
fn named_pipe(path: &Path) -> Result<File> {
    nix::unistd::mkfifo(path, Mode::S_IRUSR | Mode::S_IWUSR)
        .context("cannot make a named pipe; check TMPDIR")?;
    Ok(File::options().read(true).write(true).custom_flags(libc::O_NONBLOCK).open(path)?)
}

fn unless_blocked(result: std::io::Result<usize>) -> std::io::Result<usize> {
    result.or_else(|error| if error.kind() == ErrorKind::WouldBlock { Ok(0) } else { Err(error) })
}
