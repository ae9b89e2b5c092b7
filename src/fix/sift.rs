//! Finds the changes of a round that can stay, with few runs of the tests.

use anyhow::Result;

use super::Mode;
use super::harm::{Harm, Subject, find_test, tests_of};
use super::narrowing::entered;
use super::plan::{Change, Identity};
use super::session::Session;
use super::trial::Trial;
use crate::report::count;
use crate::run::Run;

#[derive(Default)]
pub struct Sifted<'a> {
    pub kept: Vec<&'a Change>,
    /// Each with the reason why.
    pub rolled_back: Vec<(&'a Change, String)>,
    /// The whole suite as it is with the kept changes, if there are any.
    pub run: Option<Run>,
}

impl Session<'_> {
    /// Tries all the changes at once, and splits any group that does harm until one is to blame.
    pub(super) fn sift<'a>(&mut self, before: &Run, changes: &'a [Change]) -> Result<Sifted<'a>> {
        let mut sifted = Sifted::default();
        let mut groups = vec![changes.iter().collect::<Vec<_>>()];
        while let Some(mut group) = groups.pop() {
            if group.is_empty() {
                continue;
            }
            // In the order of the plan, as insertions at one place keep theirs.
            let is_in =
                |it: &&Change| sifted.kept.iter().chain(&group).any(|own| std::ptr::eq(*own, *it));
            let tried: Vec<_> = changes.iter().filter(is_in).collect();
            match self.try_out(before, &tried)? {
                Trial::Harmless(after) => {
                    let useless = self.without_effect(before, &after, &group);
                    if useless.is_empty() {
                        (sifted.kept, sifted.run) = (tried, Some(*after));
                    } else {
                        group.retain(|it| !useless.iter().any(|(own, _)| std::ptr::eq(*own, *it)));
                        sifted.rolled_back.extend(useless);
                        groups.push(group);
                    }
                }
                Trial::Harmful(harms) if group.len() == 1 => {
                    sifted.rolled_back.push((group[0], self.explain(&harms)));
                }
                Trial::Harmful(harms) => {
                    let (mut suspects, mut others): (Vec<_>, Vec<_>) =
                        group.iter().partition(|change| self.is_suspect(before, change, &harms));
                    if suspects.is_empty() || others.is_empty() {
                        suspects = group.split_off(group.len() / 2);
                        others = group;
                    }
                    groups.extend([suspects, others]);
                }
            }
        }
        Ok(sifted)
    }

    /// An edit that leaves its finding as it was would be made again by every `fix`.
    fn without_effect<'a>(
        &self,
        before: &Run,
        after: &Run,
        changes: &[&'a Change],
    ) -> Vec<(&'a Change, String)> {
        let identities = |run: &Run| -> Vec<_> {
            (self.findings_of)(run).iter().map(|finding| Identity::of(run, finding)).collect()
        };
        let (old, new) = (identities(before), identities(after));
        let why = |change: &Change| {
            let times =
                |all: &[Identity]| all.iter().filter(|it| **it == change.target.identity).count();
            if change.repair.new_test.is_some() && tests_of(change, before, after).is_empty() {
                Some("the runner still does not run the test")
            } else {
                (change.mode == Some(Mode::Wake) && times(&new) >= times(&old))
                    .then_some("the test still passes, and the assertion still does not count")
            }
        };
        changes.iter().filter_map(|change| Some((*change, why(change)?.to_owned()))).collect()
    }

    fn is_suspect(&self, before: &Run, change: &Change, harms: &[Harm]) -> bool {
        let file_name = change.target.identity.path.rsplit('/').next().unwrap_or_default();
        harms.iter().any(|harm| match harm {
            Harm::Fails { test, .. } | Harm::IsSkipped { test } => {
                find_test(before, test).is_some_and(|test| entered(before, test, change))
            }
            _ => false,
        }) || (harms.iter().any(|harm| matches!(harm, Harm::IsMissing { .. }))
            && self.error_lines().iter().any(|line| line.contains(file_name)))
    }

    fn explain(&self, harms: &[Harm]) -> String {
        let others = harms[1..].iter().filter(|harm| harm.subject() != Subject::Command).count();
        let others =
            if others > 0 { format!(" (and {})", count(others, "other")) } else { String::new() };
        let errors = self.error_lines();
        let error = errors.iter().find(|line| self.names_an_edited_file(line)).or(errors.first());
        let error = error.map(|line| format!("\n{line}")).unwrap_or_default();
        match &harms[0] {
            Harm::Fails { test, message } => {
                let message = message.as_ref().map(|it| format!("\n{it}")).unwrap_or_default();
                format!("it turns {test} red{others}{message}")
            }
            Harm::IsSkipped { test } => format!("{test} is skipped with it{others}"),
            Harm::IsMissing { test } => {
                format!("it breaks compilation or collection: {test} no longer runs{others}{error}")
            }
            Harm::CommandFails(failure) => format!("with it, the test command {failure}{error}"),
        }
    }

    /// A compiler's form, `File.java:12`, as a runner also names files whose tests merely ran.
    fn names_an_edited_file(&self, line: &str) -> bool {
        let paths = self.workspace.original_texts().into_keys();
        paths
            .into_iter()
            .any(|path| line.contains(&format!("{}:", path.rsplit('/').next().unwrap_or(&path))))
    }

    /// The lines of the last harmful run's output that speak of an error.
    fn error_lines(&self) -> Vec<String> {
        let output = String::from_utf8_lossy(&self.output);
        let plain = anstream::adapter::strip_str(&output).to_string();
        let is_rule = |line: &str| line.starts_with(['=', '_', '!']);
        let lines =
            plain.lines().filter(|it| it.to_ascii_lowercase().contains("error") && !is_rule(it));
        lines.map(|line| line.trim().chars().take(300).collect()).collect()
    }
}
