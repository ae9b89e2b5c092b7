//! Merges several runs of the same source into one. Files are matched by their paths.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use greenrot_core::model::{File, LineIndex, Model, Point, Step};
use greenrot_core::trace::Trace;

use super::shards::{self, Extent};
use super::{Loaded, Origin, Part, Run};

const MOST_FILES_NAMED: usize = 10;
const UNWATCHED_SOMEWHERE: &str = "the test passed in one of the runs with no probe watching it";

/// Merges runs one at a time to save memory, because each holds all the test code. The findings do
/// not depend on the order of the runs.
pub fn merge(runs: impl IntoIterator<Item = Result<Loaded>>) -> Result<Loaded> {
    let mut runs = runs.into_iter().peekable();
    let first = runs.next().context("there is no run to merge")??;
    if runs.peek().is_none() {
        return Ok(first);
    }
    let mut merger = Merger::default();
    for run in [Ok(first)].into_iter().chain(runs) {
        merger.add(run?)?;
    }
    merger.finish()
}

#[derive(Default)]
struct Merger {
    runs: Vec<Heading>,
    /// In the order in which their paths were first seen.
    files: Vec<MergedFile>,
    positions: BTreeMap<String, u32>,
    trace: Trace,
    /// For each path, the first two runs that differ in its text (`edited`) or points (`reread`).
    edited: BTreeMap<String, [usize; 2]>,
    reread: BTreeMap<String, [usize; 2]>,
    /// The tests that passed with no probe watching them.
    blind: BTreeSet<String>,
}

/// A run without its model and its trace.
struct Heading {
    name: String,
    version: String,
    origin: Origin,
    command: Vec<String>,
    failure: Option<String>,
    extent: Extent,
}

/// The copy of a file that the merged run keeps. The first watched copy is preferred, because a
/// front end knows more about code that was loaded.
struct MergedFile {
    file: File,
    is_watched: bool,
    first_run: usize,
}

impl Merger {
    fn add(&mut self, Loaded { name, version, origin, run }: Loaded) -> Result<()> {
        if let Some(first) = self.runs.first() {
            ensure!(
                self.trace.mutation.is_some() == run.trace.mutation.is_some(),
                "of `{}` and `{name}`, one is from `check` and one from `mutate`; report on each by itself",
                first.name
            );
        }
        let extent = Extent::of(&run);
        if self.runs.is_empty() {
            self.trace.scope = run.trace.scope.clone();
        }
        let Run { command, failure, mut model, trace } = run;
        let mut seen = BTreeSet::new();
        let mut moved = Vec::new();
        for File { path, .. } in &model.files {
            ensure!(seen.insert(path), "the run `{name}` is damaged: it holds `{path}` twice");
            let next = self.positions.len() as u32;
            moved.push(*self.positions.entry(path.clone()).or_insert(next));
        }
        model.renumber_files(|file| moved[file as usize]);
        for (position, file) in (0..).zip(model.files) {
            self.add_file(moved[position as usize], file, trace.watched.contains_key(&position));
        }
        let blind = trace.tests.iter().filter(|test| test.is_green() && test.bodies.is_empty());
        self.blind.extend(blind.map(|test| test.id.clone()));
        self.trace.merge(trace.renumbered(|file| moved[file as usize]));
        self.runs.push(Heading { name, version, origin, command, failure, extent });
        Ok(())
    }

    fn add_file(&mut self, position: u32, file: File, is_watched: bool) {
        let run = self.runs.len();
        let Some(kept) = self.files.get_mut(position as usize) else {
            return self.files.push(MergedFile { file, is_watched, first_run: run });
        };
        if !same_source(&kept.file, &file) {
            self.edited.entry(file.path).or_insert([kept.first_run, run]);
        } else if !same_points(&kept.file, &file) {
            self.reread.entry(file.path).or_insert([kept.first_run, run]);
        } else if is_watched && !kept.is_watched {
            (kept.file, kept.is_watched) = (file, true);
        }
    }

