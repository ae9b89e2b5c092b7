//! Makes Maven or Gradle run only some of the test classes.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use greenrot_core::trace::Subset;
use greenrot_harness::files::write_atomically;
use greenrot_harness::process::{Launch, Selection};
use greenrot_harness::project::Project;
use greenrot_harness::text::read_text;
use greenrot_jvm::build_tool::BuildTool::{Gradle, Maven};
use greenrot_jvm::build_tool::POM;
use greenrot_jvm::parser::simple_name;
use itertools::Itertools;

use super::surefire;
use super::tool::Tool;
use crate::front_end::{Layout, fits_surefire, unread};

/// Windows allows a command of 8191 characters.
const LONGEST_FILTER: usize = 6000;

/// Runs the classes that the edits can affect, and goes on after failures.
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

            if !selection.left_out.is_empty()
                && (1..LONGEST_FILTER).contains(&filter.len())
                && !overrides_a_choice(&command)
            {
                only_these(&filter, launch);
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
            // `init.gradle` reads these files.
            write_atomically(&folder.join("left-out"), left_out.iter().join("\n").as_bytes())?;
            write_atomically(&folder.join("go-on"), b"")?;
        }
        Tool::Java | Tool::Other => {}
    }
    Ok(())
}

/// Leaves out the classes of the files that hold no test of the subset.
pub fn keep_to(
    subset: &Subset,
    project: &Project,
    layout: &Layout,
    folder: &Path,
    launch: &mut Launch,
) -> Result<()> {
    let classes_of = |path: &&String| {
        let text = project.read(path).unwrap_or_default();
        unread::classes(path, &String::from_utf8_lossy(&text))
    };
    let (wanted, others): (Vec<_>, Vec<_>) =
        layout.files.iter().partition(|it| subset.files.contains(*it));
    let wanted: BTreeSet<_> = wanted.iter().flat_map(classes_of).collect();
    let left_out = || others.iter().flat_map(classes_of).filter(|it| !wanted.contains(it));
    let (command, file) = (launch.words(), folder.join("left-out"));
    match Tool::of(&command) {
        // The user's own list would be replaced.
        Tool::Build(Maven) if command.iter().any(|it| it.contains("excludesFile")) => {}
        Tool::Build(Maven) => {
            let filter = wanted.iter().filter(|it| fits_surefire(simple_name(it))).join(",");
            let has_excludes = surefire::is_configured_with(project, &["<exclude"]);
            let has_a_parent =
                read_text(&project.root.join(POM)).is_ok_and(|it| it.contains("<parent>"));
            // `-Dtest` works in every version of Surefire, but overrides any choice of the build or its parent.
            if surefire::uses_default_patterns(project, &command)
                && !has_excludes
                && !has_a_parent
                && !overrides_a_choice(&command)
                && (1..LONGEST_FILTER).contains(&filter.len())
            {
                only_these(&filter, launch);
                return Ok(());
            }
            // Any list of excludes replaces the default one, which has the nested classes.
            let nested = (!has_excludes).then(|| "**/*$*".to_owned());
            let patterns = left_out().flat_map(|it| [format!("{it}.java"), format!("{it}$*")]);
            write_atomically(&file, patterns.chain(nested).join("\n").as_bytes())?;
            let options = ["surefire", "failsafe"]
                .map(|it| format!("-D{it}.excludesFile={}", file.display()));
            launch.command.extend(options.map(Into::into));
            launch.command.push("-DfailIfNoTests=false".into());
        }
        Tool::Build(Gradle) => {
            let names =
                left_out().map(|it| it.replace('/', ".")).flat_map(|it| [format!("{it}$*"), it]);
            write_atomically(&file, names.collect_vec().join("\n").as_bytes())?;
        }
        Tool::Java | Tool::Other => {}
    }
    Ok(())
}

fn only_these(filter: &str, launch: &mut Launch) {
    let options = [
        &format!("-Dtest={filter}"),
        "-DfailIfNoTests=false",
        "-Dsurefire.failIfNoSpecifiedTests=false",
    ];
    launch.command.extend(options.map(Into::into));
}

/// `-Dtest` would override the user's own, or make Surefire run Failsafe's tests.
fn overrides_a_choice(command: &[String]) -> bool {
    command.iter().any(|word| {
        ["-Dtest=", "test=", "failsafe:"].iter().any(|it| word.starts_with(it))
            || ["integration-test", "verify", "install", "deploy"].contains(&word.as_str())
    })
}

fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}
