//! `greenrot completions`

use anyhow::Result;
use clap_complete::Shell;

use super::console::{Exit, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that is to read the script
    shell: Shell,
}

pub fn run(arguments: Arguments, mut command: clap::Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "greenrot", &mut script);
    print(&String::from_utf8(script)?).map(|()| Exit::Clean)
}
