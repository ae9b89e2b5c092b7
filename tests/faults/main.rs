//! Kills, full disks, read-only checkouts, runs at the same time and edits in mid-run.
//!
//! After each, no source is damaged, no process is left, the last good run opens, and nothing is
//! accused on missing data: `Stage::assert_unharmed`. The tests need Linux, for `/proc` and for
//! mount namespaces. Those of `generate` are with its other tests.

#![cfg(target_os = "linux")]

mod concurrency;
mod ctrl_c;
mod disks;
mod edits;
mod kills;
mod processes;
mod stage;
mod suites;
#[path = "../support/mod.rs"]
mod support;
