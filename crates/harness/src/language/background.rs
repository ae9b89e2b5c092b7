//! Reads the sources while the test command starts, which hides most of that time.

use std::path::Path;
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow};

use crate::stacks::with_deep_stacks;

pub struct Reading<T>(JoinHandle<Result<T>>);

impl<T: Send + 'static> Reading<T> {
    /// Runs `read` on a thread. Meanwhile, a `pending` file in `folder` makes the probes wait.
    pub fn start(folder: &Path, read: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Self> {
        let pending = tempfile::Builder::new().prefix("pending").rand_bytes(0).tempfile_in(folder);
        let pending = pending.with_context(|| format!("cannot write to `{}`", folder.display()))?;
        let thread = std::thread::Builder::new().spawn(move || {
            let _removed_even_on_a_panic = pending;
            with_deep_stacks(read)
        });
        Ok(Self(thread.context("cannot start a thread")?))
    }

    pub fn wait(self) -> Result<T> {
        self.0.join().map_err(|_| anyhow!("greenrot failed while reading the test code"))?
    }
}
