//! Small edits that make a check count.

use greenrot_jvm::parser::NodeExt;
use greenrot_repair::{Edit, Repair, Rewrite};
use tree_sitter::Node;

use super::idiom::Writer;
use super::tree::{Ancestry, taker_of};
use super::unit::Unit;
use super::{flawed, loops};

pub fn rewrite(unit: &Unit, rewrite: Rewrite, check: Node, subject: Node) -> Option<Repair> {
    match rewrite {
        Rewrite::AssertCondition => {
            let mut writer = Writer::at(unit, check);
            let edit =
                Edit::replace(check.byte_range(), writer.assert_true(unit.code(check), None));
            Some(writer.finish(Repair::new("assert it", [edit])))
        }
        Rewrite::AssertTruth if flawed::is_a_condition(unit, subject) => {
            flawed::always_true(unit, check).ok()
        }
        Rewrite::DropAlternative => {
            let whole = subject.parent()?;
            let other = whole.parts().into_iter().find(|it| *it != subject)?;
            Some(Repair::new(
                "remove the `|| true`",
                [Edit::replace(whole.byte_range(), unit.code(other))],
            ))
        }
        Rewrite::RequireItems => loops::assert_has_items(unit, subject),
        Rewrite::ExpectSeparately => expect_separately(unit, check),
        _ => None,
    }
}

/// Ends the assertion before this statement of its lambda, and begins the same assertion again.
fn expect_separately(unit: &Unit, statement: Node) -> Option<Repair> {
    let block = statement.parent()?;
    let lambda = block.parent().filter(|it| it.kind() == "lambda_expression")?;
    let whole = taker_of(lambda)?.statement().filter(|it| it.kind() == "expression_statement")?;
    let head = &unit.source[whole.start_byte()..=block.start_byte()];
    let tail = &unit.source[block.end_byte() - 1..whole.end_byte()];
    let declares = block.parts().iter().any(|it| it.kind() == "local_variable_declaration");
    let is_simple = !declares
        && unit.text.starts_line(statement.start_byte())
        && ![head, tail].iter().any(|it| it.contains(['\n', '\r']));
    let top = unit.text.top_of_comments(statement.start_byte(), &unit.file.comments);
    let edit = unit.text.insert_above(top, unit.indent(whole), &format!("{tail}\n{head}"));
    is_simple.then(|| Repair::new("expect an exception of this call by itself", [edit]))
}
