//! Threads on which the deepest source that a front end takes cannot overflow the stack.

use anyhow::Result;

/// Stack that is not used costs nothing. Without optimisation, frames are several times larger.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

/// Also gives these threads to any parallel iterator inside `work`.
pub fn with_deep_stacks<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?.install(work)
}
