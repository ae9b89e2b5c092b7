//! Shows how many mutants are judged, and how long the rest may take.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use greenrot_harness::display::count;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;

use crate::Say;
use crate::judge::Mutant;

/// How often a log, which cannot be redrawn, gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(15);

pub struct Progress<'a> {
    bar: ProgressBar,
    last_line: Mutex<Instant>,
    say: Say<'a>,
}

impl<'a> Progress<'a> {
    pub fn start(mutants: &[Mutant], say: Say<'a>) -> Self {
        let functions = count(mutants.iter().unique_by(|it| it.function).count(), "function");
        if !mutants.is_empty() {
            say(&format!("trying {} in {functions}", count(mutants.len(), "replacement")));
        }
        let style =
            ProgressStyle::with_template("[{bar:30}] {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new(mutants.len() as u64).with_style(style.progress_chars("=> "));
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            last_line: Mutex::new(Instant::now()),
            say,
        }
    }

    /// Counts one more mutant as judged.
    pub fn advance(&self) {
        self.bar.inc(1);
        let (done, all) = (self.bar.position(), self.bar.length().unwrap_or(0));
        let left = self.bar.elapsed().mul_f64(all.saturating_sub(done) as f64 / done as f64);
        let left = humantime::format_duration(Duration::from_secs(left.as_secs() + 1));
        let status = format!("{done} of {all} replacements tried, about {left} left");
        let mut last_line = self.last_line.lock().expect("no thread panics with the lock");
        if done < all && last_line.elapsed() >= LOG_INTERVAL && !std::io::stderr().is_terminal() {
            *last_line = Instant::now();
            (self.say)(&status);
        }
        self.bar.set_message(status);
    }
}
