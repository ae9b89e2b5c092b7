//! Makes Maven or Gradle run only the classes that the edits can affect, and go on after failures.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use greenrot_harness::files::write_atomically;
use greenrot_harness::process::{Launch, Selection};
use greenrot_jvm::build_tool::BuildTool::{Gradle, Maven};
use greenrot_jvm::parser::simple_name;
use itertools::Itertools;

use super::tool::Tool;

/// Windows allows a command of 8191 characters.
const LONGEST_FILTER: usize = 6000;

pub fn narrow(selection: &Selection, folder: &Path, launch: &mut Launch) -> Result<()> {
    let command = launch.words();
    let stems = || {
        selection
            .with_new_tests
            .iter()
            .filter_map(|path| Some(simple_name(path.strip_suffix(".java")?)))
    };
    match Tool::of(&command) {
        Tool::Build(Maven) => {
            launch.command.push("-Dmaven.test.failure.ignore=true".into());
            let known = selection.wanted.iter().filter_map(|id| id.split('#').next());
            let classes = known.flat_map(|class| [outermost(class), class]).map(String::from);
            let classes: BTreeSet<_> =
                classes.chain(stems().flat_map(|it| [it.to_owned(), format!("{it}$*")])).collect();
            let filter = classes.iter().join(",");
            // `-Dtest` would override the user's own, or make Surefire run Failsafe's tests.
            let clashes = |word: &String| {
                ["-Dtest=", "test=", "failsafe:"].iter().any(|it| word.starts_with(it))
                    || ["integration-test", "verify", "install", "deploy"].contains(&word.as_str())
            };
            if !selection.left_out.is_empty()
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
        Tool::Build(Gradle) => {
            let class = |id: &String| {
                outermost(id.rsplit_once('.').map_or("", |(class, _)| class)).to_owned()
            };
            let wanted: BTreeSet<_> = selection.wanted.iter().map(class).collect();
            let mut left_out: BTreeSet<_> = selection.left_out.iter().map(class).collect();
            left_out.retain(|it| {
                !it.is_empty()
                    && !wanted.contains(it)
                    && !stems().any(|stem| stem == simple_name(it))
            });
            // `init.gradle` reads this file.
            write_atomically(&folder.join("left-out"), left_out.iter().join("\n").as_bytes())?;
        }
        Tool::Java | Tool::Other => {}
    }
    Ok(())
}

fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}
