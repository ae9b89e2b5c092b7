//! Which edits one round of fixing makes, and why it leaves the other findings alone.

use std::collections::{BTreeMap, BTreeSet};

use super::offers::{Advice, advise, fixer_of};
use super::rewrite::rewrite;
use super::{Mode, todo};
use crate::mend::{Edit, Repair, Text};
use crate::model::{File, LineIndex, Span, Step, StepKind};
use crate::run::Run;
use crate::verdict::{Finding, Level, Reason};

#[derive(Debug, Default, Clone, Copy)]
pub struct Options {
    pub wake: bool,
    /// The lowest level at which a finding that is left gets a comment.
    pub todo: Option<Level>,
    pub whole_suite: bool,
}

/// What tells a finding from others, even after edits have moved it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub path: String,
    pub reason: Reason,
    function: String,
    /// The words of its cause and its sites.
    code: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Target {
    pub identity: Identity,
    pub file: u32,
    pub span: Span,
    pub line: u32,
    pub tests: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Change {
    pub target: Target,
    /// `None` for a TODO comment.
    pub mode: Option<Mode>,
    pub repair: Repair,
    /// The other findings for which the repair is the very same.
    pub also_mends: Vec<Identity>,
}

#[derive(Debug, Default)]
pub struct Plan {
    /// In the order of the findings, with the comments last.
    pub changes: Vec<Change>,
    /// Each with the reason why.
    pub left_alone: Vec<(Target, String)>,
    /// These have an edit that has to wait for another one at the same place.
    pub waiting: Vec<Target>,
    /// How many findings `--wake` would edit, where it was not asked for.
    pub asleep: usize,
}

/// The changes that were rolled back, each with whether its second try is still to come.
pub type GivenUp = BTreeMap<(Identity, Option<Mode>), bool>;

impl Identity {
    pub fn of(run: &Run, finding: &Finding) -> Self {
        let file = &run.model.files[finding.at.file as usize];
        let holder = file.functions.iter().find(|it| it.span.contains(finding.at.span));
        let spans = [finding.at.span].into_iter().chain(finding.sites.iter().map(|it| it.span));
        let words = spans.flat_map(|span| file.text[span.range()].split_whitespace());
        Self {
            path: file.path.clone(),
            reason: finding.reason,
            function: holder.map(|it| it.name.clone()).unwrap_or_default(),
            code: words.map(String::from).collect(),
        }
    }
}

impl Plan {
    pub fn new(run: &Run, findings: &[Finding], options: Options, given_up: &GivenUp) -> Self {
        let mut plan = Self::default();
        let advice = advise(run, findings, options.todo.is_some());
        let is_let_through = |(finding, advice): &(&Finding, &Advice)| {
            finding.reason == Reason::Caught
                && matches!(advice.mend, Some((Mode::Wake, Ok(_))))
                && !given_up.contains_key(&(Identity::of(run, finding), Some(Mode::Wake)))
        };
        let let_through = findings.iter().zip(&advice).filter(is_let_through);
        let unmuted: BTreeSet<u32> = let_through.flat_map(|(it, _)| it.tests.clone()).collect();
        let mut by_file: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for (finding, advice) in findings.iter().zip(advice) {
            if options.wake && follows_a_failure(run, finding, &unmuted) {
                let lines = LineIndex::new(&run.model.files[finding.at.file as usize].text);
                plan.waiting.push(Target::of(run, finding, &lines));
                continue;
            }
            by_file.entry(finding.at.file).or_default().push((finding, advice));
        }
        let mut by_file: Vec<_> = by_file.into_iter().collect();
        by_file.sort_by_key(|(file, _)| &run.model.files[*file as usize].path);
        for (file, own) in by_file {
            plan.add_file(run, &run.model.files[file as usize], own, options, given_up);
        }
        plan
    }

    fn add_file(
        &mut self,
        run: &Run,
        file: &File,
        findings: Vec<(&Finding, Advice)>,
        options: Options,
        given_up: &GivenUp,
    ) {
        let (text, lines) = (Text(&file.text), LineIndex::new(&file.text));
        let mut changes: Vec<Change> = Vec::new();
        let mut comments: Vec<Change> = Vec::new();
        for (finding, advice) in findings {
            let target = Target::of(run, finding, &lines);
            let past = |mode| given_up.get(&(target.identity.clone(), mode)).copied();
            let place = fixer_of(file).ok().zip(advice.comment_place);
            match advice.mend {
                Some((Mode::Wake, mend)) if !options.wake => {
                    self.asleep += usize::from(mend.is_ok())
                }
                Some((mode, _)) if past(Some(mode)) == Some(false) => {}
                Some((mode, Ok(mut repair))) => {
                    if past(Some(mode)).is_some() {
                        repair = repair.second_try.take().map_or(repair, |it| *it);
                    }
                    let old = place.and_then(|(fixer, at)| todo::remove(fixer, text, at, finding));
                    let old = old.filter(|old| !repair.edits.iter().any(|it| it.overlaps(old)));
                    repair.edits.extend(old);
                    changes.push(Change {
                        target,
                        mode: Some(mode),
                        repair,
                        also_mends: Vec::new(),
                    });
                    continue;
                }
                Some((_, Err(why))) => self.left_alone.push((target.clone(), why)),
                None => {}
            }
            let wanted =
                options.todo.is_some_and(|level| finding.level >= level) && past(None).is_none();
            let place = place.filter(|_| wanted);
            if let Some(edit) = place.and_then(|(fixer, at)| todo::add(fixer, text, at, finding)) {
                let repair = Repair::new("add a TODO comment", [edit]);
                comments.push(Change { target, mode: None, repair, also_mends: Vec::new() });
            }
        }
        changes.append(&mut comments);
        self.admit(file, changes);
    }

    /// Keeps the changes that go together, and leave a file that parses.
    fn admit(&mut self, file: &File, changes: Vec<Change>) {
        let mut admitted: Vec<(Change, Footprint)> = Vec::new();
        for change in changes {
            let footprint = Footprint::of(Text(&file.text), &change.repair.edits);
            // One edit may mend several findings, as one `fail` does all the handlers of a `try`.
            if let Some((same, _)) = admitted.iter_mut().find(|(it, _)| it.repair == change.repair)
            {
                same.target.tests.extend(change.target.tests);
                same.also_mends.push(change.target.identity);
            } else if admitted.iter().any(|(_, other)| other.clashes_with(&footprint)) {
                self.waiting.push(change.target);
            } else {
                admitted.push((change, footprint));
            }
        }
        let mut changes: Vec<_> = admitted.into_iter().map(|(change, _)| change).collect();
        if !changes.is_empty() && rewrite(file, &changes).is_err() {
            for change in std::mem::take(&mut changes) {
                match rewrite(file, changes.iter().chain([&change])) {
                    Ok(_) => changes.push(change),
                    Err(_) if rewrite(file, [&change]).is_ok() => self.waiting.push(change.target),
                    Err(why) => self.left_alone.push((change.target, why)),
                }
            }
        }
        self.changes.append(&mut changes);
    }
}

/// Whether what raised is a check, in tests whose swallowed failure another edit lets through.
/// That edit mends this finding too.
fn follows_a_failure(run: &Run, finding: &Finding, unmuted: &BTreeSet<u32>) -> bool {
    let may_fail = |step: &Step| {
        matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail | StepKind::Call { .. })
    };
    finding.reason == Reason::AfterException
        && finding.tests.iter().all(|test| unmuted.contains(test))
        && run.model.files[finding.at.file as usize].has_step(finding.at.span, may_fail)
}

