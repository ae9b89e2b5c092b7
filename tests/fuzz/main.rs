//! Damages real samples of each format that greenrot reads. A reader may refuse its input, with a
//! message. What it accepts has to get through the rules and every report, with no panic or hang.
//!
//! Each seed is one case. `GREENROT_TEST_SEEDS=0..20000 cargo test --test fuzz` is a longer run.

mod limits;
mod mutation;
mod readers;
mod samples;
#[path = "../support/mod.rs"]
mod support;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use clap::ValueEnum;
use fastrand::Rng;
use greenrot::{Format, Output, Report};

/// Runs a case for each seed. An error is a refusal, which must not be all that ever happens.
fn fuzz(usual_cases: u64, case: impl Fn(&mut Rng) -> greenrot::Result<()>) {
    let (progress, watched) = channel();
    std::thread::spawn(move || {
        let mut seed = 0;
        loop {
            match watched.recv_timeout(Duration::from_secs(120)) {
                Ok(next) => seed = next,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    std::io::Write::write_all(
                        &mut std::io::stderr(),
                        format!("seed {seed} hangs\n").as_bytes(),
                    )
                    .ok();
                    std::process::exit(1);
                }
            }
        }
    });
    let (mut accepted, mut refused, mut crashes) = (0, 0, Vec::new());
    for seed in support::seeds(usual_cases) {
        progress.send(seed).unwrap();
        match catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))) {
            Ok(Ok(())) => accepted += 1,
            Ok(Err(_)) => refused += 1,
            Err(_) => crashes.push(seed),
        }
    }
    println!("{accepted} accepted, {refused} refused");
    assert!(crashes.is_empty(), "these seeds crash: {crashes:?}");
    assert!(accepted + refused < 100 || accepted > refused / 10);
}

/// No format may refuse a run that has opened, and those in JSON have to parse.
fn write_every_format(report: &Report) {
    for format in Format::value_variants() {
        let mut text = Vec::new();
        format.write(report, &mut text).unwrap();
        if [Format::Json, Format::Sarif].contains(format) {
            serde_json::from_slice::<serde::de::IgnoredAny>(&text).unwrap();
        }
    }
}
