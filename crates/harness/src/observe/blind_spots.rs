//! Decides which unwatched tests and files are findings, while the project's files are available.
//!
//! Every finding needs a file in the model, so a placeholder is added for a file that is missing.

use std::collections::BTreeSet;
use std::io::Read;

use greenrot_core::model::names::ALLOW_MARK;
use greenrot_core::model::{File, LineIndex, Span};
use greenrot_core::trace::record::Outcome;
use greenrot_core::trace::{BlindSpot, Unwatched, WHOLE_PROJECT};

use crate::project::Project;
use crate::run::Run;

/// How much of a file that no front end has read is searched for `allow` comments.
const SEARCHED_BYTES: u64 = 1 << 20;
const NOT_TEST_CODE: (&str, &str) = (
    "greenrot does not take this file for test code",
    "name its folder in the `test-roots` setting, or the file in `exclude`",
);
const NOT_LISTED: (&str, &str) = (
    "the file is hidden, ignored by git, or was made during the run",
    "keep it among the project's own files, or name it in the `exclude` setting",
);
const UNFINISHED: (&str, &str) = (
    "its process ended before the test did, and the command still succeeded",
    "keep the test from ending the process: the tests after it may not have run",
);

/// Adds the files that ran without a probe, unless they may be samples that a test's child ran.
pub fn add_unprobed(Run { model, trace, .. }: &mut Run, mut spots: Vec<BlindSpot>) {
    if spots.is_empty() || trace.tests.is_empty() || trace.tests.iter().any(|it| it.unwatched_child)
    {
        return;
    }
    let watched: BTreeSet<_> =
        trace.watched.keys().map(|it| &model.files[*it as usize].path).collect();
    spots.retain(|spot| !watched.contains(&spot.path) && !trace.has_blind_spot_in(&spot.path));
    spots.into_iter().for_each(|spot| trace.add_blind_spot(spot));
}

pub fn settle(Run { model, trace, failure, .. }: &mut Run, project: &Project) {
    let is_excluded =
        |path: &str| path != WHOLE_PROJECT && project.settings.excludes.is_match(path);
    let known: BTreeSet<_> = model.files.iter().map(|file| file.path.clone()).collect();
    trace.blind_spots.retain(|spot| !is_excluded(&spot.path));
    let explained: BTreeSet<_> = trace.blind_spots.iter().map(|spot| spot.path.clone()).collect();
    let mut paths = explained.clone();
    for test in &mut trace.tests {
        // If the command failed, its exit code already reports the unfinished test.
        if failure.is_none() && test.outcomes.contains_key(&Outcome::Unfinished) {
            let path = test.path.as_deref().unwrap_or(WHOLE_PROJECT).to_owned();
            let unwatched =
                test.unwatched.insert(Box::new(Unwatched { path, ..Default::default() }));
            explain(unwatched, UNFINISHED);
        }
        test.unwatched.take_if(|it| is_excluded(&it.path));
        let Some(unwatched) = &mut test.unwatched else { continue };
        let path = unwatched.path.clone();
        if unwatched.cause.is_none() && !known.contains(&path) && !explained.contains(&path) {
            let is_listed = project.files.binary_search(&path).is_ok();
            explain(unwatched, if is_listed { NOT_TEST_CODE } else { NOT_LISTED });
        }
        paths.insert(path);
    }
    let first_added = model.files.len();
    let added = paths.difference(&known).map(|path| File { path: path.clone(), ..File::default() });
    model.files.extend(added);
    for (position, file) in model.files.iter_mut().enumerate() {
        if file.comments.is_empty() && (file.problem.is_some() || position >= first_added) {
            find_allow_comments(file, project);
        }
    }
}

fn explain(unwatched: &mut Unwatched, (cause, help): (&str, &str)) {
    (unwatched.cause, unwatched.help) = (Some(cause.to_owned()), Some(help.to_owned()));
}

/// There is no parser for this file, so any line that holds `greenrot:` counts as a comment.
fn find_allow_comments(file: &mut File, project: &Project) {
    if file.text.is_empty() {
        let mut bytes = Vec::new();
        let source = std::fs::File::open(project.root.join(&file.path));
        source.and_then(|it| it.take(SEARCHED_BYTES).read_to_end(&mut bytes)).ok();
        let head = String::from_utf8_lossy(&bytes);
        let kept = head.lines().map(|line| if line.contains(ALLOW_MARK) { line } else { "" });
        file.text = kept.collect::<Vec<_>>().join("\n").trim_end().to_owned();
    }
    let lines = LineIndex::new(&file.text);
    let line_at = |(at, _): (usize, &str)| {
        let line = lines.line(at as u32);
        let start = lines.start_of(line) as usize;
        Span::new(start, start + lines.text_of(line).len())
    };
    file.comments = file.text.match_indices(ALLOW_MARK).map(line_at).collect();
    file.comments.dedup();
}