impl Target {
    fn of(run: &Run, finding: &Finding, lines: &LineIndex) -> Self {
        let tests = finding.tests.iter().map(|test| run.trace.tests[*test as usize].id.clone());
        Self {
            identity: Identity::of(run, finding),
            file: finding.at.file,
            span: finding.at.span,
            line: lines.line(finding.at.span.start),
            tests: tests.collect(),
        }
    }
}

/// What a repair lays claim to.
struct Footprint {
    edits: Vec<Edit>,
    /// The lines whose indentation it changes, by their starts.
    shifted: BTreeSet<usize>,
    /// The lines whose indentation its own new lines go by.
    relied_on: BTreeSet<usize>,
}

impl Footprint {
    fn of(text: Text, edits: &[Edit]) -> Self {
        let (mut shifted, mut relied_on) = (BTreeSet::new(), BTreeSet::new());
        // An edit that is out of range is refused when the file is rewritten.
        for edit in edits.iter().filter(|edit| text.0.get(edit.range.clone()).is_some()) {
            let line = text.line_start(edit.range.start);
            if edit.new.contains('\n') {
                relied_on.insert(line);
            } else if edit.new.trim().is_empty() && edit.range.end <= line + text.indent(line).len()
            {
                shifted.insert(line);
                relied_on.insert(line);
            }
        }
        Self { edits: edits.to_vec(), shifted, relied_on }
    }

    fn clashes_with(&self, other: &Self) -> bool {
        self.edits.iter().any(|edit| other.edits.iter().any(|it| it.overlaps(edit)))
            || !self.shifted.is_disjoint(&other.relied_on)
            || !other.shifted.is_disjoint(&self.relied_on)
    }
}
