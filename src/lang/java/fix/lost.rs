//! A test that no runner sees is declared as its runner expects.

use tree_sitter::Node;

use super::super::lost::why;
use super::super::syntax::{NodeExt, annotations, simple_name};
use super::idiom::{Framework, Writer};
use super::unit::Unit;
use crate::mend::names::capitalized;
use crate::mend::{Edit, Mend, Repair, obstacle};
use crate::verdict::Finding;

pub fn mend(unit: &Unit, name: Node, finding: &Finding) -> Mend {
    let (source, cause) = (unit.source, finding.detail.as_deref().unwrap_or_default());
    let declaration = name.parent().ok_or("it is no declaration")?;
    let mut writer = Writer::at(unit, sibling_test(unit, declaration).unwrap_or(declaration));
    let framework = writer.framework;
    let mut test = unit.code(name).to_owned();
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
    let summary = if cause == why::NOT_NESTED {
        annotate("org.junit.jupiter.api.Nested")
    } else if cause == why::NOT_ANNOTATED {
        annotate(match framework {
            Framework::Jupiter => "org.junit.jupiter.api.Test",
            Framework::TestNg => "org.testng.annotations.Test",
            _ => "org.junit.Test",
        })
    } else if cause == why::NOT_NAMED_TEST {
        let wish = format!("test{}", capitalized(&test));
        test = unit.names.pick_for_scope(&[&wish], 0..source.len(), name.start_byte());
        edits = vec![Edit::replace(name.byte_range(), &test)];
        format!("rename it `{test}`")
    } else if [why::PRIVATE_CLASS, why::STATIC_CLASS, why::PRIVATE_METHOD, why::STATIC_METHOD]
        .contains(&cause)
    {
        format!(
            "drop its `{}`",
            hiding.iter().map(|it| it.text(source)).collect::<Vec<_>>().join(" ")
        )
    } else {
        return Err(obstacle::stays_hidden(cause));
    };
    Ok(writer.finish(Repair::new(summary, edits).adding_test(test)))
}

/// A test of the same class, whose annotation shows the framework.
fn sibling_test<'t>(unit: &Unit, declaration: Node<'t>) -> Option<Node<'t>> {
    let is_test =
        |it: &Node| annotations(*it).iter().any(|it| simple_name(it.name(unit.source)) == "Test");
    declaration.parent()?.parts().into_iter().find(is_test)
}
