//! The findings that a team has accepted for now, so that only new ones fail a check.

mod file;

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use greenrot_core::model::{FunctionId, OutermostFunctions};
use greenrot_core::mutation::Mutation;
use greenrot_core::trace::Scope;
use greenrot_core::verdict::{Kind, Level};
use greenrot_harness::run::Run;
use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::identity::Key;
use super::reach::Reach;
use super::result::{Acceptance, Accepted, Notice, NoticeKind, Review};
pub use file::Baseline;
use file::Line;

/// The baseline's lines that no finding has matched yet. Two identical causes need two lines.
struct Unclaimed<'a>(FxHashMap<(Key, Option<&'a str>), Vec<&'a Line>>);

impl<'a> Unclaimed<'a> {
    fn of(baseline: &'a Baseline) -> Self {
        let mut lines: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for line in &baseline.lines {
            lines.entry((line.key(), line.test.as_deref())).or_default().push(line);
        }
        Self(lines)
    }

    fn claim(&mut self, key: &Key, test: Option<&'a str>) -> Option<&'a Line> {
        self.0.get_mut(&(key.clone(), test))?.pop()
    }

    /// Claims the line for the whole cause. Without a run there are no test ids, so any line will do.
    fn claim_all(&mut self, cause: &[Entry]) -> Option<&'a Line> {
        let key = &cause[0].identity.key;
        self.claim(key, None).or_else(|| {
            let keys = cause[0].is_from_source().then(|| self.0.keys())?;
            let test = keys.filter(|it| it.0 == *key).filter_map(|it| it.1).min()?;
            self.claim(key, Some(test))
        })
    }

    /// Splits the unmatched lines into the stale ones, and those whose code this run did not cover.
    fn sort_out(self, run: &Run) -> (Vec<&'a Line>, Vec<&'a Line>) {
        let mut lines: Vec<_> = self.0.into_values().flatten().collect();
        lines.sort();
        let reach = LazyCell::new(|| Reach::of(run));
        let paths = run.model.files.iter().map(|file| &file.path);
        let positions: FxHashMap<_, u32> = paths.zip(0..).collect();
        let position = |line: &Line| positions.get(&line.path).copied();
        // `check` and `mutate` may share a baseline, and each judges only its own lines.
        let is_mutates = |line: &Line| line.kind == Kind::PseudoTested.to_string();
        lines.into_iter().partition(|line| match &run.trace.mutation {
            _ if run.trace.scope != Scope::Suite => false,
            Some(mutation) => {
                is_mutates(line) && is_noticed_now(line, position(line), run, mutation)
            }
            None => !is_mutates(line) && is_stale(line, position(line), run, &reach),
        })
    }
}

impl Baseline {
    pub fn size(&self) -> usize {
        self.lines.len()
    }

    /// Accepts the entries that the baseline holds, and adds a notice for each stale line.
    pub fn apply(&self, review: &mut Review, run: &Run) {
        let mut unclaimed = Unclaimed::of(self);
        let mut accept = |entry| review.accepted.push(Accepted { entry, by: Acceptance::Baseline });
        let mut left = Vec::new();
        for cause in review.entries.chunk_by(is_same_cause) {
            let key = &cause[0].identity.key;
            let mut known =
                if cause[0].is_from_source() { BTreeSet::new() } else { tests_of(cause) };
            known.retain(|test| unclaimed.claim(key, Some(test_id(run, *test))).is_some());
            let is_all_known = known.is_empty() && unclaimed.claim_all(cause).is_some();
            for entry in cause {
                let new: Vec<_> =
                    entry.tests().iter().copied().filter(|it| !known.contains(it)).collect();
                if is_all_known || (new.is_empty() && !entry.tests().is_empty()) {
                    accept(entry.clone());
                } else {
                    let old: Vec<_> =
                        entry.tests().iter().copied().filter(|it| known.contains(it)).collect();
                    if !old.is_empty() {
                        accept(entry.for_tests(old));
                    }
                    left.push(entry.for_tests(new));
                }
            }
        }
        review.entries = left;
        review.notices.extend(unclaimed.sort_out(run).0.into_iter().map(stale_notice));
    }

