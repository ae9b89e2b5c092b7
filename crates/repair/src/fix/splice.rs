//! Merges a partial rerun with the previous run, to give results for the whole suite.

use std::collections::BTreeSet;

use greenrot_core::model::{File, FunctionId, Model, Point, Span, StepKind};
use greenrot_core::trace::{Test, Uncollected};
use greenrot_harness::run::Run;

/// Copies the results of the left-out tests from `old` to `new`. Returns `None` if one of them ran
/// code that has since changed, in which case the whole suite must be rerun.
pub fn splice(old: &Run, mut new: Run, left_out: &BTreeSet<String>) -> Option<Run> {
    let ran: BTreeSet<_> = new.trace.tests.iter().map(|test| test.id.clone()).collect();
    let is_carried = |id: &String| left_out.contains(id) && !ran.contains(id);
    if !left_out.iter().any(is_carried) {
        return Some(new);
    }
    adopt_unwatched_files(&mut new, old);
    let paths = new.model.positions();
    let same = |file: &File| {
        paths.get(&*file.path).copied().filter(|it| is_same(file, &new.model.files[*it as usize]))
    };
    let positions: Vec<Option<u32>> = old.model.files.iter().map(same).collect();
    let moved = |file: u32| positions[file as usize];
    let trace = &mut new.trace;
    for test in old.trace.tests.iter().filter(|test| is_carried(&test.id)) {
        trace.tests.push(carry(test, moved)?);
    }
    trace.tests.sort_by(|a, b| a.key().cmp(&b.key()));
    trace.partial = old.trace.partial;
    trace.left_out.retain(|test| !is_carried(&test.id));
    for (file, unwatched) in &old.trace.watched {
        if let Some(file) = moved(*file) {
            trace.watched.entry(file).or_default().extend(unwatched);
        }
    }
    let unowned = old.trace.unowned.iter();
    trace.unowned.extend(unowned.filter_map(|(file, point)| Some((moved(*file)?, *point))));
    let uncollected = old.trace.uncollected.iter();
    let uncollected =
        uncollected.filter_map(|it| Some(Uncollected { file: moved(it.file)?, ..it.clone() }));
    trace.uncollected.extend(uncollected);
    for (cause, subjects) in &old.trace.unobserved {
        for subject in subjects.iter().filter(|subject| !ran.contains(*subject)) {
            trace.unobserved.entry(cause.clone()).or_default().insert(subject.clone());
        }
    }
    carry_blind_spots(old, &mut new);
    Some(new)
}

/// Carries over the old run's blind spots, except in changed files that the rerun watched.
fn carry_blind_spots(old: &Run, Run { model, trace, .. }: &mut Run) {
    let watched: BTreeSet<_> =
        trace.watched.keys().map(|file| &model.files[*file as usize].path).collect();
    let is_unchanged = |path: &String| {
        let hash =
            |model: &Model| Some(model.files.iter().find(|it| it.path == *path)?.hash.clone());
        !watched.contains(path) || hash(&old.model) == hash(model)
    };
    let spots = old.trace.blind_spots.iter().filter(|spot| is_unchanged(&spot.path));
    trace.blind_spots.extend(spots.cloned());
    let of_tests = trace.tests.iter().filter_map(|test| Some(&test.unwatched.as_ref()?.path));
    let mut needed: BTreeSet<_> =
        trace.blind_spots.iter().map(|it| &it.path).chain(of_tests).collect();
    for file in &model.files {
        needed.remove(&file.path);
    }
    let stand_ins =
        old.model.files.iter().filter(|it| it.functions.is_empty() && needed.contains(&it.path));
    model.files.extend(stand_ins.cloned());
}

/// Copies from `other` the model of each file that only `other` watched. A run can refine a file's
/// model, for example by showing which overload a call resolves to.
pub fn adopt_unwatched_files(run: &mut Run, other: &Run) {
    let paths = run.model.positions();
    let position = |file: u32| paths.get(&*other.model.files[file as usize].path).copied();
    let namesake = |id: &FunctionId| {
        let (file, functions) =
            (position(id.file)?, &other.model.files[id.file as usize].functions);
        let name = &functions[id.index as usize].name;
        let earlier = functions[..id.index as usize].iter().filter(|it| it.name == *name).count();
        let all = (0..).zip(&run.model.files[file as usize].functions);
        all.filter(|(_, it)| it.name == *name)
            .nth(earlier)
            .map(|(index, _)| FunctionId { file, index })
    };
    let mut adopted = Vec::new();
    for &file in other.trace.watched.keys() {
        let known = &other.model.files[file as usize];
        let Some(own) = position(file).filter(|it| !run.trace.watched.contains_key(it)) else {
            continue;
        };
        let present = &run.model.files[own as usize];
        if present.hash == known.hash && present.functions.len() == known.functions.len() {
            let mut copy = known.clone();
            for function in &mut copy.functions {
                function.body.visit_mut(&mut |step| {
                    if let StepKind::Call { targets } = &mut step.kind {
                        *targets = targets.iter().filter_map(namesake).collect();
                    }
                });
            }
            adopted.push((own, copy));
        }
    }
    for (position, file) in adopted {
        run.model.files[position as usize] = file;
    }
}

fn carry(test: &Test, moved: impl Fn(u32) -> Option<u32>) -> Option<Test> {
    let mut test = test.clone();
    test.files_mut().try_for_each(|file| moved(*file).map(drop))?;
    test.renumber(|file| moved(file).unwrap_or(file));
    Some(test)
}

/// Compares points as well as bytes: an edit elsewhere can make a function a helper, adding points.
fn is_same(old: &File, new: &File) -> bool {
    old.hash == new.hash && old.points == new.points && points(old) == points(new)
}

fn points(file: &File) -> Vec<(Span, Option<Point>)> {
    let mut points = Vec::new();
    for function in &file.functions {
        points.push((function.span, function.body.entry));
        function.body.visit(&mut |step| points.push((step.span, step.point)));
    }
    points
}
