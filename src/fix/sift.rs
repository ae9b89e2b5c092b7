//! Finds the changes of a round that can stay, with few runs of the tests.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Mode;
use super::harm::{Harm, Subject, find_test, is_about, ran_an_older_build, tests_of};
use super::narrowing::entered;
use super::plan::{Change, Identity};
use super::session::Session;
use super::trial::{Damage, Trial};
use super::workspace::Texts;
use crate::display::count;
use crate::run::Run;

#[derive(Default)]
pub struct Sifted<'a> {
    pub kept: Vec<&'a Change>,
    pub rolled_back: Vec<Rejection<'a>>,
    /// The whole suite as it is with the kept changes, if there are any.
    pub run: Option<Run>,
}

pub struct Rejection<'a> {
    pub change: &'a Change,
    pub why: String,
    pub fault: Fault,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The tests did not compile, or could not be collected.
    Unbuilt,
    Harmful,
    Useless,
}

impl Session<'_> {
    /// Tries all the changes at once, and splits any group that does harm until one is to blame.
    pub(super) fn sift<'a>(&mut self, before: &Run, changes: &'a [Change]) -> Result<Sifted<'a>> {
        let mut sifted = Sifted::default();
        let mut groups = vec![changes.iter().collect::<Vec<_>>()];
        let mut harmful: BTreeMap<Vec<usize>, Damage> = BTreeMap::new();
        while let Some(mut group) = groups.pop() {
            if group.is_empty() {
                continue;
            }
            // In the order of the plan, as insertions at one place keep theirs.
            let is_in = |it: &usize| {
                sifted.kept.iter().chain(&group).any(|own| std::ptr::eq(*own, &changes[*it]))
            };
            let positions: Vec<_> = (0..changes.len()).filter(is_in).collect();
            let tried: Vec<_> = positions.iter().map(|it| &changes[*it]).collect();
            let trial = match harmful.get(&positions) {
                Some(damage) => Trial::Harmful(damage.clone()),
                None => self.try_out(before, &tried)?,
            };
            match trial {
                Trial::Harmless(after) => {
                    let useless = self.without_effect(before, &after, &group);
                    if useless.is_empty() {
                        (sifted.kept, sifted.run) = (tried, Some(*after));
                    } else {
                        group.retain(|it| !useless.iter().any(|own| std::ptr::eq(own.change, *it)));
                        sifted.rolled_back.extend(useless);
                        groups.push(group);
                    }
                }
                Trial::Harmful(damage) if group.len() == 1 => {
                    sifted.rolled_back.push(damage.blame(group[0]))
                }
                Trial::Harmful(damage) => {
                    let texts = self.texts_with(before, &tried)?;
                    let suspicion = |change: &&Change| damage.suspicion(before, change, &texts);
                    let highest = group.iter().map(suspicion).max();
                    let (mut suspects, mut others): (Vec<_>, Vec<_>) =
                        group.iter().partition(|it| Some(suspicion(it)) == highest);
                    if others.is_empty() {
                        suspects = group.split_off(group.len() / 2);
                        others = group;
                    }
                    groups.extend([suspects, others]);
                    harmful.insert(positions, damage);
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
    ) -> Vec<Rejection<'a>> {
        let identities = |run: &Run| -> Vec<_> {
            (self.findings_of)(run).iter().map(|finding| Identity::of(run, finding)).collect()
        };
        let (old, new) = (identities(before), identities(after));
        let why = |change: &Change| {
            let times =
                |all: &[Identity]| all.iter().filter(|it| **it == change.target.identity).count();
            if ran_an_older_build(before, after, &change.target.identity.path) {
                None
            } else if change.repair.new_test.is_some() && tests_of(change, before, after).is_empty()
            {
                Some("the runner still does not run the test")
            } else {
                (change.mode == Some(Mode::Wake) && times(&new) >= times(&old))
                    .then_some("the test still passes, and the assertion still does not count")
            }
        };
        changes
            .iter()
            .filter_map(|change| {
                Some(Rejection { change, why: why(change)?.to_owned(), fault: Fault::Useless })
            })
            .collect()
    }
}

impl Damage {
    fn is_unbuilt(&self) -> bool {
        self.harms.iter().any(|harm| matches!(harm, Harm::IsMissing { .. } | Harm::DoesNotCompile))
    }

    /// How plainly the damage points at a change. `texts` are the files as they were tried.
    fn suspicion(&self, before: &Run, change: &Change, texts: &Texts) -> u8 {
        let path = &change.target.identity.path;
        let was_entered = self.harms.iter().any(|harm| match harm {
            Harm::Fails { test, .. } | Harm::IsSkipped { test } => {
                find_test(before, test).is_some_and(|test| entered(before, test, change))
            }
            _ => false,
        });
        let name = path.rsplit('/').next().unwrap_or(path);
        let mut errors = self
            .errors
            .iter()
            .filter(|_| self.is_unbuilt())
            .filter_map(|line| Some(line.split_once(name)?.1))
            .peekable();
        let names_its_file = errors.peek().is_some();
        let names_its_line = errors.any(|position| {
            let number =
                position.trim_start_matches([':', '[']).split(|c: char| !c.is_ascii_digit()).next();
            let line = number
                .and_then(|it| texts[path].lines().nth(it.parse::<usize>().ok()?.checked_sub(1)?));
            let file = &before.model.files[change.target.file as usize];
            let holder = file.functions.iter().find(|it| it.span.contains(change.target.span));
            let old = holder.map(|it| &file.text[it.span.range()]);
            let mut own = change.repair.edits.iter().map(|edit| edit.new.as_str()).chain(old);
            line.is_some_and(|line| own.any(|code| code.contains(line.trim())))
        });
        2 * u8::from(was_entered || names_its_line) + u8::from(names_its_file)
    }

    fn blame<'a>(&self, change: &'a Change) -> Rejection<'a> {
        let others =
            self.harms[1..].iter().filter(|harm| harm.subject() != Subject::Command).count();
        let others =
            if others > 0 { format!(" (and {})", count(others, "other")) } else { String::new() };
        let path = &change.target.identity.path;
        let error = self.errors.iter().find(|line| is_about(line, path)).or(self.errors.first());
        let error = error.map(|line| format!("\n{line}")).unwrap_or_default();
        let why = match &self.harms[0] {
            Harm::Fails { test, message } => {
                let message = message.as_ref().map(|it| format!("\n{it}")).unwrap_or_default();
                format!("it turns {test} red{others}{message}")
            }
            Harm::IsSkipped { test } => format!("{test} is skipped with it{others}"),
            Harm::IsMissing { test } => format!(
                "it breaks compilation or collection, so that {test} no longer runs{others}{error}"
            ),
            Harm::DoesNotCompile => format!("it breaks compilation{error}"),
            Harm::CommandFails(failure) => format!("with it, the test command {failure}{error}"),
        };
        Rejection {
            change,
            why,
            fault: if self.is_unbuilt() { Fault::Unbuilt } else { Fault::Harmful },
        }
    }
}
