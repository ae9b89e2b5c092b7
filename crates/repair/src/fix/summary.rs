//! What `fix` tells the user when it is done.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};
use greenrot_core::trace::Test;
use greenrot_core::verdict::Applicability;
use greenrot_harness::display::{count, one_line, printable};
use greenrot_harness::run::Run;

use super::change::{Change, Target};
use super::plan::Plan;
use super::test_keys::{Key, find_test, red_cases};

const MOST_MESSAGE_LINES: usize = 6;

#[derive(Default)]
pub struct Summary {
    /// The kept changes, each with the tests that it should affect.
    pub(super) kept: Vec<(Change, Vec<Key>)>,
    pub(super) rolled_back: Vec<(Change, String)>,
    /// The final results of the tests in `kept`.
    pub(super) tests: BTreeMap<Key, Test>,
    /// The tests whose outcome says nothing about the edits, as when they fail without them too.
    pub(super) unreliable: BTreeSet<Key>,
    /// The number of edits in the previewed patch.
    pub(super) previewed: usize,
    pub(super) left_alone: Vec<(Target, String)>,
    pub(super) asleep: usize,
    pub(super) without_edit: usize,
    /// The files that could not be edited, each with the reason why.
    pub refused: BTreeMap<String, &'static str>,
    /// Why the last run could not be brought up to date with the edits.
    pub unsaved: Option<anyhow::Error>,
    /// Why a report that the reruns overwrote could not be put back.
    pub unrestored: Option<anyhow::Error>,
}

impl Summary {
    /// Records the findings of tests that now fail, which later plans will no longer include.
    pub(super) fn remember_findings_of_red_tests(&mut self, plan: &Plan, after: &Run) {
        let is_gone = |target: &Target| {
            let mut tests = target.tests.iter().map(|key| find_test(after, key));
            !target.tests.is_empty()
                && tests.all(|test| test.is_some_and(|it| !it.is_green() && red_cases(it) > 0))
        };
        let why = "another edit has woken its test, which has to pass before this can be judged";
        let waiting = plan.waiting.iter().map(|target| (target.clone(), why.to_owned()));
        let all = plan.left_alone.iter().cloned().chain(waiting);
        self.left_alone.extend(all.filter(|(target, _)| is_gone(target)));
    }

    /// Adds the findings that the last plan left unrepaired.
    pub(super) fn conclude(&mut self, plan: Plan, refused: BTreeMap<String, &'static str>) {
        let why = "its edit has to follow another one there; run `greenrot fix` after that";
        let waiting = plan.waiting.into_iter().map(|target| (target, why.to_owned()));
        self.left_alone.extend(plan.left_alone.into_iter().chain(waiting));
        self.left_alone
            .sort_by(|(a, _), (b, _)| (&a.identity.path, a.line).cmp(&(&b.identity.path, b.line)));
        self.left_alone.retain(|(target, _)| !refused.contains_key(&target.identity.path));
        (self.asleep, self.without_edit, self.refused) = (plan.asleep, plan.without_edit, refused);
    }

    pub fn has_red_tests(&self) -> bool {
        self.woken_tests().iter().any(|test| red_cases(test) > 0)
    }

    /// The text holds ANSI colour codes, which the writer may keep or strip.
    pub fn render(&self) -> String {
        let mut out = String::new();
        for (change, _) in &self.kept {
            let label = match change.applicability {
                Some(Applicability::Fix) => "fixed",
                Some(Applicability::Wake) => "woken",
                None => "marked",
            };
            out += &entry(label, AnsiColor::Green, &change.target, &change.repair.summary);
        }
        for (target, why) in &self.left_alone {
            out += &entry("left alone", AnsiColor::Yellow, target, why);
        }
        for (change, why) in &self.rolled_back {
            let text = format!("{}: {why}", change.repair.summary);
            out += &entry("rolled back", AnsiColor::Yellow, &change.target, &text);
        }
        let (red, rest): (Vec<_>, Vec<_>) =
            self.woken_tests().into_iter().partition(|test| red_cases(test) > 0);
        let green: Vec<_> = rest.iter().copied().filter(|test| test.is_green()).collect();
        let mut skipped: Vec<_> = self.tests.values().collect();
        skipped.retain(|test| !test.is_green() && red_cases(test) == 0);
        out += &list("now skipped", AnsiColor::Yellow, &skipped);
        out += &list("now checks, and passes", AnsiColor::Green, &green);
        out += &list("now fails: it hid a bug or a wrong expectation", AnsiColor::Red, &red);
        let mut broken: Vec<_> = self.unreliable.iter().map(|key| &self.tests[key]).collect();
        broken.retain(|test| red_cases(test) > 0);
        out += &list("fails, but no edit is known to be the cause", AnsiColor::Yellow, &broken);
        if !out.is_empty() {
            out.push('\n');
        }
        out + &self.totals(green.len(), red.len())
    }

