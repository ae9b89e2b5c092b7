//! A test that quietly checks nothing says so, by an assumption or a skip.

use tree_sitter::Node;

use super::super::syntax::NodeExt;
use super::idiom::{Framework, Writer};
use super::tree::{Ancestry, caught_types, holds, is_loop, statements_of};
use super::unit::{Unit, string};
use crate::mend::{Edit, Mend, Repair, obstacle, one_line, remedy};
use crate::model::words;

const NO_SKIP: &str = "JUnit 3 has no way to skip a test";

pub fn early_return(unit: &Unit, exit: Node) -> Mend {
    let (source, mut writer) = (unit.source, Writer::at(unit, exit));
    let mut caught = exit.handlers().into_iter().flat_map(|handler| caught_types(handler, source));
    let mut conditions: Vec<_> =
        exit.around().filter_map(|(outer, inner)| what_holds(unit, outer, inner)).collect();
    // `!false` and `1 == 1` read nothing.
    let is_a_name = |word: &str| {
        word.starts_with(|c: char| !c.is_numeric()) && !matches!(word, "true" | "false")
    };
    conditions.retain(|condition| words(condition).any(|(_, word)| is_a_name(word)));
    conditions.reverse();
    let lone = exit.around().map(|(outer, _)| outer).take(2).find(|it| is_lone_if(*it));
    let lone = lone
        .filter(|it| it.field("consequence").map(statements_of) == Some(vec![exit]) && !binds(*it));
    if exit.kind() != "return_statement" || !exit.parts().is_empty() {
        return Err(obstacle::RETURN_HAS_VALUE.into());
    } else if exit.around().any(|(outer, _)| is_loop(outer)) {
        return Err(obstacle::RETURN_IN_LOOP.into());
    } else if conditions.is_empty() {
        return remove_stray(unit, exit, lone);
    } else if writer.framework == Framework::JUnit3 {
        return Err(NO_SKIP.into());
    } else if caught.any(|name| matches!(name, "RuntimeException" | "Exception" | "Throwable")) {
        return Err(obstacle::SKIP_IS_CAUGHT.into());
    }
    let reason = remedy::skip_reason(&conditions, ["!", " && ", "||"]);
    let edit =
        match (writer.framework, lone.and_then(|it| Some((it, it.field("condition")?.bare())))) {
            (Framework::TestNg, _) => {
                Edit::replace(exit.byte_range(), throw_skip(&mut writer, &reason))
            }
            (_, Some((choice, condition))) => Edit::replace(
                choice.byte_range(),
                assumption(unit, &mut writer, Some((condition, false)), &reason),
            ),
            // The compiler may need the `return` to see that a variable is assigned further down.
            (_, None) => {
                let skip = assumption(unit, &mut writer, None, &reason);
                unit.before(exit, &skip).unwrap_or_else(|_| {
                    Edit::replace(exit.byte_range(), format!("{{ {skip} return; }}"))
                })
            }
        };
    let summary = if writer.framework == Framework::TestNg {
        "throw a `SkipException`"
    } else {
        "use an assumption"
    };
    Ok(writer.finish(Repair::new(summary, [edit])))
}

/// `if (true) return;` says nothing of where the test cannot run. A bare `return` with code behind
/// it compiles only in a `try`.
fn remove_stray(unit: &Unit, exit: Node, lone_if: Option<Node>) -> Mend {
    if !exit.handlers().is_empty() {
        return Err(obstacle::RETURN_ON_SUCCESS.into());
    }
    let stray = lone_if.unwrap_or(exit);
    unit.before(stray, "")?;
    let has_its_lines =
        unit.text.starts_line(stray.start_byte()) && unit.ends_line(stray.end_byte());
    let own = stray.byte_range();
    let edit = Edit::delete(if has_its_lines { unit.text.lines_to_drop(own) } else { own });
    Ok(Repair { wakes: true, ..Repair::new(remedy::DROP_RETURN, [edit]) })
}

