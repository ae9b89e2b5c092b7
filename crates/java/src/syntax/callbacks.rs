//! Repairs that make a test fail unless its callback is called.

use greenrot_core::model::{Step, StepKind};
use greenrot_jvm::parser::NodeExt;
use greenrot_repair::{Edit, Flag, Proposal, Repair};
use tree_sitter::Node;

use super::idiom::Writer;
use super::tree::{callback_at, taker_of};
use super::unit::Unit;

pub fn flag(unit: &Unit, node: Node, flag: &Flag) -> Proposal {
    let callback = callback_at(node).ok_or("it is no callback")?;
    let (start, end) = (unit.at(flag.clear_before)?, unit.at(flag.check_after)?);
    let named =
        Some(callback).filter(|it| it.kind() == "method_declaration").or(taker_of(callback));
    let own = named.map(|it| format!("{}Called", it.name(unit.source))).unwrap_or_default();
    let (mut writer, name) =
        (Writer::at(unit, end), unit.new_name(&["called", &own, "ran"], callback));
    let class = writer.class("java.util.concurrent.atomic.AtomicBoolean");
    let (modifier, mark) =
        (if unit.has("lambdas") { "" } else { "final " }, format!("{name}.set(true);"));
    let mut edits =
        vec![unit.before(start, &format!("{modifier}{class} {name} = new {class}();"))?];
    let is_a_check = |body: Node, step: &Step| {
        step.span == body.span()
            && matches!(step.kind, StepKind::Assertion(_) | StepKind::Call { .. })
    };
    match callback.field("body") {
        None => edits.push(expand(unit, callback, &mark)?),
        Some(body) if body.kind() == "block" || unit.has_step(body, |it| is_a_check(body, it)) => {
            edits.extend(unit.prepend(callback, &mark)?);
        }
        _ => Err("the source does not show whether the lambda gives a value; give it a block")?,
    }
    edits.push(unit.after(end, &writer.check(&format!("{name}.get()"), flag.message))?);
    Ok(writer.finish(Repair::guard(flag.summary, edits)))
}

/// Rewrites a method reference as a lambda, if the number of its arguments is known.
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
