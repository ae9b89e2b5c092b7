//! Adds tests of two laws, where the code obeys them: identically built objects are equal and have
//! equal hash codes, and one method undoes another.

use std::rc::Rc;

use anyhow::Result;

use crate::api::{Api, Kind, Member, MemberId};
use crate::case::{TestCase, Value};
use crate::inputs::{Call, Cursor, Factory};
use crate::oracle::{CheckedTest, Expected, first_look};
use crate::pool::Pool;
use crate::protocol::Ending;
use crate::search::Candidate;
use crate::types::{Primitive, Type};

const SAMPLES: usize = 16;
/// A pair of methods must round-trip at least this many samples, to rule out coincidence.
const LEAST_UNDONE: usize = 5;
const MOST_PAIRS_TRIED: usize = 100;
const MOST_OF_EACH_LAW: usize = 5;

pub fn add_tests(
    pool: &mut Pool,
    factory: &mut Factory,
    suite: &mut Vec<Rc<Candidate>>,
) -> Result<()> {
    let api = factory.api;
    let mut makers = factory.targets.clone();
    makers.retain(|id| makes_comparable(api, &api.members[*id]));
    makers.sort_by_key(|id| api.members[*id].kind == Kind::Instance);
    let most = suite.len() + MOST_OF_EACH_LAW;
    for maker in makers.into_iter().take(4 * MOST_OF_EACH_LAW) {
        let tests = (0..SAMPLES).filter_map(|_| twins(factory, maker)).collect();
        let seen = returning(pool, api, tests)?.into_iter().filter(ends_with_equals);
        suite.extend(
            seen.map(|it| it.candidate).min_by_key(|it| it.cost).filter(|_| suite.len() < most),
        );
    }
    let most = suite.len() + MOST_OF_EACH_LAW;
    for pair in inverse_pairs(factory) {
        let tests = (0..SAMPLES).filter_map(|_| there_and_back(factory, pair)).collect();
        let (undone, others): (Vec<_>, Vec<_>) =
            returning(pool, api, tests)?.into_iter().partition(|test| undone_call(test).is_some());
        if undone.len() >= LEAST_UNDONE.max(2 * others.len()) && suite.len() < most {
            suite.extend(undone.into_iter().map(|it| it.candidate).min_by_key(|it| it.cost));
        }
    }
    Ok(())
}

/// Keeps the tests that run the code under test and return normally, with their observations.
fn returning(pool: &mut Pool, api: &Api, tests: Vec<TestCase>) -> Result<Vec<CheckedTest>> {
    let seen = first_look(pool, api, tests)?.into_iter().flatten();
    let is_fit = |it: &Candidate| {
        it.outcome.ending == Ending::Returned && !it.outcome.hits.is_empty() && it.is_tame()
    };
    Ok(seen.filter(|it| is_fit(&it.candidate)).collect())
}

fn makes_comparable(api: &Api, member: &Member) -> bool {
    let class = member.result.as_ref().and_then(Type::class).map(|it| &api.classes[it]);
    class.is_some_and(|it| {
        it.methods.iter().any(|id| api.members[*id].name == "equals" && api.members[*id].leads_in())
    })
}

/// Builds a test that makes the same object twice, with identical statements.
fn twins(factory: &mut Factory, maker: MemberId) -> Option<TestCase> {
    let mut test = TestCase::default();
    factory.call(&mut Cursor { test: &mut test, at: 0 }, Call::of(maker), 0)?;
    let (mut copy, length) = (test.statements.clone(), test.len());
    for input in copy.iter_mut().flat_map(|statement| &mut statement.inputs) {
        if let Value::Variable(index) = &mut input.value {
            *index += length;
        }
    }
    test.statements.extend(copy);
    Some(test)
}

fn ends_with_equals(test: &CheckedTest) -> bool {
    let last = test.candidate.test.len() - 1;
    test.notes.iter().any(|it| it.variable == last && matches!(it.expected, Expected::Equal(..)))
}