    fn finish(self) -> Result<Loaded> {
        self.ensure_one_source()?;
        let Self { runs, files, positions, trace, blind, .. } = self;
        let mut sorted = vec![0; files.len()];
        (0..).zip(positions.values()).for_each(|(new, old)| sorted[*old as usize] = new);
        let mut model = Model { files: files.into_iter().map(|kept| kept.file).collect() };
        model.renumber_files(|file| sorted[file as usize]);
        model.files.sort_by(|a, b| a.path.cmp(&b.path));
        let mut trace = trace.renumbered(|file| sorted[file as usize]);
        let judged =
            trace.tests.iter().filter(|it| !it.bodies.is_empty() && blind.contains(&it.id));
        let judged: BTreeSet<_> = judged.map(|test| test.id.clone()).collect();
        if !judged.is_empty() {
            trace.unobserved.entry(UNWATCHED_SOMEWHERE.to_owned()).or_default().extend(judged);
        }
        let (origin, (command, failure)) = (common_origin(&runs), outcome(&runs));
        let name = runs.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        let extents: Vec<_> = runs.into_iter().map(|it| it.extent).collect();
        trace.partial = shards::leave_tests_out(&extents, &model, &trace);
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Ok(Loaded { name, version, origin, run: Run { command, failure, model, trace } })
    }

    fn ensure_one_source(&self) -> Result<()> {
        ensure!(
            self.edited.is_empty(),
            "these runs are of different versions of the source; make them all from one commit{}",
            self.list(&self.edited)
        );
        let Some(pair) = self.reread.values().next() else { return Ok(()) };
        let cause = match pair.map(|run| &self.runs[run].version) {
            [one, other] if one != other => {
                format!("greenrot {one} made one and {other} the other")
            }
            _ => {
                "make them all with one greenrot, one configuration and the same test files".into()
            }
        };
        bail!("these runs read the same source differently; {cause}{}", self.list(&self.reread))
    }

    fn list(&self, conflicts: &BTreeMap<String, [usize; 2]>) -> String {
        let named = conflicts.iter().take(MOST_FILES_NAMED).map(|(path, pair)| {
            let [one, other] = pair.map(|run| &self.runs[run].name);
            format!("\n  {path} differs between `{one}` and `{other}`")
        });
        let hidden = conflicts.len().saturating_sub(MOST_FILES_NAMED);
        named.chain((hidden > 0).then(|| format!("\n  and {hidden} more"))).collect()
    }
}

/// Ignores line endings, which differ in a checkout on Windows.
fn same_source(one: &File, other: &File) -> bool {
    one.text == other.text || one.text.lines().eq(other.text.lines())
}

/// Whether points and function indices mean the same in both copies.
fn same_points(one: &File, other: &File) -> bool {
    one.points == other.points && outline(one) == outline(other)
}

/// The line of each function and step with its points, in the order of the model.
fn outline(file: &File) -> Vec<(u32, Option<Point>)> {
    let lines = LineIndex::new(&file.text);
    let mut outline = Vec::new();
    for function in &file.functions {
        outline.push((lines.line(function.span.start), function.body.entry));
        function.body.visit(&mut |step: &Step| {
            let line = lines.line(step.span.start);
            outline.push((line, step.point));
            outline.extend(step.blocks().iter().map(|block| (line, block.entry)));
        });
    }
    outline
}

/// The command of the first run that failed, with its failure, or else the first command.
fn outcome(runs: &[Heading]) -> (Vec<String>, Option<String>) {
    let told = runs.iter().find(|it| it.failure.is_some()).unwrap_or(&runs[0]);
    let failure = told.failure.as_ref().map(|failure| format!("{failure} in {}", told.name));
    (told.command.clone(), failure)
}

fn common_origin(runs: &[Heading]) -> Origin {
    let mut origin = runs[0].origin.clone();
    // A run from a source archive has no git prefix, so empty prefixes are ignored.
    let prefixes: BTreeSet<_> =
        runs.iter().map(|it| &it.origin.prefix).filter(|it| !it.is_empty()).collect();
    let only = prefixes.first().filter(|_| prefixes.len() == 1);
    origin.prefix = only.map(|prefix| prefix.to_string()).unwrap_or_default();
    origin.merged = runs.iter().fold(0, |sum, it| it.origin.merged.max(1).saturating_add(sum));
    for other in &runs[1..] {
        origin.levels.take_stricter(&other.origin.levels);
    }
    origin.parts = runs.iter().flat_map(Heading::parts).collect();
    origin.parts.sort_by(|a, b| a.name.cmp(&b.name));
    origin
}

impl Heading {
    fn parts(&self) -> Vec<Part> {
        match &self.origin.parts[..] {
            [] => vec![Part { name: self.name.clone(), command: self.command.clone(), date: None }],
            [only] => vec![Part { name: self.name.clone(), ..only.clone() }],
            several => several.to_vec(),
        }
    }
}

#[cfg(test)]
mod tests;
