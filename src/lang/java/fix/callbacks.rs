//! A test fails unless its callback is called.

use tree_sitter::Node;

use super::super::syntax::NodeExt;
use super::idiom::Writer;
use super::tree::{Ancestry, is_function, is_jump};
use super::unit::Unit;
use crate::mend::{Edit, Mend, Repair, obstacle, one_line, remedy};
use crate::verdict::Finding;

pub fn mend(unit: &Unit, node: Node, finding: &Finding) -> Mend {
    let is_callback = |it: &Node| is_function(*it) || it.kind() == "method_reference";
    let callback = node.outwards().find(is_callback).filter(|it| it.functions().next().is_some());
    let callback =
        callback.ok_or("a rule, an extension or the runner never calls the test's body")?;
    let flag = with_a_flag(unit, callback, finding);
    match super::loops::of_callback(unit, callback) {
        Some(repair) => Ok(repair.or_else(flag.ok())),
        None => flag,
    }
}

fn with_a_flag(unit: &Unit, callback: Node, finding: &Finding) -> Mend {
    if callback.outwards().any(|it| matches!(it.kind(), "if_statement" | "switch_expression")) {
        return Err(obstacle::UNDER_A_CONDITION.into());
    }
    let (start, end) = ends_of_test(unit, callback, finding)?;
    let taker = callback.parent().and_then(|it| it.parent()).map_or("", |it| it.name(unit.source));
    let own =
        if callback.kind() == "method_declaration" { callback.name(unit.source) } else { taker };
    let own = if own.is_empty() { String::new() } else { format!("{own}Called") };
    let (mut writer, flag) =
        (Writer::at(unit, end), unit.new_name(&["called", &own, "ran"], callback));
    let (class, mark) =
        (writer.class("java.util.concurrent.atomic.AtomicBoolean"), format!("{flag}.set(true);"));
    let modifier = if unit.has("lambdas") { "" } else { "final " };
    let mut edits =
        vec![unit.before(start, &format!("{modifier}{class} {flag} = new {class}();"))?];
    let what = match callback.kind() {
        "method_reference" => {
            edits.push(expand(unit, callback, &mark)?);
            one_line(unit.code(callback))
        }
        kind => {
            let body = callback.field("body").ok_or("it has no body")?;
            if body.kind() != "block" && !finding.sites.iter().any(|site| site.span == body.span())
            {
                return Err(
                    "the source does not show whether the lambda gives a value; give it a block"
                        .into(),
                );
            }
            edits.extend(unit.prepend(callback, &mark)?);
            if kind == "lambda_expression" { "the lambda" } else { callback.name(unit.source) }
                .to_owned()
        }
    };
    edits.push(
        unit.after(end, &writer.check(&format!("{flag}.get()"), &remedy::never_called(&what)))?,
    );
    Ok(writer.finish(Repair::guard(remedy::GUARD_CALLBACK, edits)))
}

/// In the test method around this node: the statement that holds it, and the last one.
pub fn ends_of_test<'t>(
    unit: &Unit,
    node: Node<'t>,
    finding: &Finding,
) -> Result<(Node<'t>, Node<'t>), &'static str> {
    let method = node.functions().last().filter(|it| unit.run.is_test_of(finding, it.span()));
    let method = method.ok_or(
        "it is not written in the test itself, so its call may come after its method has ended",
    )?;
    let body = method.field("body").ok_or("the test has no body")?;
    let start = node.outwards().find(|it| it.parent() == Some(body));
    let end = body.parts().pop().filter(|last| !is_jump(*last));
    start.zip(end).ok_or("the test hands on a result, so the call may come later")
}

/// A method reference as a lambda, which needs to know how many arguments there are.
fn expand(unit: &Unit, reference: Node, mark: &str) -> Result<Edit, &'static str> {
    let parts = reference.parts();
    let [receiver, .., name] = parts[..] else { return Err("it refers to no method") };
    let (receiver, name) = (unit.code(receiver), unit.code(name));
    let wishes: &[&str] = match (name, unit.arities(name)) {
        (_, [0]) => &[],
        (_, [1]) | ("assertTrue" | "assertFalse" | "assertNull" | "assertNotNull", []) => {
            &["value"]
        }
        (_, [2]) | ("assertEquals" | "assertNotEquals" | "assertSame" | "assertNotSame", []) => {
            &["first", "second"]
        }
        _ => {
            return Err(
                "the source does not show how many arguments it takes; write it as a lambda",
            );
        }
    };
    let names = wishes
        .iter()
        .map(|wish| unit.new_parameter(&[wish], reference))
        .collect::<Vec<_>>()
        .join(", ");
    let head = if wishes.len() == 1 { names.clone() } else { format!("({names})") };
    let lambda = format!("{head} -> {{\n\t{mark}\n\t{receiver}.{name}({names});\n}}");
    Ok(Edit::replace(reference.byte_range(), unit.laid_out(reference, &lambda)))
}
