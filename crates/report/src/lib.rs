//! Applies levels, `allow` comments and baselines to findings, and writes them in each format.

pub mod formats;
pub mod review;
pub mod study;
