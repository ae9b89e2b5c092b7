//! Shows how far a search has come, and listens for Ctrl-C.

use std::cell::Cell;
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

const STEPS: u64 = 1000;
/// How often a log, which cannot be redrawn, gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
    last_line: Cell<Option<Instant>>,
}

impl Progress {
    /// From now on a first Ctrl-C only sets a flag, and a second ends the program.
    pub fn start() -> Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
            signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
        }
        let style = ProgressStyle::with_template("{prefix:.bold} [{bar:20}] {wide_msg}")?;
        let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("=> "));
        Ok(Self { bar, interrupted, last_line: Cell::new(None) })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::SeqCst)
    }

    pub fn begin(&self, class: &str) {
        self.bar.reset();
        self.bar.set_prefix(class.rsplit('.').next().unwrap_or(class).to_owned());
        self.last_line.set(None);
        self.stage("reading the classes");
    }

    pub fn stage(&self, stage: &str) {
        self.bar.set_message(stage.to_owned());
    }

    pub fn searching(&self, spent: f64, (met, all): (usize, usize), of: &str, evaluations: u64) {
        let status = format!("{met} of {all} {of}, {evaluations} tests run");
        let is_due = self.last_line.get().is_none_or(|last| last.elapsed() >= LOG_INTERVAL);
        if is_due && !std::io::stderr().is_terminal() {
            self.last_line.set(Some(Instant::now()));
            let (class, percent) = (self.bar.prefix(), (spent * 100.0).min(100.0));
            writeln!(std::io::stderr(), "{class}: {percent:.0}% of the budget, {status}").ok();
        }
        self.bar.set_position((spent * STEPS as f64) as u64);
        self.bar.set_message(status);
    }

    pub fn end(&self) {
        self.bar.finish_and_clear();
    }
}
