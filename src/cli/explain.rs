//! `greenrot explain`

use anyhow::{Result, bail};
use clap::ValueEnum;
use greenrot_core::verdict::{Kind, Reason};

use super::console::{Exit, print};
use crate::kinds::page;
use crate::languages::GUIDANCE;

#[derive(clap::Args)]
pub struct Arguments {
    /// A kind, such as fully-rotten, or a reason, such as empty-loop [default: list the kinds]
    kind: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let kinds = Kind::value_variants();
    let Some(name) = arguments.kind else {
        let lines = kinds.iter().map(|kind| format!("{kind:<18} {}\n", GUIDANCE.gist(*kind)));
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
