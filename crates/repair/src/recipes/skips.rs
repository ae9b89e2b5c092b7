//! Recipes that turn a test which silently checks nothing into an explicit skip.

use itertools::Itertools;

use super::case::{Ancestry, Case};
use crate::refusal;
use crate::repair::{Proposal, Repair};
use crate::structure::{Node, NodeKind, Signal};
use crate::syntax::Terms;

pub fn early_return(case: Case) -> Proposal {
    let ancestry = case.ancestry(Signal::Skip)?;
    let mut conditions = ancestry.around().filter_map(|it| it.condition.as_deref()).collect_vec();
    conditions.reverse();
    if !matches!(ancestry.first().kind, NodeKind::Return { has_value: false }) {
        Err(refusal::RETURN_HAS_VALUE.into())
    } else if ancestry.around().any(Node::is_loop) {
        Err("a `return` from a loop may mean that the test found what it sought".into())
    } else if conditions.is_empty() {
        remove_stray(case, &ancestry)
    } else if ancestry.around().any(|node| node.catching().is_some()) {
        Err("a handler around it would catch the skip".into())
    } else {
        case.file.skip(case.finding.at.span, &reason(&conditions, case.terms))
    }
}

/// Adds a skip to a test whose whole body is under one condition on the environment.
pub fn whole_test(case: Case) -> Proposal {
    let ancestry = case.ancestry(Signal::Skip)?;
    let condition = ancestry.first().condition.as_ref().ok_or(refusal::NO_IF)?;
    case.file.skip_otherwise(case.finding.at.span, &format!("needs {condition}"))
}

/// Deletes an unconditional `return`, which gives no reason for a skip.
fn remove_stray(case: Case, ancestry: &Ancestry) -> Proposal {
    if ancestry.around().filter_map(Node::as_try).any(|attempt| !attempt.handlers.is_empty()) {
        let why = "the `return` is reached when nothing is raised, which may mean that the test has passed";
        return Err(why.into());
    }
    let is_bare = |node: &&Node| matches!(node.kind, NodeKind::Choice { is_bare: true });
    let stray = ancestry.around().next().filter(is_bare).unwrap_or(ancestry.first());
    let edit = case.file.delete(stray.span)?;
    Ok(Repair { wakes: true, ..Repair::new("remove the stray `return`", [edit]) })
}

/// Joins the conditions that lead to a skip, outermost first. `not online` becomes "needs online".
fn reason(conditions: &[&str], Terms { not, and, or, .. }: Terms) -> String {
    let is_plain = |it: &&str| !it.contains([' ', '"', '\'']) && !it.starts_with('(');
    let bracketed = |it: &&str| if it.contains(or) { format!("({it})") } else { it.to_string() };
    match conditions {
        [only] => {
            let needed = not.and_then(|not| only.strip_prefix(not)).filter(is_plain);
            needed.map_or(only.to_string(), |it| format!("needs {it}"))
        }
        several => several.iter().map(bracketed).join(and),
    }
}