    fn totals(&self, green: usize, red: usize) -> String {
        let edits = match (self.kept.len(), self.previewed) {
            (0, 0) => "no edits".to_owned(),
            (0, previewed) => format!("{} in the patch, untested", count(previewed, "edit")),
            (kept, _) => {
                let files: BTreeSet<_> =
                    self.kept.iter().map(|(it, _)| &it.target.identity.path).collect();
                format!("{} in {}", count(kept, "edit"), count(files.len(), "file"))
            }
        };
        let parts = [
            (self.rolled_back.len(), format!("{} rolled back", self.rolled_back.len())),
            (self.left_alone.len(), format!("{} left alone", self.left_alone.len())),
            (
                green + red,
                format!("{} woken: {green} passing, {red} failing", count(green + red, "test")),
            ),
            (
                self.without_edit,
                format!("no edit exists for {}", count(self.without_edit, "warning")),
            ),
            (
                self.asleep,
                format!("`greenrot fix --wake` has an edit for {}", count(self.asleep, "finding")),
            ),
        ];
        let parts = parts.into_iter().filter(|(number, _)| *number > 0).map(|(_, part)| part);
        let bold = Style::new().bold();
        format!(
            "{bold}greenrot:{bold:#} {}\n",
            [edits].into_iter().chain(parts).collect::<Vec<_>>().join("; ")
        )
    }

    fn woken_tests(&self) -> Vec<&Test> {
        let changes =
            self.kept.iter().filter(|(it, _)| it.applicability == Some(Applicability::Wake));
        let keys: BTreeSet<_> = changes.flat_map(|(_, tests)| tests).collect();
        let judged = |key: &Key| {
            self.tests
                .get(key)
                .filter(|test| red_cases(test) == 0 || !self.unreliable.contains(key))
        };
        keys.into_iter().filter_map(judged).collect()
    }
}

fn entry(label: &str, color: AnsiColor, target: &Target, text: &str) -> String {
    let (style, kind) = (color.on_default().bold(), target.identity.reason.kind());
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let line = format!("{}:{}: {first}", target.identity.path, target.line);
    format!("{style}{label}[{kind}]{style:#} {}\n{}", one_line(&line), quoted(rest))
}

fn list(title: &str, color: AnsiColor, tests: &[&Test]) -> String {
    let style = color.on_default().bold();
    let mut ids: BTreeMap<_, usize> = BTreeMap::new();
    tests.iter().for_each(|test| *ids.entry(&test.id).or_default() += 1);
    let line = |test: &&Test| {
        let unfinished = "its process ended before it did";
        let message = (red_cases(test) > 0).then(|| test.message.as_deref().unwrap_or(unfinished));
        let is_shared = ids.get(&test.id).is_some_and(|tests| *tests > 1);
        let path = test.path.as_ref().filter(|_| is_shared).map(|path| format!(" in {path}"));
        let name = one_line(&format!("{}{}", test.id, path.unwrap_or_default()));
        format!("  {name}\n{}", quoted(message.unwrap_or_default()))
    };
    match tests {
        [] => String::new(),
        _ => format!("\n{style}{title}{style:#}\n{}", tests.iter().map(line).collect::<String>()),
    }
}

fn quoted(message: &str) -> String {
    let lines = message.lines().filter(|line| !line.trim().is_empty()).take(MOST_MESSAGE_LINES);
    lines.map(|line| format!("      {}\n", printable(line))).collect()
}
