//! Says in one line why a test is there.

use std::collections::BTreeSet;

use crate::api::Api;
use crate::class_names::simple_name;
use crate::existing::{Standing, Survey};
use crate::mutants::{Mutant, MutantId, Operator};
use crate::oracle::CheckedTest;

const LONGEST_QUOTE: usize = 100;

pub struct Reasons<'a> {
    pub api: &'a Api,
    pub mutants: &'a [Mutant],
    pub survey: Option<&'a Survey>,
    /// The lines of the class's source file, if it was found.
    pub source: Vec<&'a str>,
    /// The comments so far, which another test repeats only if it has nothing else to say.
    pub given: BTreeSet<Vec<String>>,
}

/// The name that the source gives a routine. A lambda goes by the method around it.
pub fn method_name(api: &Api, routine: usize) -> &str {
    let name = &api.routines[routine].name;
    name.strip_prefix("lambda$").and_then(|it| it.split('$').next()).unwrap_or(name)
}

impl Reasons<'_> {
    fn standing(&self, id: MutantId) -> Option<Standing> {
        // Tests that did not run may reach what the others did not.
        self.survey.filter(|it| it.is_complete()).map(|it| it.standings[id])
    }

    /// Whether tests notice no constant result of the routine, as `greenrot mutate` requires.
    fn is_pseudo_tested(&self, routine: usize) -> bool {
        let is_extreme = |it: &Mutant| {
            it.routine == routine && matches!(it.operator, Operator::Body | Operator::Result)
        };
        let mut extreme = (0..self.mutants.len()).filter(|id| is_extreme(&self.mutants[*id]));
        extreme
            .all(|id| matches!(self.standing(id), Some(Standing::Unnoticed | Standing::Unreached)))
    }

    /// `kills` are the mutants that the test is kept for.
    pub fn of(&mut self, kills: &[MutantId], case: &CheckedTest) -> Vec<String> {
        let focus = &case.candidate.test.statements[case.focus];
        let throws = case.candidate.outcome.thrown().is_some();
        let rank = |id: &&MutantId| {
            let Mutant { routine, operator, line, subject, .. } = &self.mutants[**id];
            let is_whole_gap = *operator == Operator::Body && self.standing(**id).is_some();
            let is_untested = self.standing(**id) == Some(Standing::Unreached);
            let is_own = focus.calls(self.api, |it| it.name == method_name(self.api, *routine));
            let is_verified =
                case.notes.iter().any(|it| it.called().is_some_and(|it| it.method == *subject));
            let is_new = !self.given.contains(&self.lines(**id, throws));
            let merits =
                [operator.is_major(), is_own, is_new, is_whole_gap, is_untested, is_verified];
            (merits, std::cmp::Reverse(*operator), *line)
        };
        let lines =
            kills.iter().max_by_key(rank).map(|id| self.lines(*id, throws)).unwrap_or_default();
        self.given.insert(lines.clone());
        lines
    }

    fn lines(&self, id: MutantId, throws: bool) -> Vec<String> {
        let mutant = &self.mutants[id];
        let routine = match method_name(self.api, mutant.routine) {
            "<init>" | "new" => {
                format!("new {}()", simple_name(&self.api.routines[mutant.routine].owner))
            }
            name => format!("{name}()"),
        };
        let fault = match mutant.operator {
            Operator::Body if throws => "no longer throws".to_owned(),
            Operator::Body if !self.api.routines[mutant.routine].descriptor.ends_with(")V") => {
                "returns a default value".to_owned()
            }
            _ => fault(mutant),
        };
        let claim = match (self.standing(id), mutant.operator) {
            (Some(Standing::Unreached), Operator::Body) => {
                format!("Covers {routine}, which was untested")
            }
            (Some(Standing::Unnoticed), Operator::Body)
                if self.is_pseudo_tested(mutant.routine) =>
            {
                format!(
                    "Checks {routine}, which was pseudo-tested: tests ran it, but passed without it"
                )
            }
            (Some(Standing::Unreached), Operator::Branch | Operator::Case | Operator::Handler) => {
                format!("Covers a branch of {routine} that was untested")
            }
            (Some(_), _) => format!("Fails if {routine} {fault}, which went unnoticed"),
            (None, _) => format!("Fails if {routine} {fault}"),
        };
        let claim = escaped(&claim);
        match self.source.get(mutant.line.wrapping_sub(1)).and_then(|line| quote(line)) {
            _ if mutant.operator == Operator::Body || mutant.line == 0 => vec![format!("{claim}.")],
            Some(code) if claim.len() + code.len() < 88 => vec![format!("{claim}: {code}")],
            Some(code) => vec![format!("{claim}:"), code.to_owned()],
            None => vec![format!("{claim} (line {}).", mutant.line)],
        }
    }
}

fn fault(mutant: &Mutant) -> String {
    let subject = &mutant.subject;
    match mutant.operator {
        Operator::Handler => format!("does not catch {}", simple_name(subject)),
        Operator::Case => "loses a case of its switch".to_owned(),
        Operator::Branch => "ignores a condition".to_owned(),
        Operator::Negation => "negates a condition".to_owned(),
        Operator::Boundary => "is off by one".to_owned(),
        Operator::Call | Operator::Bypass => format!("does not call {subject}()"),
        Operator::Arithmetic => "miscalculates".to_owned(),
        Operator::Body => "does nothing".to_owned(),
        Operator::Result => "returns something else".to_owned(),
        Operator::Assignment => format!("does not set {subject}"),
        Operator::Constant => "uses another constant".to_owned(),
        Operator::Overflow => "overflows".to_owned(),
    }
}

/// Keeps the file in ASCII, whatever the names in it.
fn escaped(text: &str) -> String {
    text.chars().map(|it| if it.is_ascii_graphic() || it == ' ' { it } else { '?' }).collect()
}

/// A line of source that is short, and that stays plain text in a comment: javac expands `\u`.
fn quote(line: &str) -> Option<&str> {
    let code = line.trim().trim_start_matches('}').trim_end_matches('{').trim();
    let is_plain = escaped(code) == code && !code.contains("\\u");
    Some(code).filter(|_| is_plain && (3..=LONGEST_QUOTE).contains(&code.len()))
}

#[cfg(test)]
mod tests {
    use super::quote;

    #[test]
    fn only_lines_that_stay_text_are_quoted() {
        assert_eq!(quote("\t} else if (a < b) { "), Some("else if (a < b)"));
        for line in [r"if (c == '\u000a') {", "if (c == 'é')", "a\rb = 1;", "}", &"x".repeat(101)]
        {
            assert_eq!(quote(line), None, "{line}");
        }
    }
}
