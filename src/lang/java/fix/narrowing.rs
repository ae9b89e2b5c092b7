//! Has Maven or Gradle run only the classes that the edits can affect, and go on after a failure.

use std::collections::BTreeSet;

use anyhow::Result;

use super::super::syntax::simple_name;
use super::super::tool::Tool;
use crate::files::write_atomically;
use crate::process::{Folders, Launch, Rerun};

/// Windows allows a command of 8191 characters.
const LONGEST_FILTER: usize = 6000;

pub fn narrow(rerun: &Rerun, folders: &Folders, launch: &mut Launch) -> Result<()> {
    let command: Vec<_> =
        launch.command.iter().map(|it| it.to_string_lossy().into_owned()).collect();
    let stems = || {
        rerun
            .with_new_tests
            .iter()
            .filter_map(|path| Some(simple_name(path.strip_suffix(".java")?)))
    };
    match Tool::of(&command) {
        Tool::Maven => {
            launch.command.push("-Dmaven.test.failure.ignore=true".into());
            let known = rerun.wanted.iter().filter_map(|id| id.split('#').next());
            let classes = known.flat_map(|class| [outermost(class), class]).map(String::from);
            let classes: BTreeSet<_> =
                classes.chain(stems().flat_map(|it| [it.to_owned(), format!("{it}$*")])).collect();
            let filter = Vec::from_iter(classes).join(",");
            // `-Dtest` would replace the user's own, and have Surefire run what is Failsafe's.
            let clashes = |word: &String| {
                ["-Dtest=", "test=", "failsafe:"].iter().any(|it| word.starts_with(it))
                    || ["integration-test", "verify", "install", "deploy"].contains(&word.as_str())
            };
            if !rerun.left_out.is_empty()
                && (1..LONGEST_FILTER).contains(&filter.len())
                && !command.iter().any(clashes)
            {
                let options = [
                    &format!("-Dtest={filter}"),
                    "-DfailIfNoTests=false",
                    "-Dsurefire.failIfNoSpecifiedTests=false",
                ];
                launch.command.extend(options.map(Into::into));
            }
        }
        Tool::Gradle => {
            let class = |id: &String| {
                outermost(id.rsplit_once('.').map_or("", |(class, _)| class)).to_owned()
            };
            let wanted: BTreeSet<_> = rerun.wanted.iter().map(class).collect();
            let mut left_out: BTreeSet<_> = rerun.left_out.iter().map(class).collect();
            left_out.retain(|it| {
                !it.is_empty()
                    && !wanted.contains(it)
                    && !stems().any(|stem| stem == simple_name(it))
            });
            // The init script that brings in the agent reads it.
            write_atomically(
                &folders.scratch.join("java/left-out"),
                Vec::from_iter(left_out).join("\n").as_bytes(),
            )?;
        }
        Tool::Java | Tool::Other => {}
    }
    Ok(())
}

fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}
