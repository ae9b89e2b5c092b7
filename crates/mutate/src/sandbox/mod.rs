//! Keeps mutated code from changing the user's files, and from outliving greenrot.

mod keeper;
#[cfg(target_os = "linux")]
mod overlay;
#[cfg(target_os = "linux")]
mod read_only;

use std::io::{PipeReader, Read};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};
use greenrot_harness::process::{descendants, own_program};
use greenrot_harness::project::Project;
use greenrot_harness::scratch::Scratch;
use serde::{Deserialize, Serialize};

use crate::Say;
use crate::survey::Host;
pub use keeper::serve_if_asked;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Isolation {
    /// Each worker writes to a private copy of the file system (Linux, with user namespaces)
    Overlay,
    /// A worker can write only to its own temporary folder (Linux 6.2 or later)
    ReadOnly,
    /// Nothing protects your files: use this only in a container or on a machine that you throw away
    Off,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sandbox {
    isolation: Isolation,
    network: bool,
    project: PathBuf,
    /// Files and empty folders that the workers do not see.
    hidden: Vec<PathBuf>,
}

/// A command in a sandbox. Dropping it ends all its processes.
pub struct Sandboxed {
    keeper: Child,
    /// Standard output and standard error. It is closed once all the processes have ended.
    pub output: PipeReader,
}

impl Sandbox {
    /// Takes the isolation that the user wants, or else the best safe one that works here.
    pub fn choose(
        wanted: Option<Isolation>,
        network: bool,
        project: &Project,
        scratch: &Scratch,
        say: Say,
    ) -> Result<Self> {
        let mut problems = String::new();
        for isolation in wanted.map_or(vec![Isolation::Overlay, Isolation::ReadOnly], |it| vec![it])
        {
            let sandbox =
                Self { isolation, network, project: project.root.clone(), hidden: Vec::new() };
            let (folder, mut problem) = (scratch.inner()?, String::new());
            // With no command, the keeper only sets the sandbox up.
            let mut trial = sandbox.start(Host::default(), &folder)?;
            trial.output.read_to_string(&mut problem)?;
            if trial.keeper.wait()?.success() {
                if !problems.is_empty() {
                    say(
                        "this machine allows no overlay, so the tests can write only to temporary files",
                    );
                }
                return Ok(sandbox);
            }
            problems += &format!("\n  {}", problem.trim());
        }
        bail!(
            "cannot keep your files safe from mutated code on this machine:{problems}\n  in a \
             container or on a machine that you throw away, `--sandbox off` goes on without that"
        )
    }

    /// Says whether the isolation allows that.
    pub fn hide(&mut self, files: impl Iterator<Item = PathBuf>) -> bool {
        self.hidden = files.collect();
        self.isolation == Isolation::Overlay
    }

    /// The command shares `folder` with greenrot.
    pub fn start(&self, mut host: Host, folder: &Scratch) -> Result<Sandboxed> {
        if self.isolation != Isolation::Overlay && !host.command.is_empty() {
            let temp = folder.folder("temp")?.to_string_lossy().into_owned();
            host.command
                .splice(1..1, host.temp_option.iter().map(|option| format!("{option}{temp}")));
            host.env.insert("TMPDIR".to_owned(), temp);
        }
        let order = folder.path().join("order");
        let Host { command, dir, env, .. } = host;
        let content = keeper::Order {
            sandbox: self.clone(),
            shared: folder.path().to_owned(),
            command,
            dir,
            env,
        };
        std::fs::write(&order, serde_json::to_vec(&content)?)?;
        let (output, writer) = std::io::pipe()?;
        let mut keeper =
            Command::new(own_program().context("`mutate` needs the greenrot program")?);
        keeper
            .arg(keeper::FLAG)
            .arg(order)
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        // In a group of its own, the keeper survives a signal to greenrot's group, and can clean up.
        Ok(Sandboxed {
            keeper: keeper.process_group(0).spawn().context("cannot start a worker")?,
            output,
        })
    }
}

impl Sandboxed {
    /// The bytes of memory that its processes hold, or 0 where the system does not say.
    pub fn memory(&self) -> u64 {
        let pages = |process: i32| {
            std::fs::read_to_string(format!("/proc/{process}/statm"))
                .ok()?
                .split(' ')
                .nth(1)?
                .parse::<u64>()
                .ok()
        };
        descendants(self.keeper.id(), true).into_iter().flatten().filter_map(pages).sum::<u64>()
            * setting(libc::_SC_PAGESIZE)
    }
}

impl Drop for Sandboxed {
    /// Waiting closes the keeper's input, which is its sign to end everything.
    fn drop(&mut self) {
        self.keeper.wait().ok();
    }
}

pub fn machine_memory() -> u64 {
    setting(libc::_SC_PHYS_PAGES) * setting(libc::_SC_PAGESIZE)
}

fn setting(name: libc::c_int) -> u64 {
    // SAFETY: `sysconf` touches no memory.
    u64::try_from(unsafe { libc::sysconf(name) }).unwrap_or(0)
}
