//! How hard a test is to read. One statement costs about 10.

use itertools::Itertools;

use crate::api::{Api, Kind, Member, MemberId, Role};
use crate::case::{Input, Operation, Statement, TestCase, Value};
use crate::search::Candidate;
use crate::types::{LINKED_LIST, OBJECT, Primitive, Type};

/// More than a case of its own, so that a test shows one behaviour if it can.
const UNRELATED_CALL: usize = 45;
pub const NULL: usize = 30;
/// Beyond this many statements, each costs double.
const COMFORTABLE_LENGTH: usize = 7;

pub fn cost(api: &Api, candidate: &Candidate) -> usize {
    shape_cost(api, &candidate.test)
        + 60 * usize::from(candidate.outcome.thrown().is_some())
        + 500 * usize::from(candidate.outcome.consulted_world)
        + 300 * usize::from(candidate.outcome.changed_statics)
}

/// The part of the cost that is known before the test runs.
pub fn shape_cost(api: &Api, test: &TestCase) -> usize {
    let each = test.statements.iter().enumerate().map(|(at, it)| statement_cost(api, test, at, it));
    each.sum::<usize>() + ends_cost(api, test) + 10 * test.len().saturating_sub(COMFORTABLE_LENGTH)
}

/// The cost of calling several of the class's methods for nothing but their own results.
fn ends_cost(api: &Api, test: &TestCase) -> usize {
    let is_end = |at: &usize| {
        let statement = &test.statements[*at];
        let is_query = statement.calls(api, Member::leads_in) && statement.result.is_some();
        at + 1 == test.len()
            || is_query && !test.is_used(*at) && test.fluent_receiver(api, *at).is_none()
    };
    let ends: Vec<_> =
        (0..test.len()).filter(is_end).map(|at| test.statements[at].operation).collect();
    UNRELATED_CALL * ends.iter().unique().count().saturating_sub(1)
        + 10 * ends.len().saturating_sub(1)
}

/// The number to take where any will do. It differs within a test, so that a swap shows, and is the
/// same across tests, so that their set-up is alike.
pub fn usual_number(test: &TestCase, at: usize, input: usize) -> i64 {
    let earlier = test.statements[..at].iter().flat_map(|it| &it.inputs);
    let earlier = earlier.chain(&test.statements[at].inputs[..input]);
    let is_number =
        |it: &&Input| matches!(it.value, Value::Number(Primitive::Int | Primitive::Long, _));
    [2, 3, 5, 7, 4, 6][earlier.filter(is_number).count() % 6]
}

fn statement_cost(api: &Api, test: &TestCase, at: usize, statement: &Statement) -> usize {
    let inputs = 0..statement.inputs.len();
    let values = inputs.map(|it| match &statement.inputs[it].value {
        Value::Number(Primitive::Int | Primitive::Long, number)
            if *number == usual_number(test, at, it) =>
        {
            0
        }
        value => value_cost(value, role(api, statement, it)),
    });
    let later = &test.statements[at + 1..];
    let extra = match statement.member().map(|id| &api.members[id]) {
        // Every test of a class should wire it alike, so that they can share their set-up.
        Some(member) if member.is_constructor() => {
            let is_missing =
                |id: &&MemberId| api.members[**id].is_injection() && !test.is_wired(api, at, **id);
            let wirings = &api.classes[member.owner].wirings;
            let is_omitted = |it: &&Input| {
                it.value == Value::Null && it.wanted.class().is_some_and(|id| is_role(api, id))
            };
            100 * (wirings.iter().filter(is_missing).count()
                + statement.inputs.iter().filter(is_omitted).count())
        }
        Some(member) if member.is_injection() => 100 * usize::from(statement.takes_null()),
        Some(member) if member.answer().is_some() => {
            let builds = |it: &Member| it.is_injection() || it.is_constructor() && it.leads_in();
            later.iter().filter(|it| it.calls(api, builds)).count()
        }
        Some(member) if member.kind == Kind::Constant => {
            usize::from(usual_constant(api, member) != statement.member())
        }
        // These show a state less plainly than a getter does.
        Some(member) if member.name == "hashCode" => 40,
        Some(member) if member.name == "equals" || member.name == "toString" => 8,
        _ if test.fluent_receiver(api, at).is_some() && !test.is_used(at) && !later.is_empty() => 6,
        None if statement.operation == Operation::Container => {
            usize::from(statement.result.as_ref().and_then(Type::class) == Some(LINKED_LIST))
        }
        // Of two ways to get an object, a constructor or factory is plainer than a chain of calls.
        Some(member) if member.role == Role::Helper && member.has_receiver() => 3,
        _ => 0,
    };
    let is_foreign = |it: &Member| {
        let class = &api.classes[it.owner];
        class.is_users && !class.is_own && !api.is_fixture(it.owner)
    };
    // Where any object will do, one of the test's own suggests a meaning that it does not have.
    let is_vague = |it: &&Input| it.wanted.class() == Some(OBJECT) && it.value.variable().is_some();
    10 + extra
        + 6 * usize::from(statement.calls(api, is_foreign))
        + 30 * usize::from(statement.calls(api, |it| it.is_deprecated))
        + 3 * statement.inputs.iter().filter(is_vague).count()
        + values.sum::<usize>()
}