    /// Makes a baseline of every entry, and keeps the old lines whose code this run did not cover.
    ///
    /// A line that still holds stays as it was written, so that a diff shows only what changed.
    pub fn updated(&self, review: &Review, run: &Run) -> Self {
        let mut unclaimed = Unclaimed::of(self);
        let mut lines = Vec::new();
        for cause in review.entries.chunk_by(is_same_cause) {
            let identity = &cause[0].identity;
            if let Some(line) = unclaimed.claim_all(cause) {
                lines.push(line.clone());
                continue;
            }
            let tests = tests_of(cause).into_iter().map(|test| test_id(run, test));
            let old: Vec<_> =
                tests.map(|it| (it, unclaimed.claim(&identity.key, Some(it)))).collect();
            // Per-test lines stay per-test, as a shard may excuse what the whole suite does not.
            if old.iter().any(|(_, line)| line.is_some())
                || cause.iter().any(|entry| spoils_its_callers(entry, run))
            {
                lines.extend(old.into_iter().map(|(test, line)| {
                    line.cloned().unwrap_or_else(|| Line::of(identity, Some(test)))
                }));
            } else {
                lines.push(Line::of(identity, None));
            }
        }
        lines.extend(unclaimed.sort_out(run).1.into_iter().cloned());
        lines.sort();
        Self { lines }
    }
}

/// One cause may be a finding for one reason in some tests, and for another in the rest.
fn is_same_cause(one: &Entry, other: &Entry) -> bool {
    one.at() == other.at() && one.identity.key == other.identity.key
}

fn tests_of(cause: &[Entry]) -> BTreeSet<u32> {
    cause.iter().flat_map(Entry::tests).copied().collect()
}

fn test_id(run: &Run, test: u32) -> &str {
    &run.trace.tests[test as usize].id
}

/// An error in a helper is accepted per test, so that a new test that relies on it is reported.
fn spoils_its_callers(entry: &Entry, run: &Run) -> bool {
    let at = entry.at();
    let holds_it =
        |id: &FunctionId| id.file == at.file && run.model.function(*id).span.contains(at.span);
    let calls_it = |test: &u32| !run.trace.tests[*test as usize].bodies.iter().any(holds_it);
    entry.level() == Level::Error
        && !entry.is_from_source()
        && entry.finding().is_none_or(|finding| {
            ![Kind::NotObserved, Kind::PseudoTested].contains(&finding.kind())
        })
        && !entry.identity.key.function.is_empty()
        && entry.tests().iter().any(calls_it)
}

fn is_stale(line: &Line, file: Option<u32>, run: &Run, reach: &Reach) -> bool {
    let files = &run.model.files;
    let Some((file, source)) = file.map(|file| (file, &files[file as usize])) else {
        // An unwatched file is in the model only if one of its tests ran, so it may still exist.
        if line.kind == Kind::NotObserved.to_string() {
            return reach.is_total();
        }
        // The file is gone, unless the run did not look at its language.
        let ending = Path::new(&line.path).extension();
        let mut watched = run.trace.watched.keys().map(|file| &files[*file as usize]);
        return watched.any(|file| Path::new(&file.path).extension() == ending);
    };
    if source.problem.is_some() {
        return false;
    }
    if line.function.is_empty() {
        return reach.covers_file(file);
    }
    let namesakes = (0..).zip(&source.functions).filter(|(_, it)| it.name == line.function);
    let ids: Vec<_> = namesakes.map(|(index, _)| FunctionId { file, index }).collect();
    match &line.test {
        Some(test) => ids.is_empty() || (reach.covers_test(test) && !run.trace.partial),
        None => ids.into_iter().all(|id| reach.covers_function(id)),
    }
}

/// Whether the function of a `pseudo-tested` line has been judged otherwise, or is gone.
fn is_noticed_now(line: &Line, file: Option<u32>, run: &Run, mutation: &Mutation) -> bool {
    let Some((file, source)) = file.map(|file| (file, &run.model.files[file as usize])) else {
        let ending = Path::new(&line.path).extension();
        return run.model.files.iter().any(|file| Path::new(&file.path).extension() == ending);
    };
    let outermost = OutermostFunctions::of(source);
    let mut meant = (0..).zip(&source.functions).filter(|(_, function)| {
        source.text[function.name_span.range()] == line.code
            && outermost.around(function.name_span).is_some_and(|it| it.name == line.function)
    });
    source.problem.is_none()
        && meant.all(|(index, _)| mutation.has_judged(FunctionId { file, index }))
}

fn stale_notice(line: &Line) -> Notice {
    let Line { path, function, kind, code, test } = line;
    let place = if function.is_empty() { String::new() } else { format!(" in {function}") };
    let test = test.as_ref().map(|test| format!(" for {test}")).unwrap_or_default();
    let code = if code.is_empty() { String::new() } else { format!(" at `{code}`") };
    let message = format!("the {kind} finding{code}{place} is gone{test}");
    Notice { kind: NoticeKind::StaleBaseline, path: path.clone(), at: None, message }
}
