//! Which edits one round of fixing makes, and why it leaves the other findings alone.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::claims::Claims;
use super::harm::{Key, key};
use super::mode::can_be_woken;
use super::offers::{Advice, advise, fixer_of};
use super::rewrite::rewrite;
use super::{Mode, todo};
use crate::mend::{Edit, FileIndex, Repair, Text};
use crate::model::{File, LineIndex, Point, Role, Span, Step, StepKind};
use crate::run::Run;
use crate::verdict::{Blocker, Finding, Level, Reason, What};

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
    code: String,
}

#[derive(Debug, Clone)]
pub struct Target {
    pub identity: Identity,
    pub file: u32,
    pub line: u32,
    pub tests: Vec<Key>,
    /// The outermost function around the cause, or else the cause.
    pub scope: Span,
    /// The entry of that function.
    pub entry: Option<Point>,
    pub is_in_shared_fixture: bool,
    /// The code whose checks do not count.
    pub dormant: Vec<Span>,
    /// Some of those checks are in helpers, outside `scope`.
    pub calls_helpers: bool,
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
    /// How many other warnings are of a kind that has no edit.
    pub without_edit: usize,
}

/// The changes that were rolled back.
pub type GivenUp = BTreeSet<(Identity, Option<Mode>)>;

impl Identity {
    pub fn of(file: &File, index: &FileIndex, finding: &Finding) -> Self {
        let holder = index.outermost_function(finding.at.span);
        let spans = [finding.at.span].into_iter().chain(finding.sites.iter().map(|it| it.span));
        let words: Vec<_> = spans.flat_map(|it| file.text[it.range()].split_whitespace()).collect();
        Self {
            path: file.path.clone(),
            reason: finding.reason,
            function: holder.map(|it| it.name.clone()).unwrap_or_default(),
            code: words.join(" "),
        }
    }
}

/// Each finding as a target, in their order.
pub fn targets(run: &Run, findings: &[Finding]) -> Vec<Target> {
    let mut files = BTreeMap::new();
    let target = |finding: &Finding| {
        let file = &run.model.files[finding.at.file as usize];
        let indexed = || (FileIndex::of(file), LineIndex::new(&file.text));
        let (index, lines) = files.entry(finding.at.file).or_insert_with(indexed);
        Target::of(run, finding, index, lines)
    };
    findings.iter().map(target).collect()
}

impl Plan {
    pub fn new(run: &Run, findings: &[Finding], options: Options, given_up: &GivenUp) -> Self {
        let mut plan = Self::default();
        let advice = advise(run, findings, options.todo.is_some());
        let all: Vec<_> = findings.iter().zip(targets(run, findings)).zip(advice).collect();
        let let_through = all.iter().filter(|((finding, target), advice)| {
            finding.reason == Reason::Caught
                && matches!(advice.mend, Some((Mode::Wake, Ok(_))))
                && !given_up.contains(&(target.identity.clone(), Some(Mode::Wake)))
        });
        let unmuted: BTreeSet<u32> = let_through.flat_map(|it| it.0.0.tests.clone()).collect();
        let mut by_path: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ((finding, target), advice) in all {
            let path = &run.model.files[finding.at.file as usize].path;
            by_path.entry((path, finding.at.file)).or_default().push((finding, target, advice));
        }
        for ((_, file), mut own) in by_path {
            let file = &run.model.files[file as usize];
            if options.wake && !unmuted.is_empty() {
                let index = FileIndex::of(file);
                let waiting = own.extract_if(.., |it| follows_a_failure(&index, it.0, &unmuted));
                plan.waiting.extend(waiting.map(|(_, target, _)| target));
            }
            plan.add_file(file, own, options, given_up);
        }
        plan
    }

