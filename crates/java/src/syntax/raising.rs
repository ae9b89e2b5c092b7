//! Moves assertions that follow a throwing line out of the block that catches the exception.

use greenrot_jvm::parser::NodeExt;
use greenrot_repair::{Edit, Proposal, Repair};
use tree_sitter::Node;

use super::tree::{Ancestry, assigned, declared, uses};
use super::unit::{Unit, ensure_in_block};

pub fn move_after(unit: &Unit, moved: &[Node], catcher: Node, summary: &str) -> Proposal {
    let first = moved.first().ok_or("there is nothing to move")?;
    let (indent, mut edits) = (unit.indent(catcher), Vec::new());
    // Earlier declarations that the moved statements use are hoisted above the catcher.
    let mut earlier = first.parent().map(NodeExt::parts).unwrap_or_default();
    earlier.truncate(earlier.iter().take_while(|it| *it != first).count().saturating_sub(1));
    let is_needed = |it: &Node| {
        declared(*it, unit.source)
            .iter()
            .any(|name| moved.iter().any(|it| uses(*it, name, unit.source)))
    };
    let resources = catcher.field("resources").map(NodeExt::parts).unwrap_or_default();
    if !resources.is_empty() {
        return Err("after the `try`, its resources would be closed before the assertion".into());
    }
    ensure_in_block(catcher)?;
    if let Some(last) = earlier.iter().rposition(is_needed) {
        let (cut, lines) = unit.cut(&earlier[..=last], indent)?;
        edits.extend([
            Edit::insert(catcher.start_byte(), format!("{}\n{indent}", lines.trim_start())),
            cut,
        ]);
    }
    let (cut, lines) = unit.cut(moved, indent)?;
    let end = catcher.end_byte();
    let paste = if unit.ends_line(end) {
        Edit::insert(unit.text.line_end(end), lines)
    } else {
        Edit::insert(end, format!("{lines}\n{indent}"))
    };
    edits.extend([cut, paste]);
    let repair = Repair::new(summary, edits);
    Ok(repair.or_else_with(catcher.functions().next().and_then(throws_exception)))
}

/// Adds `throws Exception`, as moved code may throw what its lambda or `try` used to allow.
fn throws_exception(method: Node) -> Option<Edit> {
    let parameters =
        method.field("parameters").filter(|_| method.kind() == "method_declaration")?;
    Some(match method.part("throws") {
        Some(clause) => Edit::replace(clause.byte_range(), "throws Exception"),
        None => Edit::insert(parameters.end_byte(), " throws Exception"),
    })
}

/// A variable that the throwing statement would have set, and that the later ones read.
pub fn never_bound<'a>(unit: &Unit<'a>, raising: Node, later: &[Node]) -> Option<&'a str> {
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
    let mut names = declared(raising, source).into_iter().chain(target);
    names.find(|name| later.iter().any(|it| uses(*it, name, source)))
}
