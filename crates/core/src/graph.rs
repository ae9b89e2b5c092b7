//! A breadth-first walk over any graph.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashSet;

/// Yields the start nodes and every node that `next` leads to, each once, nearest first.
pub fn reachable<T: Copy + Eq + Hash, I: IntoIterator<Item = T>>(
    start: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> I,
) -> impl Iterator<Item = T> {
    let mut seen = FxHashSet::default();
    let mut pending: VecDeque<T> = start.into_iter().filter(|it| seen.insert(*it)).collect();
    std::iter::from_fn(move || {
        let node = pending.pop_front()?;
        pending.extend(next(node).into_iter().filter(|it| seen.insert(*it)));
        Some(node)
    })
}