    fn add_file(
        &mut self,
        file: &File,
        findings: Vec<(&Finding, Target, Advice)>,
        options: Options,
        given_up: &GivenUp,
    ) {
        let text = Text(&file.text);
        let mut changes: Vec<Change> = Vec::new();
        let mut comments: Vec<Change> = Vec::new();
        for (finding, target, advice) in findings {
            let has_failed = |mode| given_up.contains(&(target.identity.clone(), mode));
            let place = fixer_of(file).ok().zip(advice.comment_place);
            match advice.mend {
                Some((Mode::Wake, mend)) if !options.wake => {
                    self.asleep += usize::from(mend.is_ok())
                }
                Some((mode, _)) if has_failed(Some(mode)) => {}
                Some((mode, Ok(repair))) => {
                    let old = place.and_then(|(fixer, at)| todo::remove(fixer, text, at, finding));
                    let (mode, repair) = (Some(mode), with_removal(repair, old.as_ref()));
                    changes.push(Change { target, mode, repair, also_mends: Vec::new() });
                    continue;
                }
                Some((_, Err(why))) => self.left_alone.push((target.clone(), why)),
                None if options.wake && finding.level > Level::Note => match why_not_woken(finding)
                {
                    Some(why) => self.left_alone.push((target.clone(), why.to_owned())),
                    None => self.without_edit += 1,
                },
                None => {}
            }
            // A finding about what no probe saw may have no code to stand above.
            let wanted = options.todo.is_some_and(|level| finding.level >= level)
                && !finding.at.span.range().is_empty()
                && !has_failed(None);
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
        let (mut admitted, mut claims) = (Vec::<Change>::new(), Claims::default());
        let mut positions: FxHashMap<Vec<Edit>, usize> = FxHashMap::default();
        for change in changes {
            // One edit may mend several findings, as one `fail` does all the handlers of a `try`.
            if let Some(&same) = positions.get(&change.repair.edits) {
                admitted[same].absorb(change.target);
            } else if claims.take(Text(&file.text), &change.repair) {
                positions.insert(change.repair.edits.clone(), admitted.len());
                admitted.push(change);
            } else {
                self.waiting.push(change.target);
            }
        }
        let (mut kept, mut groups) = (Vec::new(), vec![admitted]);
        while let Some(mut group) = groups.pop().filter(|group| !group.is_empty()) {
            match rewrite(file, kept.iter().chain(&group)) {
                Ok(_) => kept.append(&mut group),
                Err(_) if group.len() > 1 => {
                    groups.extend([group.split_off(group.len() / 2), group])
                }
                Err(_) if rewrite(file, &group).is_ok() => {
                    self.waiting.push(group.remove(0).target)
                }
                Err(why) => self.left_alone.push((group.remove(0).target, why)),
            }
        }
        self.changes.append(&mut kept);
    }
}

impl Change {
    fn absorb(&mut self, other: Target) {
        self.target.tests.extend(other.tests);
        self.target.dormant.extend(other.dormant);
        self.target.calls_helpers |= other.calls_helpers;
        self.also_mends.push(other.identity);
    }
}

/// Has each form of a repair take its finding's TODO comment away.
fn with_removal(mut repair: Repair, removal: Option<&Edit>) -> Repair {
    let own = removal.filter(|removal| !repair.edits.iter().any(|it| it.overlaps(removal)));
    repair.edits.extend(own.cloned());
    repair.fallback = repair.fallback.map(|it| Box::new(with_removal(*it, removal)));
    repair
}

/// For a finding with no mode, which the user may have expected `--wake` to edit.
fn why_not_woken(finding: &Finding) -> Option<&'static str> {
    if can_be_woken(finding) {
        Some("the run does not show that it is a mistake, so an edit could turn a sound test red")
    } else if finding.certain {
        Some("no edit can mend it; `greenrot report` says what to do")
    } else {
        (finding.level == Level::Error).then_some(crate::mend::obstacle::NO_EDIT)
    }
}

/// Whether what raised is a check, in tests whose swallowed failure another edit lets through.
/// That edit mends this finding too.
fn follows_a_failure(index: &FileIndex, finding: &Finding, unmuted: &BTreeSet<u32>) -> bool {
    let may_fail = |step: &Step| {
        matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail | StepKind::Call { .. })
    };
    finding.reason == Reason::AfterException
        && finding.tests.iter().all(|test| unmuted.contains(test))
        && index.has_step(finding.at.span, may_fail)
}

impl Target {
    fn of(run: &Run, finding: &Finding, index: &FileIndex, lines: &LineIndex) -> Self {
        let (file, cause) = (&run.model.files[finding.at.file as usize], finding.at.span);
        let holder = index.outermost_function(cause);
        let scope = holder.map_or(cause, |it| it.span);
        // A `fail` is no site, and is woken all the same with the code around it.
        let around = match finding.blocker {
            Some(Blocker::Jump) => Some(Span { start: cause.end, end: scope.end }),
            Some(Blocker::Function) => {
                finding.sites.first().map(|site| run.model.function(site.function).span)
            }
            _ => None,
        };
        Self {
            identity: Identity::of(file, index, finding),
            file: finding.at.file,
            line: lines.line(cause.start),
            tests: finding.tests.iter().map(|it| key(&run.trace.tests[*it as usize])).collect(),
            scope,
            entry: holder.and_then(|it| it.body.entry),
            is_in_shared_fixture: holder.is_some_and(|it| it.role == Role::SharedFixture),
            dormant: finding.sites.iter().map(|site| site.span).chain(around).collect(),
            calls_helpers: finding.sites.iter().any(|site| site.what == What::HelperCall),
        }
    }
}
