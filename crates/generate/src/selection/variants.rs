//! The plainer forms of a test that are worth trying.

use std::collections::BTreeSet;
use std::iter::successors;

use super::cost::{role, shape_cost, usual_constant, usual_number};
use crate::api::{Api, Kind, Member};
use crate::case::{Operation, TestCase, Value};
use crate::inputs::{Cursor, Factory, integer, real};
use crate::suite::minimize::shorter_texts;
use crate::types::{ARRAY_LIST, LINKED_LIST, OBJECT, Primitive, Type};

/// How many new values to try in place of an object, and twice as many in place of a null.
const REPLACEMENTS: usize = 4;
/// How often to try a few setters on each object, which may remove a blemish.
const FILLINGS: usize = 60;

struct Variants<'a> {
    original: &'a TestCase,
    all: Vec<TestCase>,
}

/// Forms of the test that may cost less than `limit`, the cheapest last.
pub fn cheaper(factory: &mut Factory, test: &TestCase, limit: usize) -> Vec<TestCase> {
    let (api, mut variants) = (factory.api, Variants { original: test, all: Vec::new() });
    // What the test costs beyond its shape comes from an exception or an unset field.
    let is_blemished = limit > shape_cost(api, test);
    for (at, statement) in test.statements.iter().enumerate() {
        variants.of_statement(factory, at);
        for _ in 0..if is_blemished { FILLINGS } else { 0 } {
            variants.add(|test| factory.fill_in(&mut Cursor { test, at: at + 1 }, at, 1));
        }
        (0..statement.inputs.len()).for_each(|index| variants.of_input(factory, at, index));
    }

    let mut priced: Vec<_> =
        variants.all.into_iter().map(|it| (shape_cost(api, &it), it)).collect();
    priced.retain(|(cost, test)| {
        *cost < limit && test.len() > 0 && test != variants.original && test.is_well_formed(api)
    });
    priced.sort_by_key(|it| std::cmp::Reverse(it.0));
    priced.into_iter().map(|it| it.1).collect()
}

impl Variants<'_> {
    fn add(&mut self, change: impl FnOnce(&mut TestCase)) {
        let mut test = self.original.clone();
        change(&mut test);
        self.all.push(test);
    }

    fn of_statement(&mut self, factory: &mut Factory, at: usize) {
        let (api, statement) = (factory.api, &self.original.statements[at]);
        self.add(|test| test.remove(api, at));
        self.add(|test| {
            test.remove(api, at);
            remove_idle(api, test);
        });
        let receivers = successors(Some(at), |it| self.original.fluent_receiver(api, *it));
        let receivers: Vec<_> = receivers.skip(1).map(Value::Variable).collect();
        self.add(|test| {
            receivers.iter().for_each(|it| test.replace(at + 1, it, &Value::Variable(at)))
        });
        match (statement.member().map(|id| &api.members[id]), &statement.result) {
            (Some(member), _) if member.answer().is_some() && at + 2 < self.original.len() => self
                .add(|test| {
                    test.insert(test.len() - 1, statement.clone());
                    test.remove_unused(at..at + 1);
                }),
            (Some(member), _) if member.kind == Kind::Constant => {
                let usual =
                    usual_constant(api, member).map_or(statement.operation, Operation::Member);
                self.add(|test| test.statements[at].operation = usual)
            }
            (Some(member), _) if member.is_constructor() => {
                self.add(|test| factory.inject(&mut Cursor { test, at: at + 1 }, at, member, 1))
            }
            (None, Some(Type::Class(LINKED_LIST, items))) => self.add(|test| {
                test.statements[at].result = Some(Type::Class(ARRAY_LIST, items.clone()))
            }),
            _ => {}
        }
    }

    fn of_input(&mut self, factory: &mut Factory, at: usize, index: usize) {
        let (api, statement) = (factory.api, &self.original.statements[at]);
        let input = &statement.inputs[index];
        let usual = usual_number(self.original, at, index);
        for value in plainer_values(&input.value, role(api, statement, index), usual) {
            self.add(|test| test.statements[at].inputs[index].value = value.clone());
            // Two literals may only have to be equal.
            self.add(|test| test.replace(0, &input.value, &value));
        }
        if let Some(width) = statement.element_width().filter(|width| index.is_multiple_of(*width))
        {
            self.add(|test| _ = test.statements[at].inputs.drain(index..index + width));
        }
        let replacements = match input.value {
            Value::Null => 2 * REPLACEMENTS,
            Value::Variable(_) => REPLACEMENTS,
            _ => 1,
        };
        for turn in 0..replacements {
            self.add(|test| {
                let mut cursor = Cursor { test, at };
                let value = match turn {
                    0 if input.wanted.class() == Some(OBJECT) => Value::Text("abc".to_owned()),
                    2 if input.value != Value::Null && !statement.is_receiver(api, index) => {
                        Value::Null
                    }
                    _ if turn % 2 == 1
                        && let Some(made) = factory.new_object(&mut cursor, &input.wanted, 4) =>
                    {
                        Value::Variable(made)
                    }
                    _ => factory.value(&mut cursor, &input.wanted, 4),
                };
                cursor.test.statements[cursor.at].inputs[index].value = value;
                if let Some(old) = input.value.variable().filter(|old| !test.is_used(*old)) {
                    test.remove_unused(old..old + 1);
                }
                remove_idle(api, test);
            });
        }
    }
}

