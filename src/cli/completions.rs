//! `greenrot completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::output::print;
use super::{Cli, Exit};

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that is to read the script
    shell: Shell,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "greenrot", &mut script);
    print(&String::from_utf8(script)?).map(|()| Exit::Clean)
}