/// The constant of this type that tests take where any will do, so that their set-up is alike.
pub fn usual_constant(api: &Api, constant: &Member) -> Option<MemberId> {
    let makers = &api.classes[constant.result.as_ref()?.class()?].makers;
    let is_alike = |id: &&MemberId| {
        api.members[**id].kind == Kind::Constant && api.members[**id].result == constant.result
    };
    let is_usual =
        |id: MemberId| ["DEFAULT", "UTF_8", "US"].contains(&api.members[id].name.as_str());
    makers.iter().filter(is_alike).copied().min_by_key(|id| !is_usual(*id))
}

/// Whether the suite has a mock or a fake for this type.
fn is_role(api: &Api, class: usize) -> bool {
    let is_stand_in = |id: &usize| api.is_fixture(api.members[*id].owner);
    api.classes[class].is_users && api.classes[class].makers.iter().any(is_stand_in)
}

/// The name of the parameter that an input is passed as.
pub fn role<'a>(api: &'a Api, statement: &Statement, input: usize) -> Option<&'a str> {
    let member = &api.members[statement.member()?];
    let index = (input + member.parameters.len()).checked_sub(statement.inputs.len())?;
    member.parameter_names.get(index).map(String::as_str)
}

fn value_cost(value: &Value, role: Option<&str>) -> usize {
    match value {
        Value::Null => NULL,
        Value::Class(_) | Value::Variable(_) => 1,
        Value::Text(text) if Some(text.as_str()) == role => 1,
        Value::Text(text) if text == "abc" => 2,
        // Buggy code too often gets "" and 0 right, so they are no simpler than a plain value.
        Value::Text(text) if text.is_empty() => 4,
        Value::Text(text) => 2 + text.chars().map(character_cost).sum::<usize>().div_ceil(2),
        Value::Number(Primitive::Boolean, _) => 1,
        Value::Number(Primitive::Char, unit) => {
            character_cost(char::from_u32(*unit as u32).unwrap_or_default())
        }
        Value::Number(kind, bits) => {
            let real = f64::from_bits(*bits as u64);
            let written = if kind.is_real() { format!("{real:?}") } else { bits.to_string() };
            written.len().min(12) + usize::from(*bits == 0) + usize::from(written.starts_with('-'))
        }
    }
}

fn character_cost(character: char) -> usize {
    match character {
        'a'..='c' | '1' => 2,
        'A'..='Z' | 'a'..='z' | '0'..='9' | ' ' => 3,
        '!'..='~' | '\n' | '\t' => 5,
        _ => 10,
    }
}
