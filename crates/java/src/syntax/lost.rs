//! Repairs that make a runner collect a test that it misses.

use greenrot_core::model::Obstacle;
use greenrot_core::model::names::{first_word, is_misspelt_test};
use greenrot_jvm::parser::{NodeExt, annotations, simple_name};
use greenrot_repair::names::capitalized;
use greenrot_repair::{Edit, Repair};
use itertools::Itertools;
use tree_sitter::Node;

use super::idiom::{Framework, Writer};
use super::unit::Unit;

pub fn remove_obstacle(unit: &Unit, name: Node, obstacle: Obstacle) -> Option<Repair> {
    let (source, declaration, test) = (unit.source, name.parent()?, unit.code(name));
    let mut hiding = declaration.part("modifiers").map(NodeExt::parts).unwrap_or_default();
    hiding.retain(|it| matches!(it.text(source), "private" | "static"));
    let after_blanks = |at: usize| source.len() - source[at..].trim_start().len();
    let drops = hiding.iter().map(|it| Edit::delete(it.start_byte()..after_blanks(it.end_byte())));
    let repair = match obstacle {
        Obstacle::Annotation => {
            let mut writer =
                Writer::at(unit, sibling_test(unit, declaration).unwrap_or(declaration));
            let annotation = writer.class(match writer.framework {
                _ if declaration.kind() == "class_declaration" => "org.junit.jupiter.api.Nested",
                Framework::Jupiter => "org.junit.jupiter.api.Test",
                Framework::TestNg => "org.testng.annotations.Test",
                _ => "org.junit.Test",
            });
            let start = declaration.start_byte();
            let gap = if unit.text.starts_line(start) { "\n" } else { " " };
            let edit =
                Edit::insert(start, unit.laid_out(declaration, &format!("@{annotation}{gap}")));
            writer.finish(Repair::new(
                format!("add `@{annotation}`"),
                [edit].into_iter().chain(drops),
            ))
        }
        Obstacle::Name => {
            let slip = if is_misspelt_test(test) { first_word(test) } else { "" };
            let wish = format!("test{}", capitalized(&test[slip.len()..]));
            let test = unit.names.pick_for_scope(&[&wish], 0..source.len(), name.start_byte());
            let edit = Edit::replace(name.byte_range(), &test);
            return Some(Repair::new(format!("rename it `{test}`"), [edit]).adding_test(test));
        }
        Obstacle::Modifier => Repair::new(
            format!("drop its `{}`", hiding.iter().map(|it| it.text(source)).join(" ")),
            drops,
        ),
        _ => return None,
    };
    Some(repair.adding_test(test))
}

/// A test of the same class, whose annotation shows the framework.
fn sibling_test<'t>(unit: &Unit, declaration: Node<'t>) -> Option<Node<'t>> {
    let is_test =
        |it: &Node| annotations(*it).iter().any(|it| simple_name(it.name(unit.source)) == "Test");
    declaration.parent()?.parts().into_iter().find(is_test)
}
