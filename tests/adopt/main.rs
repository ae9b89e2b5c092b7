//! What a team needs to adopt greenrot, through the real binary and the real tools around it.

#[path = "../support/mod.rs"]
mod support;

mod allow;
mod baseline;
mod ci;
mod configuration;
mod formats;
mod library;
mod lint;
mod merging;
mod packages;
mod samples;
mod study;
mod suites;
