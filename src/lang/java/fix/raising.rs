//! Assertions move out from behind the line that throws.

use tree_sitter::Node;

use super::super::syntax::NodeExt;
use super::expected;
use super::tree::{
    Ancestry, assigned, declared, following, handlers_of, is_jump, is_try, statements_of, uses,
};
use super::unit::Unit;
use crate::mend::{Edit, Mend, Repair, obstacle};
use crate::verdict::Finding;

pub fn mend(unit: &Unit, node: Node, finding: &Finding) -> Mend {
    let raising = node.statement().ok_or("the assertion is part of the expression that throws")?;
    let holds_a_site = |it: &Node| finding.sites.iter().any(|site| it.span().contains(site.span));
    let is_catcher = |(outer, inner): &(Node, Node)| {
        is_try(*outer)
            && outer.field("body") == Some(*inner)
            && !handlers_of(*outer).is_empty()
            && holds_a_site(inner)
    };
    let function = raising.functions().next().ok_or(obstacle::IN_NO_METHOD)?;
    let (catcher, body) = match raising.around().find(is_catcher) {
        Some((attempt, body)) => (ensure_goes_on(attempt)?, body),
        None if function.kind() != "lambda_expression" => {
            return expected::mend(unit, raising, function, finding);
        }
        None => {
            let call = function.parent().and_then(|arguments| arguments.parent());
            let name =
                call.map_or(String::new(), |call| call.name(unit.source).to_ascii_lowercase());
            let catcher = call.and_then(Ancestry::statement).filter(|_| {
                name.contains("throw") || name.ends_with("code") || name.ends_with("exception")
            });
            catcher
                .zip(function.field("body"))
                .ok_or("the exception is caught outside this lambda")?
        }
    };
    let outermost = raising
        .outwards()
        .find(|it| it.parent() == Some(body))
        .ok_or("the assertion is part of the statement that throws")?;
    // A `fail` for the case that nothing is thrown stays where it is.
    let mut moved = following(outermost);
    moved.truncate(
        moved.iter().position(|it| is_jump(*it) || unit.always_fails(*it)).unwrap_or(moved.len()),
    );
    if !moved.iter().any(holds_a_site) {
        return Err(
            "the assertion shares a block, a loop or a branch with the line that throws".into()
        );
    }
    ensure_bound(unit, outermost, &moved)?;
    let (indent, mut edits) = (unit.indent(catcher), Vec::new());
    // What the moved statements need of the earlier ones goes ahead of the whole.
    let earlier: Vec<_> = body.parts().into_iter().take_while(|it| *it != outermost).collect();
    let is_needed = |it: &Node| {
        declared(*it, unit.source)
            .iter()
            .any(|name| moved.iter().any(|it| uses(*it, name, unit.source)))
    };
    let resources = catcher.field("resources").map(NodeExt::parts).unwrap_or_default();
    if !resources.is_empty() {
        return Err("after the `try`, its resources would be closed before the assertion".into());
    }
    unit.before(catcher, "")?;
    if let Some(last) = earlier.iter().rposition(is_needed) {
        let (cut, lines) = unit.cut(&earlier[..=last], indent)?;
        edits.extend([
            Edit::insert(catcher.start_byte(), format!("{}\n{indent}", lines.trim_start())),
            cut,
        ]);
    }
    let (cut, lines) = unit.cut(&moved, indent)?;
    let end = catcher.end_byte();
    let paste = if unit.ends_line(end) {
        Edit::insert(unit.text.line_end(end), lines)
    } else {
        Edit::insert(end, format!("{lines}\n{indent}"))
    };
    edits.extend([cut, paste]);
    let repair = Repair::new("move the assertions out from behind the line that throws", edits);
    Ok(repair.or_else_with(catcher.functions().next().and_then(throws_exception)))
}

/// What was moved may throw a checked exception, which its lambda or its `try` used to allow.
fn throws_exception(method: Node) -> Option<Edit> {
    let parameters =
        method.field("parameters").filter(|_| method.kind() == "method_declaration")?;
    Some(match method.part("throws") {
        Some(clause) => Edit::replace(clause.byte_range(), "throws Exception"),
        None => Edit::insert(parameters.end_byte(), " throws Exception"),
    })
}

/// Refuses where later statements read what the throwing one would have set.
pub fn ensure_bound(unit: &Unit, raising: Node, later: &[Node]) -> Result<(), String> {
    let source = unit.source;
    let has_a_value = |name: &&str| {
        let mut earlier = raising.outwards().flat_map(|it| {
            std::iter::successors(it.prev_named_sibling(), Node::prev_named_sibling)
        });
        earlier.any(|it| {
            let initializes = |part: &Node| {
                part.kind() == "variable_declarator"
                    && part.name(source) == *name
                    && part.field("value").is_some()
            };
            it.parts().iter().any(initializes)
                || (it.kind() == "expression_statement" && assigned(it, source).contains(name))
        })
    };
    let is_plain = |it: &Node| it.field("operator").is_some_and(|operator| operator.kind() == "=");
    let assignment =
        raising.parts().into_iter().find(|it| it.kind() == "assignment_expression" && is_plain(it));
    let target = assignment
        .and_then(|it| it.field("left"))
        .map(|it| it.text(source))
        .filter(|it| !has_a_value(it));
    match declared(raising, source)
        .into_iter()
        .chain(target)
        .find(|name| later.iter().any(|it| uses(*it, name, source)))
    {
        Some(name) => {
            Err(format!("the assertion reads `{name}`, which the throwing line never bound"))
        }
        None => Ok(()),
    }
}

fn ensure_goes_on(attempt: Node) -> Result<Node, &'static str> {
    let leaves = |handler: Node| {
        let last = handler.field("body").and_then(|body| statements_of(body).pop());
        last.is_some_and(|it| is_jump(it) && it.kind() != "throw_statement")
    };
    if attempt.part("finally_clause").is_some() {
        Err(obstacle::FINALLY_CLEANS_UP)
    } else if handlers_of(attempt).into_iter().any(leaves) {
        Err(obstacle::HANDLER_LEAVES)
    } else {
        Ok(attempt)
    }
}
