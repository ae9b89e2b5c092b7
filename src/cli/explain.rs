//! `greenrot explain`

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::Exit;
use super::output::print;
use crate::verdict::{Kind, Reason};

#[derive(clap::Args)]
pub struct Arguments {
    /// A kind, such as fully-rotten, or a reason, such as empty-loop [default: list the kinds]
    kind: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let kinds = Kind::value_variants();
    let Some(name) = arguments.kind else {
        // The second paragraph of each page is its one-line definition.
        let gist = |kind: &Kind| page(*kind).lines().nth(2).unwrap_or_default();
        let lines = kinds.iter().map(|kind| format!("{kind:<18} {}\n", gist(kind)));
        return print(&lines.collect::<String>()).map(|()| Exit::Clean);
    };
    let kind =
        Kind::from_str(&name, true).or_else(|_| Reason::from_str(&name, true).map(Reason::kind));
    let Ok(kind) = kind else {
        let names: Vec<_> = kinds.iter().map(Kind::to_string).collect();
        bail!("`{name}` is no kind of finding; the kinds are {}", names.join(", "));
    };
    print(page(kind)).map(|()| Exit::Clean)
}

fn page(kind: Kind) -> &'static str {
    match kind {
        Kind::FullyRotten => include_str!("../../docs/kinds/fully-rotten.md"),
        Kind::MissedFail => include_str!("../../docs/kinds/missed-fail.md"),
        Kind::MissedSkip => include_str!("../../docs/kinds/missed-skip.md"),
        Kind::ContextDependent => include_str!("../../docs/kinds/context-dependent.md"),
        Kind::CannotFail => include_str!("../../docs/kinds/cannot-fail.md"),
        Kind::SwallowedFailure => include_str!("../../docs/kinds/swallowed-failure.md"),
        Kind::NeverRun => include_str!("../../docs/kinds/never-run.md"),
        Kind::NoAssertion => include_str!("../../docs/kinds/no-assertion.md"),
    }
}
