//! `greenrot lsp`

use anyhow::Result;

use super::console::Exit;
use crate::kinds;
use crate::languages::LANGUAGES;

#[derive(clap::Args)]
pub struct Arguments {
    /// Many clients pass this, and it is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
    /// Run one test for a server, which is the parent process
    #[arg(long, hide = true)]
    check_test: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    match arguments.check_test {
        Some(order) => greenrot_lsp::check_test(&order, LANGUAGES)?,
        None => greenrot_lsp::serve(LANGUAGES, kinds::page)?,
    }
    Ok(Exit::Clean)
}