/// The erased types of a member's inputs, with any receiver first.
fn input_types(member: &Member) -> Vec<Type> {
    let receiver = (member.kind == Kind::Instance).then(|| Type::plain(member.owner));
    receiver.into_iter().chain(member.erased_parameters.iter().cloned()).collect()
}

/// Pairs whose types allow a round trip: fewest parameters first, then those that convert.
fn inverse_pairs(factory: &mut Factory) -> Vec<(MemberId, MemberId)> {
    let api = factory.api;
    let result = |id: &MemberId| {
        api.members[*id]
            .erased_result
            .as_ref()
            .filter(|it| **it != Type::Primitive(Primitive::Boolean))
    };
    let takes = |id: &MemberId, ty: &Type| input_types(&api.members[*id]).contains(ty);
    let members: Vec<_> = factory
        .targets
        .iter()
        .chain(&factory.entries)
        .filter_map(|id| Some((*id, result(id)?)))
        .collect();
    let mut pairs = Vec::new();
    for (there, made) in &members {
        let back =
            members.iter().filter(|(back, original)| takes(back, made) && takes(there, original));
        pairs.extend(back.map(|(back, original)| (made == original, (*there, *back))));
    }
    factory.rng.shuffle(&mut pairs);
    let inputs = |id: MemberId| api.members[id].parameters.len();
    pairs.sort_by_key(|(keeps_type, (there, back))| (inputs(*there) + inputs(*back), *keeps_type));
    pairs.into_iter().map(|it| it.1).take(MOST_PAIRS_TRIED).collect()
}

fn there_and_back(factory: &mut Factory, (there, back): (MemberId, MemberId)) -> Option<TestCase> {
    let mut test = TestCase::default();
    let mut cursor = Cursor { test: &mut test, at: 0 };
    let made = factory.call(&mut cursor, Call::of(there), 0)?;
    let (member, ty) =
        (&factory.api.members[back], factory.api.members[there].erased_result.as_ref()?);
    let place = member.erased_parameters.iter().position(|it| it == ty);
    let mut arguments = vec![None; member.parameters.len()];
    place.into_iter().for_each(|place| arguments[place] = Some(Value::Variable(made)));
    let call = Call {
        receiver: Some(made).filter(|_| place.is_none()),
        arguments: &arguments,
        ..Call::of(back)
    };
    factory.call(&mut cursor, call, 0)?;
    Some(test)
}

/// Finds the call that the last statement undoes, like `encode` in `decode(encode(x))`.
pub fn undone_call(checked: &CheckedTest) -> Option<usize> {
    let test = &checked.candidate.test;
    let last = test.len() - 1;
    let notes = |variable: usize| {
        let own =
            checked.notes.iter().filter(move |it| it.variable == variable && it.path.is_empty());
        own.map(|note| &note.expected)
    };
    let gives = |variable: usize, input: &Value| {
        notes(variable).any(|expected| match (expected, input) {
            (Expected::Text(text), Value::Text(given)) => text == given && !text.is_empty(),
            (Expected::Number(kind, bits), Value::Number(_, given)) => {
                bits == given && *kind != Primitive::Boolean && !(-1..=1).contains(bits)
            }
            (Expected::Equal(other, _) | Expected::Same(other), Value::Variable(given)) => {
                other == given
            }
            (Expected::Array(_, elements), Value::Variable(given)) => {
                !elements.is_empty() && notes(*given).any(|it| it == expected)
            }
            _ => false,
        })
    };
    test.statements[last].variables().find(|call| {
        let mut inputs = test.statements[*call].inputs.iter().map(|input| &input.value);
        let is_handed_in =
            |input: &Value| test.statements[last].inputs.iter().any(|it| it.value == *input);
        test.statements[*call].member().is_some()
            && inputs
                .any(|input| gives(last, input) && !gives(*call, input) && !is_handed_in(input))
    })
}

pub fn is_about_a_law(test: &CheckedTest) -> bool {
    ends_with_equals(test) || undone_call(test).is_some()
}
