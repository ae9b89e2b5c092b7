//! Several runs of one source as one run. Files are matched by their paths in the project.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::shards::{self, Extent};
use super::{Loaded, Origin, Run};
use crate::model::{File, LineIndex, Model, Point, Step};
use crate::trace::Trace;

const MOST_FILES_NAMED: usize = 10;
const UNWATCHED_SOMEWHERE: &str = "the test passed in one of the runs with no probe watching it";

/// The findings do not depend on the order of the runs.
pub fn merge(mut runs: Vec<Loaded>) -> Result<Loaded> {
    if runs.len() < 2 {
        return runs.pop().ok_or_else(|| anyhow::anyhow!("there is no run to merge"));
    }
    let keepers = choose_copies(&runs)?;
    let positions: BTreeMap<&str, u32> = keepers.keys().map(String::as_str).zip(0..).collect();
    let extents: Vec<_> = runs.iter().map(|it| Extent::of(&it.run)).collect();
    let blind = unwatched_somewhere(&runs);
    let (origin, (command, failure)) = (common_origin(&runs), outcome(&runs));
    let name = runs.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");

    let (mut files, mut trace) = (Vec::new(), Trace::default());
    for (index, Loaded { run: Run { mut model, trace: part, .. }, .. }) in
        runs.into_iter().enumerate()
    {
        let moved: Vec<u32> = model.files.iter().map(|it| positions[it.path.as_str()]).collect();
        model.renumber_files(|file| moved[file as usize]);
        files.extend(model.files.into_iter().filter(|file| keepers[&file.path] == index));
        trace.merge(part.renumbered(|file| moved[file as usize]));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let model = Model { files };
    if !blind.is_empty() {
        trace.unobserved.entry(UNWATCHED_SOMEWHERE.to_owned()).or_default().extend(blind);
    }
    trace.partial = shards::leave_tests_out(&extents, &model, &trace);
    let version = env!("CARGO_PKG_VERSION").to_owned();
    Ok(Loaded { name, version, origin, run: Run { command, failure, model, trace } })
}

/// For each path, the run whose copy of the file stands for all.
///
/// That is the first run that watched the file, as a front end knows more of code that was loaded.
fn choose_copies(runs: &[Loaded]) -> Result<BTreeMap<String, usize>> {
    let mut copies: BTreeMap<&str, Vec<(usize, &File, bool)>> = BTreeMap::new();
    for (index, Loaded { run, name, .. }) in runs.iter().enumerate() {
        for (position, file) in (0..).zip(&run.model.files) {
            let copies = copies.entry(&file.path).or_default();
            if copies.last().is_some_and(|(run, ..)| *run == index) {
                bail!("the run `{name}` is damaged: it holds `{}` twice", file.path);
            }
            copies.push((index, file, run.trace.watched.contains_key(&position)));
        }
    }
    let differing = |same: fn(&File, &File) -> bool| -> Vec<(&str, &Loaded, &Loaded)> {
        let pairs = copies.iter().filter_map(|(path, copies)| {
            let ((first, file, _), rest) = copies.split_first()?;
            let (other, ..) = rest.iter().find(|(_, other, _)| !same(file, other))?;
            Some((*path, &runs[*first], &runs[*other]))
        });
        pairs.collect()
    };
    let edited = differing(same_source);
    if !edited.is_empty() {
        bail!(
            "these runs are of different versions of the source; make them all from one commit{}",
            list(&edited)
        );
    }
    let reread = differing(same_points);
    if let Some((_, one, other)) = reread.first() {
        let cause = if one.version == other.version {
            "make them all with one configuration and the same test files".to_owned()
        } else {
            format!("greenrot {} made one and {} the other", one.version, other.version)
        };
        bail!("these runs read the same source differently; {cause}{}", list(&reread));
    }
    let keeper = |copies: &[(usize, &File, bool)]| {
        copies.iter().find(|(.., watched)| *watched).unwrap_or(&copies[0]).0
    };
    Ok(copies.iter().map(|(path, copies)| (path.to_string(), keeper(copies))).collect())
}

fn list(conflicts: &[(&str, &Loaded, &Loaded)]) -> String {
    let named = conflicts.iter().take(MOST_FILES_NAMED).map(|(path, one, other)| {
        format!("\n  {path} differs between `{}` and `{}`", one.name, other.name)
    });
    let hidden = conflicts.len().saturating_sub(MOST_FILES_NAMED);
    named.chain((hidden > 0).then(|| format!("\n  and {hidden} more"))).collect()
}

/// A checkout on Windows has other line ends, and is the same source.
fn same_source(one: &File, other: &File) -> bool {
    one.text == other.text || one.text.lines().eq(other.text.lines())
}

/// Whether a point, or a function's index, means the same in both.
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

/// The tests that one run can judge, though another saw only that they passed.
fn unwatched_somewhere(runs: &[Loaded]) -> BTreeSet<String> {
    let green = || runs.iter().flat_map(|it| &it.run.trace.tests).filter(|test| test.is_green());
    let blind: BTreeSet<_> = green().filter(|it| it.bodies.is_empty()).map(|it| &it.id).collect();
    let judged = green().filter(|test| !test.bodies.is_empty() && blind.contains(&test.id));
    judged.map(|test| test.id.clone()).collect()
}

/// The command of the first run that failed, with its failure, or else the first command.
fn outcome(runs: &[Loaded]) -> (Vec<String>, Option<String>) {
    let told = runs.iter().find(|it| it.run.failure.is_some()).unwrap_or(&runs[0]);
    let failure = told.run.failure.as_ref().map(|failure| format!("{failure} in {}", told.name));
    (told.run.command.clone(), failure)
}

fn common_origin(runs: &[Loaded]) -> Origin {
    let mut origin = runs[0].origin.clone();
    // A machine that got the source as an archive knows no prefix.
    let prefixes: BTreeSet<_> =
        runs.iter().map(|it| &it.origin.prefix).filter(|it| !it.is_empty()).collect();
    let only = prefixes.first().filter(|_| prefixes.len() == 1);
    origin.prefix = only.map(|prefix| prefix.to_string()).unwrap_or_default();
    origin.merged = runs.iter().fold(0, |sum, it| it.origin.merged.max(1).saturating_add(sum));
    for other in &runs[1..] {
        origin.levels.take_stricter(&other.origin.levels);
    }
    origin
}

#[cfg(test)]
#[path = "merge_tests.rs"]
mod tests;
