//! A test that no runner sees is declared as its runner expects.

use tree_sitter::Node;

use super::super::syntax::{NodeExt, annotations, simple_name};
use super::idiom::{Framework, Writer};
use super::unit::Unit;
use crate::mend::{Edit, Mend, Repair, fresh_name, obstacle};
use crate::verdict::Finding;

pub fn mend(unit: &Unit, name: Node, finding: &Finding) -> Mend {
    let (source, why) = (unit.source, finding.detail.as_deref().unwrap_or_default());
    let declaration = name.parent().ok_or("it is no declaration")?;
    let mut writer = Writer::at(unit, sibling_test(unit, declaration).unwrap_or(declaration));
    let mut test = unit.code(name).to_owned();
    let is_class = declaration.kind() == "class_declaration";
    let modifiers = declaration.part("modifiers").map(NodeExt::parts).unwrap_or_default();
    let hiding: Vec<_> =
        modifiers.iter().filter(|it| matches!(it.text(source), "private" | "static")).collect();
    let mut edits: Vec<_> = hiding
        .iter()
        .map(|it| {
            Edit::delete(it.start_byte()..source.len() - source[it.end_byte()..].trim_start().len())
        })
        .collect();
    let mut annotate = |path: &str| {
        let annotation = format!("@{}", writer.class(path));
        let start = declaration.start_byte();
        edits.insert(
            0,
            Edit::insert(
                start,
                annotation.clone()
                    + &unit.laid_out(
                        declaration,
                        if unit.text.starts_line(start) { "\n" } else { " " },
                    ),
            ),
        );
        format!("add `{annotation}`")
    };
    let summary = if why.contains("no @Nested") {
        annotate("org.junit.jupiter.api.Nested")
    } else if why.contains("no @Test") {
        annotate(
            match Writer::at(unit, sibling_test(unit, declaration).unwrap_or(declaration)).framework
            {
                Framework::Jupiter => "org.junit.jupiter.api.Test",
                Framework::TestNg => "org.testng.annotations.Test",
                _ => "org.junit.Test",
            },
        )
    } else if why.contains("extends TestCase") && !is_class {
        let (first, rest) = test.split_at(test.chars().next().map_or(0, char::len_utf8));
        test = fresh_name(&format!("test{}{rest}", first.to_uppercase()), "", |it| {
            unit.text.has_word(0..source.len(), it)
        });
        edits = vec![Edit::replace(name.byte_range(), &test)];
        format!("rename it `{test}`")
    } else if why.contains("it is private") || why.contains("it is static") {
        format!(
            "drop its `{}`",
            hiding.iter().map(|it| it.text(source)).collect::<Vec<_>>().join(" ")
        )
    } else {
        return Err(obstacle::stays_hidden(why));
    };
    Ok(writer.finish(Repair::new(summary, edits).adding_test(test)))
}

/// A test of the same class, whose annotation shows the framework.
fn sibling_test<'t>(unit: &Unit, declaration: Node<'t>) -> Option<Node<'t>> {
    let is_test =
        |it: &Node| annotations(*it).iter().any(|it| simple_name(it.name(unit.source)) == "Test");
    declaration.parent()?.parts().into_iter().find(is_test)
}
