//! `greenrot study`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{ValueEnum, ValueHint};
use greenrot_core::verdict::Level;
use greenrot_harness::display::count;
use greenrot_harness::files::{make_folder, write_atomically};
use greenrot_harness::run::Loaded;
use greenrot_report::study::{Study, Topic};

use super::console::{self, Exit, print};
use super::destinations::ensure_replaceable;
use super::report::open_all;

#[derive(clap::Args)]
pub struct Arguments {
    /// A saved run for each project, or its folder; `report A B --save RUN` merges shards first
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The form of the tables
    #[arg(long, value_name = "F", default_value = "terminal")]
    format: Format,
    /// Show this table alone [default: all of them, or `categories` as CSV]
    #[arg(long)]
    table: Option<Topic>,
    /// Also write each table to a CSV file in this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    csv: Option<PathBuf>,
    /// Count the findings at or above this level
    #[arg(long, default_value = "note")]
    level: Level,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Terminal,
    #[value(alias = "md")]
    Markdown,
    Csv,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let mut paths = arguments.runs;
    let mut seen = std::collections::BTreeSet::new();
    paths.retain(|path| seen.insert(dunce::canonicalize(path).unwrap_or(path.clone())));
    let mut study = Study::default();
    for (path, loaded) in paths.iter().zip(open_all(&paths)) {
        let Loaded { run, origin, .. } = loaded?;
        anyhow::ensure!(
            run.trace.mutation.is_none(),
            "`{}` is a run of `mutate`, and `study` counts runs of `check`",
            path.display()
        );
        if let Some(failure) = &run.failure {
            let message = format!("the test command of `{}` {failure}", path.display());
            console::warn(&message);
        }
        let name = if path.is_dir() { origin.project } else { short_name(path, &paths) };
        study.add(&name, &run, arguments.level);
    }
    if let Some(folder) = &arguments.csv {
        write_all(&study, folder)?;
    }
    let topics = match (arguments.table, arguments.format) {
        (Some(topic), _) => vec![topic],
        (None, Format::Csv) => vec![Topic::Categories],
        (None, _) => Topic::value_variants().to_vec(),
    };
    let tables =
        topics.into_iter().map(|topic| study.table(topic)).map(|table| match arguments.format {
            Format::Terminal => Ok(table.to_text()),
            Format::Markdown => Ok(table.to_markdown()),
            Format::Csv => table.to_csv(),
        });
    print(&tables.collect::<Result<Vec<_>>>()?.join("\n")).map(|()| Exit::Clean)
}

/// Names a project after its run's file, or after the whole path if that name is not unique.
fn short_name(path: &Path, all: &[PathBuf]) -> String {
    let is_unique = all.iter().filter(|other| other.file_stem() == path.file_stem()).count() == 1;
    path.file_stem().filter(|_| is_unique).unwrap_or(path.as_os_str()).display().to_string()
}

fn write_all(study: &Study, folder: &Path) -> Result<()> {
    make_folder(folder)?;
    let topics = Topic::value_variants();
    let mut tables = Vec::new();
    for topic in topics {
        let name = topic.to_possible_value().context("a table has no name")?;
        let path = folder.join(name.get_name()).with_extension("csv");
        let table = study.table(*topic).to_csv()?;
        let first_column = table.split_inclusive(',').next().unwrap_or_default();
        ensure_replaceable(&path, "a table", |old| old.starts_with(first_column.as_bytes()))?;
        tables.push((path, table));
    }
    tables.iter().try_for_each(|(path, table)| write_atomically(path, table.as_bytes()))?;
    let message = format!("wrote {} to `{}`", count(topics.len(), "table"), folder.display());
    console::progress(&message);
    Ok(())
}
