//! Repairs that turn a test which silently checks nothing into an assumption or a skip.

use greenrot_jvm::parser::NodeExt;
use greenrot_repair::{Edit, Proposal, Repair, refusal};
use tree_sitter::Node;

use super::idiom::{Framework, Writer};
use super::tree::{Ancestry, holds, statements_of};
use super::unit::{Unit, string};

const NO_SKIP: &str = "JUnit 3 has no way to skip a test";

pub fn skip(unit: &Unit, exit: Node, reason: &str) -> Proposal {
    let mut writer = Writer::at(unit, exit);
    let lone = exit.around().map(|(outer, _)| outer).find(|it| it.kind() != "block");
    let lone = lone.filter(|it| is_bare_if(*it));
    let edit =
        match (writer.framework, lone.and_then(|it| Some((it, it.field("condition")?.bare())))) {
            (Framework::JUnit3, _) => return Err(NO_SKIP.into()),
            (Framework::TestNg, _) => {
                Edit::replace(exit.byte_range(), throw_skip(&mut writer, reason))
            }
            (_, Some((choice, condition))) => Edit::replace(
                choice.byte_range(),
                assumption(unit, &mut writer, Some((condition, false)), reason),
            ),
            // The compiler may need the `return` to see that a variable is assigned further down.
            (_, None) => {
                let skip = assumption(unit, &mut writer, None, reason);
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

pub fn skip_otherwise(unit: &Unit, choice: Node, reason: &str) -> Proposal {
    let mut writer = Writer::at(unit, choice);
    let (Some(condition), Some(body), true) =
        (choice.field("condition"), choice.field("consequence"), is_lone_if(choice))
    else {
        return Err(refusal::NO_IF.into());
    };

    let edit = match writer.framework {
        Framework::JUnit3 => return Err(NO_SKIP.into()),
        Framework::JUnit4 | Framework::Jupiter if !binds(choice) => {
            let check = assumption(unit, &mut writer, Some((condition.bare(), true)), reason);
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
                throw_skip(&mut writer, reason)
            } else {
                assumption(unit, &mut writer, None, reason)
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

/// Whether the condition binds a pattern variable, which an assumption would put out of scope.
fn binds(choice: Node) -> bool {
    let has_pattern = |it: Node| {
        it.kind() == "instanceof_expression"
            && (it.field("name").is_some() || it.field("pattern").is_some())
    };
    choice.field("condition").is_some_and(|condition| holds(condition, has_pattern))
}

/// Whether it is an `if` with no `else` and one statement, which an assumption can replace.
pub fn is_bare_if(node: Node) -> bool {
    let has_one = node
        .field("consequence")
        .is_some_and(|body| matches!(statements_of(body)[..], [only] if only.kind() != "block"));
    is_lone_if(node) && has_one && !binds(node)
}