/// Removes the objects that are made and never used.
fn remove_idle(api: &Api, test: &mut TestCase) {
    for at in (0..test.len().saturating_sub(1)).rev() {
        let statement = &test.statements[at];
        let is_used = test.is_used(at);
        let acts = statement.calls(api, |it| it.has_receiver() || it.result.is_none());
        if !is_used && !acts {
            test.remove_unused(at..at + 1);
        }
    }
}

fn plainer_values(value: &Value, role: Option<&str>, usual: i64) -> Vec<Value> {
    match value {
        Value::Number(Primitive::Char, _) => vec![integer(Primitive::Char, 'a' as i64)],
        Value::Number(kind, bits) if kind.is_real() => {
            let old = f64::from_bits(*bits as u64);
            [2.5, 1.0, -2.5, old.round(), (old * 10.0).round() / 10.0]
                .map(|it| real(*kind, it))
                .into()
        }
        Value::Number(kind, old) if *kind != Primitive::Boolean => {
            [usual, 1, 2, 10, -1, old % 10, old / 10, old / 1000]
                .map(|it| integer(*kind, it))
                .into()
        }
        Value::Text(text) => {
            // A parameter's name says what the value is for, unless it is as vague as `s`.
            let named = role.filter(|it| it.len() > 3).map(str::to_owned);
            let mut texts = [Vec::from_iter(named), shorter_texts(text)].concat();
            let count = text.chars().count();
            for plain in [0..count, 0..count / 2, count / 2..count] {
                let letter = |(at, old)| if plain.contains(&at) { 'a' } else { old };
                texts.push(text.chars().enumerate().map(letter).collect());
            }
            let others = text.char_indices().filter(|it| !matches!(it.1, 'a'..='c' | '1'));
            texts.extend(others.map(|(at, old)| {
                let plain = if old.is_ascii_digit() { "1" } else { "a" };
                [&text[..at], plain, &text[at + old.len_utf8()..]].concat()
            }));
            texts.into_iter().map(Value::Text).collect()
        }
        _ => Vec::new(),
    }
}

/// The parts of a test that each lead up to one of its calls, if it has several calls.
pub fn slices(api: &Api, test: &TestCase) -> Vec<TestCase> {
    let calls = (0..test.len()).filter(|at| test.statements[*at].calls(api, Member::leads_in));
    let mut slices = Vec::new();
    for end in calls {
        // One slice has only what the call takes, and one also what is done to those objects.
        for with_effects in [false, true] {
            let mut slice = TestCase { statements: test.statements[..=end].to_vec() };
            let mut needed = BTreeSet::from([end]);
            let mut known = 0;
            while known < needed.len() {
                known = needed.len();
                for (at, statement) in slice.statements.iter().enumerate().rev() {
                    let is_effect = (with_effects || !statement.calls(api, Member::leads_in))
                        && statement.subject(api).is_some_and(|it| needed.contains(&it));
                    if is_effect || needed.contains(&at) {
                        needed.extend(statement.variables().chain([at]));
                    }
                }
            }
            (0..end)
                .rev()
                .filter(|at| !needed.contains(at))
                .for_each(|at| slice.remove_unused(at..at + 1));
            slices.extend(Some(slice).filter(|it| it != test && !slices.contains(it)));
        }
    }
    slices
}
