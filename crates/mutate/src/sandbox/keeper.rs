//! The keeper: a second greenrot process, which enters the sandbox and starts the worker there.
//!
//! It ends every process of the worker when the worker exits, or when its own input closes, which
//! also happens if greenrot is killed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use greenrot_harness::process::descendants;
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::wait;
use nix::unistd::Pid;
use serde::{Deserialize, Serialize};

use super::{Isolation, Sandbox};

/// This flag is followed by the path of an `Order`.
pub const FLAG: &str = "--as-keeper";

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub sandbox: Sandbox,
    /// The one folder in which the command's writes are real.
    pub shared: PathBuf,
    pub command: Vec<String>,
    pub dir: PathBuf,
    pub env: BTreeMap<String, String>,
}

/// If this process was started as a keeper, runs as one and never returns. It must have one thread.
pub fn serve_if_asked() {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    if let [flag, order] = &arguments[..]
        && flag == FLAG
    {
        let result = std::fs::read(order)
            .map_err(Into::into)
            .and_then(|it| serve(serde_json::from_slice(&it)?));
        std::process::exit(result.inspect_err(|error| eprintln!("{error:#}")).map_or(1, |()| 0));
    }
}

fn serve(order: Order) -> Result<()> {
    match order.sandbox.isolation {
        Isolation::Off => {}
        #[cfg(target_os = "linux")]
        Isolation::Overlay => super::overlay::enter(&order.sandbox, &order.shared)
            .context("the overlay sandbox does not work")?,
        #[cfg(target_os = "linux")]
        Isolation::ReadOnly => {
            super::read_only::enter(&order.shared).context("the read-only sandbox does not work")?
        }
        #[cfg(not(target_os = "linux"))]
        _ => anyhow::bail!("the sandboxes need Linux"),
    }
    #[cfg(target_os = "linux")]
    {
        nix::sys::prctl::set_child_subreaper(true)?;
        // Take another name, so that the keeper survives `killall greenrot` and can clean up.
        nix::sys::prctl::set_name(c"test-keeper")?;
    }
    let Some((program, arguments)) = order.command.split_first() else { return Ok(()) };
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&order.dir).env_clear().envs(&order.env);
    let worker = command.stdin(Stdio::null()).process_group(0).spawn();
    let worker =
        Pid::from_raw(worker.with_context(|| format!("cannot start `{program}`"))?.id() as i32);
    std::thread::spawn(move || {
        std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).ok();
        kill(worker, Signal::SIGKILL).ok();
    });
    while wait().is_ok_and(|status| status.pid() != Some(worker)) {}
    loop {
        killpg(worker, Signal::SIGKILL).ok();
        for process in descendants(std::process::id(), true).unwrap_or_default() {
            kill(Pid::from_raw(process), Signal::SIGKILL).ok();
        }
        if wait().is_err() {
            return Ok(());
        }
    }
}
