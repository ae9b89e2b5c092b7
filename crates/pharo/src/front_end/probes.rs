//! The text that goes into a method to watch its points.
//!
//! Blocks are never wrapped, only prefixed, so Pharo inlines all that it would have inlined.

use std::fmt::Write;

use greenrot_core::model::{Point, Span};

#[derive(Debug, Clone)]
pub enum Probe {
    /// Records a hit, as a statement of its own.
    Hit(Point),
    /// Opens a wrapper that records an assertion's hit and any failure. `])` closes it.
    Check(Point),
    /// Like `Check`, but records only the failure.
    Watch(Point),
    /// Opens a wrapper that records a hit before its expression runs. `))` closes it.
    Before(Point),
    /// Opens a wrapper that `After` closes, which records a hit once its expression has run.
    Through,
    After(Point),
    Text(&'static str),
    /// Repeats a cascade's receiver. It goes inside every wrapper that opens at the same offset.
    Receiver(String),
}

/// Edits to one method's text. Edits at the same offset keep the order in which they were added.
#[derive(Debug, Default, Clone)]
pub struct Probes(Vec<(Span, Probe)>);

impl Probes {
    pub fn insert(&mut self, at: u32, probe: Probe) {
        self.0.push((Span { start: at, end: at }, probe));
    }

    pub fn replace(&mut self, span: Span, text: &'static str) {
        self.0.push((span, Probe::Text(text)));
    }

    /// Returns the body with its probes. Adding `base` makes each point unique across files.
    pub fn apply(&self, text: &str, body: Span, base: u64) -> String {
        let mut probes: Vec<_> = self.0.iter().collect();
        probes.sort_by_key(|(span, probe)| (span.start, matches!(probe, Probe::Receiver(_))));
        let mut out = String::new();
        let mut copied = body.start as usize;
        let hit = |point: &Point| base + u64::from(*point);
        for (span, probe) in probes {
            out += &text[copied..span.start as usize];
            copied = span.end as usize;
            // Writing to a string cannot fail.
            let _ = match probe {
                Probe::Hit(point) => write!(out, " GreenrotProbe hit: {}. ", hit(point)),
                Probe::Check(point) => write!(out, " (GreenrotProbe check: {} do: [ ", hit(point)),
                Probe::Before(point) => {
                    write!(out, " ((GreenrotProbe hit: {}) then: (", hit(point))
                }
                Probe::Watch(point) => write!(out, " (GreenrotProbe watch: {} do: [ ", hit(point)),
                Probe::Through => write!(out, " (GreenrotProbe after: ("),
                Probe::After(point) => write!(out, ") hit: {}) ", hit(point)),
                Probe::Text(text) => write!(out, "{text}"),
                Probe::Receiver(name) => write!(out, " {name} "),
            };
        }
        out + &text[copied..body.end as usize]
    }
}
