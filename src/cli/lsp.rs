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
}

pub fn run() -> Result<Exit> {
    greenrot_lsp::serve(LANGUAGES, kinds::page).map(|()| Exit::Clean)
}
