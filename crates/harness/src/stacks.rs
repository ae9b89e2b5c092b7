//! Runs work on threads whose stacks are large enough for the most deeply nested source.

use anyhow::Result;

/// Stack that is not used costs nothing. Without optimisation, frames are several times larger.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

/// Runs `work` on large stacks. Parallel iterators inside it use the same threads.
pub fn with_deep_stacks<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?.install(work)
}
