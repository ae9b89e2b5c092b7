//! Random tests, mutation and crossover.

use super::factory::{Call, Cursor, Factory};
use super::random::pick;
use crate::api::{Kind, MemberId, Role};
use crate::case::{TestCase, Value};

pub const LONGEST_TEST: usize = 40;
const MOST_ELEMENTS: usize = 32;

impl Factory<'_> {
    pub fn random_test(&mut self) -> TestCase {
        if !self.examples.is_empty() && self.chance(0.3) {
            let mut test = self.examples[self.rng.usize(..self.examples.len())].clone();
            self.mutate(&mut test);
            return test;
        }
        let mut test = TestCase::default();
        self.look_at(&test);
        let most = [2, 5, 12][self.rng.usize(..3)];
        for _ in 0..self.rng.usize(1..=most) {
            let at = test.len();
            self.insert_call(&mut Cursor { test: &mut test, at });
        }
        test.statements.truncate(LONGEST_TEST);
        test
    }

    pub fn crossover(&mut self, first: &TestCase, second: &TestCase) -> TestCase {
        let share = self.rng.f64();
        let cut = |test: &TestCase| (share * test.len() as f64).ceil() as usize;
        let mut child = first.crossed(self.api, cut(first), second, cut(second));
        child.statements.truncate(LONGEST_TEST);
        child
    }

    /// Applies one random edit to the test, and sometimes several.
    pub fn mutate(&mut self, test: &mut TestCase) {
        self.look_at(test);
        loop {
            match if test.len() == 0 { 9 } else { self.rng.u8(..10) } {
                0 => test.remove(self.api, self.rng.usize(..test.len())),
                1 => self.replace_call(test),
                2..7 if self.change_input(test) => {}
                _ => {
                    let at =
                        if self.rng.bool() { test.len() } else { self.rng.usize(..=test.len()) };
                    self.insert_call(&mut Cursor { test, at });
                }
            }
            test.statements.truncate(LONGEST_TEST);
            if self.chance(0.65) {
                return;
            }
        }
    }

    /// Copies the test, and changes one input or appends one call. The call is on the last result
    /// if `uses_result`, and otherwise on the last receiver.
    pub fn variant(&mut self, test: &TestCase, uses_result: bool) -> TestCase {
        let (mut test, at) = (test.clone(), test.len());
        self.look_at(&test);
        let last = &test.statements[at - 1];
        let called =
            last.variables().next().filter(|_| !uses_result && last.is_receiver(self.api, 0));
        let variable = called.unwrap_or(at - 1);
        match self.method_on(&test, variable).filter(|_| uses_result || self.rng.bool()) {
            Some(method) => {
                let call = Call { receiver: Some(variable), ..Call::of(method) };
                let mut arguments = vec![None; self.api.members[method].parameters.len()];
                if !arguments.is_empty() && self.chance(0.25) {
                    arguments[self.rng.usize(..self.api.members[method].parameters.len())] =
                        Some(Value::Null);
                }
                self.call(
                    &mut Cursor { test: &mut test, at },
                    Call { arguments: &arguments, ..call },
                    0,
                );
            }
            None => _ = self.change_input(&mut test),
        }
        test
    }

    fn insert_call(&mut self, cursor: &mut Cursor) {
        for _ in 0..4 {
            let variable = self.rng.usize(..cursor.at.max(1));
            let is_follow_up = cursor.at > 0 && self.chance(0.4);
            if is_follow_up && self.stub_mock(cursor, variable) {
                return;
            }
            let made = if is_follow_up {
                self.method_on(cursor.test, variable).and_then(|method| {
                    self.call(cursor, Call { receiver: Some(variable), ..Call::of(method) }, 0)
                })
            } else {
                let is_aimed = self.rng.bool() && !self.promising.is_empty();
                let share = if self.api.is_internal { 0.3 } else { 0.04 };
                let members = match !self.entries.is_empty() && self.chance(share) {
                    true => &self.entries,
                    false if is_aimed => &self.promising,
                    false => &self.targets,
                };
                let member = pick(&mut self.rng, members).copied();
                member.and_then(|member| self.call(cursor, Call::of(member), 0))
            };
            if made.is_some() {
                return;
            }
        }
    }

    fn method_on(&mut self, test: &TestCase, variable: usize) -> Option<MemberId> {
        let statement = &test.statements[variable];
        let class = &self.api.classes[statement.result.as_ref()?.class()?];
        // A reader or a list that we made from the JDK holds none of the code under test.
        let is_ours = statement.member().is_none_or(|id| self.api.members[id].role == Role::Maker);
        pick(&mut self.rng, &class.methods).copied().filter(|_| class.is_users || !is_ours)
    }

    /// Replaces a call with a call of another method on the same object.
    fn replace_call(&mut self, test: &mut TestCase) {
        let at = self.rng.usize(..test.len());
        let statement = &test.statements[at];
        if statement.member().is_some_and(|id| self.api.members[id].kind == Kind::Instance)
            && let Some(receiver) = statement.inputs[0].value.variable()
            && let Some(method) = self.method_on(test, receiver)
            && let Some(new) = self.call(
                &mut Cursor { test, at },
                Call { receiver: Some(receiver), ..Call::of(method) },
                0,
            )
        {
            test.remove(self.api, new + 1);
        }
    }

    /// Mutates one input. Returns false if the test has nothing to change.
    fn change_input(&mut self, test: &mut TestCase) -> bool {
        let mut places = Vec::new();
        for (at, statement) in test.statements.iter().enumerate() {
            places.extend(statement.element_width().map(|_| [(at, None); 3]).into_iter().flatten());
            for (index, input) in statement.inputs.iter().enumerate() {
                let weight = match input.value {
                    Value::Text(_) => 6,
                    Value::Number(..) => 3,
                    _ => usize::from(!statement.is_receiver(self.api, index) || self.chance(0.1)),
                };
                places.extend(std::iter::repeat_n((at, Some(index)), weight));
            }
        }
        match self.rng.choice(places) {
            Some((at, Some(index))) => self.change_value(&mut Cursor { test, at }, index),
            Some((at, None)) => self.resize(&mut Cursor { test, at }),
            None => return false,
        }
        true
    }

    fn change_value(&mut self, cursor: &mut Cursor, index: usize) {
        let statement = &cursor.test.statements[cursor.at];
        let is_receiver = statement.is_receiver(self.api, index);
        let input = statement.inputs[index].clone();
        let is_nudge = self.chance(0.9);
        let value = match &input.value {
            Value::Text(text) if is_nudge => {
                Value::Text(self.literals.nudged_text(&mut self.rng, text))
            }
            Value::Number(kind, bits) if is_nudge => {
                self.literals.nudged_number(&mut self.rng, *kind, *bits)
            }
            old if is_receiver => {
                self.object(cursor, &input.wanted, 1).map_or(old.clone(), Value::Variable)
            }
            _ => self.value(cursor, &input.wanted, 1),
        };
        cursor.test.statements[cursor.at].inputs[index].value = value;
    }

    fn resize(&mut self, cursor: &mut Cursor) {
        let statement = &cursor.test.statements[cursor.at];
        let (Some(width), Some(ty)) = (statement.element_width(), statement.result.clone()) else {
            return;
        };
        let count = statement.inputs.len() / width;
        if count >= MOST_ELEMENTS || count > 0 && self.chance(0.4) {
            let first = self.rng.usize(..count) * width;
            cursor.test.statements[cursor.at].inputs.drain(first..first + width);
        } else {
            let (first, element) = (self.rng.usize(..=count) * width, self.element(cursor, &ty, 1));
            cursor.test.statements[cursor.at].inputs.splice(first..first, element);
        }
    }
}