pub fn whole_body(unit: &Unit, choice: Node) -> Mend {
    let mut writer = Writer::at(unit, choice);
    let (Some(condition), Some(body), true) =
        (choice.field("condition"), choice.field("consequence"), is_lone_if(choice))
    else {
        return Err(obstacle::NO_IF.into());
    };
    let reason = remedy::needs(&one_line(unit.code(condition.bare())));
    let edit = match writer.framework {
        Framework::JUnit3 => return Err(NO_SKIP.into()),
        Framework::JUnit4 | Framework::Jupiter if !binds(choice) => {
            let check = assumption(unit, &mut writer, Some((condition.bare(), true)), &reason);
            let inside = if body.kind() == "block" {
                body.start_byte() + 1..body.end_byte() - 1
            } else {
                body.byte_range()
            };
            let statements = statements_of(body);
            let first = statements.first().filter(|it| unit.text.starts_line(it.start_byte()));
            let change = (unit.indent(first.copied().unwrap_or(choice)), unit.indent(choice));
            let code = unit.text.reindented(inside, change, &[]);
            let gap = if code.trim_start_matches([' ', '\t']).starts_with(['\n', '\r'])
                || code.trim_start().starts_with("//")
            {
                ""
            } else {
                "\n"
            };
            let code = if gap.is_empty() { code.trim_end() } else { code.trim() };
            Edit::replace(
                choice.byte_range(),
                format!("{check}{}{code}", unit.laid_out(choice, gap)),
            )
        }
        _ if body.kind() != "block" => {
            return Err("its branch has no braces to put an `else` after".into());
        }
        framework => {
            let skip = if framework == Framework::TestNg {
                throw_skip(&mut writer, &reason)
            } else {
                assumption(unit, &mut writer, None, &reason)
            };
            Edit::insert(
                choice.end_byte(),
                unit.brace_gap(choice) + &unit.laid_out(choice, &format!("else {{\n\t{skip}\n}}")),
            )
        }
    };
    Ok(writer.finish(Repair::new("skip the test where the condition does not hold", [edit])))
}

/// A statement that skips the test unless the condition has this value; with none, it always does.
fn assumption(
    unit: &Unit,
    writer: &mut Writer,
    wanted: Option<(Node, bool)>,
    reason: &str,
) -> String {
    let (code, value) = match wanted {
        Some((it, value)) if it.kind() == "unary_expression" => {
            (it.field("operand").map_or("", |it| unit.code(it.bare())), !value)
        }
        Some((it, value)) => (unit.code(it), value),
        None => ("false", true),
    };
    let (method, reason) = (if value { "assumeTrue" } else { "assumeFalse" }, string(reason));
    if writer.framework == Framework::Jupiter {
        format!("{}({code}, {reason});", writer.member("org.junit.jupiter.api.Assumptions", method))
    } else if unit.has("junit-4.11") {
        format!("{}({reason}, {code});", writer.member("org.junit.Assume", method))
    } else {
        let code = if value { code.to_owned() } else { format!("!({code})") };
        format!("{}({code});", writer.member("org.junit.Assume", "assumeTrue"))
    }
}

fn throw_skip(writer: &mut Writer, reason: &str) -> String {
    format!("throw new {}({});", writer.class("org.testng.SkipException"), string(reason))
}

fn is_lone_if(node: Node) -> bool {
    node.kind() == "if_statement" && node.field("alternative").is_none()
}

/// Whether the condition has a pattern, whose variable an assumption would not hand on.
fn binds(choice: Node) -> bool {
    let has_pattern = |it: Node| {
        it.kind() == "instanceof_expression"
            && (it.field("name").is_some() || it.field("pattern").is_some())
    };
    choice.field("condition").is_some_and(|condition| holds(condition, has_pattern))
}

/// What holds when `outer` leads to `inner`.
fn what_holds(unit: &Unit, outer: Node, inner: Node) -> Option<String> {
    let condition = || Some(one_line(unit.code(outer.field("condition")?.bare())));
    match outer.kind() {
        "if_statement" if outer.field("consequence") == Some(inner) => condition(),
        "if_statement" if inner.kind() != "if_statement" => Some(format!("!({})", condition()?)),
        "catch_clause" => {
            Some(format!("{} was thrown", caught_types(outer, unit.source).join(" or ")))
        }
        "switch_block_statement_group" | "switch_rule" => {
            Some(one_line(unit.code(outer.part("switch_label")?)))
        }
        _ => None,
    }
}
