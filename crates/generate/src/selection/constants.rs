//! Checks the objects that a class offers as constants. A static initialiser runs only once, so it
//! has no mutants, yet a wrong preset is a common fault.

use super::cost::usual_constant;
use crate::api::{Api, Kind, Member, Role};
use crate::case::{Operation, Statement, TestCase};
use crate::oracle::{CheckedTest, Expected, Note};
use crate::source::TestMethod;

/// A class with more constants than this is a table, and a test would only repeat it.
const MOST_CONSTANTS: usize = 12;
const MOST_ASSERTIONS: usize = 6;

pub fn tests(api: &Api) -> Vec<TestCase> {
    let members = api.members.iter().enumerate().filter(|(_, it)| {
        let is_own = it.result.as_ref().and_then(|it| it.class()) == Some(api.target);
        it.kind == Kind::Constant && it.role == Role::Target && it.is_public && is_own
    });
    let test = |(id, member): (usize, &Member)| {
        let (operation, result) = (Operation::Member(id), member.result.clone());
        TestCase { statements: vec![Statement { operation, result, inputs: Vec::new() }] }
    };
    let all: Vec<_> = members.map(test).collect();
    if all.len() <= MOST_CONSTANTS { all } else { Vec::new() }
}

/// Asserts what sets each constant apart from the usual one.
pub fn methods(api: &Api, constants: Vec<CheckedTest>) -> Vec<TestMethod> {
    let member = |it: &CheckedTest| it.candidate.test.statements[0].member().unwrap_or_default();
    let usual = constants
        .iter()
        .find(|it| usual_constant(api, &api.members[member(it)]) == Some(member(it)));
    let (usual, defaults) = usual.map(|it| (member(it), it.notes.clone())).unzip();
    let method = |mut case: CheckedTest| {
        let is_usual = usual.is_none_or(|id| id == member(&case));
        let is_telling = |note: &Note| match is_usual {
            true => !matches!(note.expected, Expected::Null | Expected::Number(_, 0)),
            false => !defaults.iter().flatten().any(|it| it == note),
        };
        case.notes.retain(|note| is_telling(note) && note.path.matches('.').count() == 1);
        case.notes.truncate(MOST_ASSERTIONS);
        let comment = vec![format!("Fails if {} gets other values.", api.call_name(member(&case)))];
        (!case.notes.is_empty()).then(|| TestMethod { comment, ..case.into() })
    };
    constants.into_iter().filter_map(method).collect()
}
