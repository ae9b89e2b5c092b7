//! Which edits one round of fixing makes, and why it leaves the other findings alone.

use std::collections::{BTreeMap, BTreeSet};

use greenrot_core::model::{File, Step, StepKind};
use greenrot_core::verdict::{Applicability, Finding, Level, Reason};
use greenrot_harness::run::Run;
use rustc_hash::FxHashMap;

use super::applicability::can_be_woken;
use super::change::{Change, Identity, Target, targets};
use super::claims::Claims;
use super::offers::{Advice, advise};
use super::rewrite::rewrite;
use super::todo;
use crate::edit::Edit;
use crate::index::FileIndex;
use crate::refusal::NO_EDIT;
use crate::repair::Repair;
use crate::syntax::Languages;
use crate::text::Text;

#[derive(Debug, Default, Clone, Copy)]
pub struct Options {
    pub wake: bool,
    /// The lowest level at which an unrepaired finding gets a TODO comment.
    pub todo: Option<Level>,
    pub whole_suite: bool,
}

#[derive(Debug, Default)]
pub struct Plan {
    /// The changes in the order of the findings. In each file, the TODO comments come last.
    pub changes: Vec<Change>,
    /// The findings that get no edit, each with the reason.
    pub left_alone: Vec<(Target, String)>,
    /// The findings whose edit has to wait for another edit, usually at the same place.
    pub waiting: Vec<Target>,
    /// How many more findings `--wake` would edit, if it was not given.
    pub asleep: usize,
    /// How many other warnings are of a kind that has no edit.
    pub without_edit: usize,
}

/// The changes that were rolled back, and are not tried again.
pub type GivenUp = BTreeSet<(Identity, Option<Applicability>)>;

impl Plan {
    pub fn new(
        languages: Languages,
        run: &Run,
        findings: &[Finding],
        options: Options,
        given_up: &GivenUp,
    ) -> Self {
        let mut plan = Self::default();
        let advice = advise(languages, run, findings, options.todo.is_some());
        let all: Vec<_> = findings.iter().zip(targets(run, findings)).zip(advice).collect();
        let let_through = all.iter().filter(|((finding, target), advice)| {
            finding.reason == Reason::Caught
                && matches!(advice.proposal, Some((Applicability::Wake, Ok(_))))
                && !given_up.contains(&(target.identity.clone(), Some(Applicability::Wake)))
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
            plan.add_file(languages, file, own, options, given_up);
        }
        plan
    }

    fn add_file(
        &mut self,
        languages: Languages,
        file: &File,
        findings: Vec<(&Finding, Target, Advice)>,
        options: Options,
        given_up: &GivenUp,
    ) {
        let text = Text(&file.text);
        let mut changes: Vec<Change> = Vec::new();
        let mut comments: Vec<Change> = Vec::new();
        for (finding, target, advice) in findings {
            let has_failed =
                |applicability| given_up.contains(&(target.identity.clone(), applicability));
            let place = languages.of(file).ok().zip(advice.comment_place);
            match advice.proposal {
                Some((Applicability::Wake, proposal)) if !options.wake => {
                    self.asleep += usize::from(proposal.is_ok())
                }
                Some((applicability, _)) if has_failed(Some(applicability)) => {}
                Some((applicability, Ok(repair))) => {
                    let old =
                        place.and_then(|(syntax, at)| todo::remove(syntax, text, at, finding));
                    let (applicability, repair) =
                        (Some(applicability), with_removal(repair, old.as_ref()));
                    changes.push(Change { target, applicability, repair, also_fixes: Vec::new() });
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
            // A finding about unwatched code may have an empty span, with no line to comment on.
            let wanted = options.todo.is_some_and(|level| finding.level >= level)
                && !finding.at.span.range().is_empty()
                && !has_failed(None);
            let place = place.filter(|_| wanted);
            if let Some(edit) = place.and_then(|(syntax, at)| todo::add(syntax, text, at, finding))
            {
                let repair = Repair::new("add a TODO comment", [edit]);
                comments.push(Change {
                    target,
                    applicability: None,
                    repair,
                    also_fixes: Vec::new(),
                });
            }
        }
        changes.append(&mut comments);
        self.admit(languages, file, changes);
    }

    /// Keeps the changes that do not conflict with each other, and after which the file parses.
    fn admit(&mut self, languages: Languages, file: &File, changes: Vec<Change>) {
        let (mut admitted, mut claims) = (Vec::<Change>::new(), Claims::default());
        let mut positions: FxHashMap<Vec<Edit>, usize> = FxHashMap::default();
        for change in changes {
            // One edit may repair several findings: one `fail` covers all handlers of a `try`.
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
            match rewrite(languages, file, kept.iter().chain(&group)) {
                Ok(_) => kept.append(&mut group),
                Err(_) if group.len() > 1 => {
                    groups.extend([group.split_off(group.len() / 2), group])
                }
                Err(_) if rewrite(languages, file, &group).is_ok() => {
                    self.waiting.push(group.remove(0).target)
                }
                Err(why) => self.left_alone.push((group.remove(0).target, why)),
            }
        }
        self.changes.append(&mut kept);
    }
}

/// Makes a repair and each of its fallbacks also delete the finding's TODO comment.
fn with_removal(mut repair: Repair, removal: Option<&Edit>) -> Repair {
    let own = removal.filter(|removal| !repair.edits.iter().any(|it| it.overlaps(removal)));
    repair.edits.extend(own.cloned());
    repair.fallback = repair.fallback.map(|it| Box::new(with_removal(*it, removal)));
    repair
}

/// Explains why `--wake` has no edit for a finding that the user may expect it to edit.
fn why_not_woken(finding: &Finding) -> Option<&'static str> {
    if can_be_woken(finding) {
        Some("the run does not show that it is a mistake, so an edit could turn a sound test red")
    } else if finding.certain {
        Some("no edit can repair it; `greenrot report` says what to do")
    } else {
        (finding.level == Level::Error).then_some(NO_EDIT)
    }
}

/// Whether the line that raised is a check whose swallowed failure another edit lets through. That
/// edit repairs this finding too.
fn follows_a_failure(index: &FileIndex, finding: &Finding, unmuted: &BTreeSet<u32>) -> bool {
    let may_fail = |step: &Step| {
        matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail | StepKind::Call { .. })
    };
    finding.reason == Reason::AfterException
        && finding.tests.iter().all(|test| unmuted.contains(test))
        && index.has_step(finding.at.span, may_fail)
}
