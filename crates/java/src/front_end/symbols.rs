//! What a Java file defines and names, for `--since`.

use greenrot_core::model::Span;
use greenrot_core::model::names::words;
use greenrot_harness::language::{Definition, Governs, Symbols};
use greenrot_jvm::parser::{NodeExt, annotations, comments, has_modifier, simple_name};
use itertools::Itertools;
use tree_sitter::{Node, Tree};

use super::declarations::{is_class, members};
use crate::library::role_of_annotation;

/// A file's keys are the names of its classes, which need no import within a package.
pub fn of(tree: &Tree, text: &str) -> Symbols {
    let (root, comments) = (tree.root_node(), comments(tree, text));

    let types = words(text).filter(|(at, word)| {
        word.starts_with(char::is_uppercase) && !Span::any_holds(&comments, *at)
    });
    let mut symbols = Symbols {
        uses: types.map(|it| it.1).unique().map(String::from).collect(),
        ..Symbols::default()
    };
    for part in root.parts() {
        let name = simple_name(part.text(text).trim_end_matches([';', ' ']));
        if is_class(part) {
            symbols.keys.push(part.name(text).to_owned());
            define_class(part, text, &mut symbols.definitions);
        } else if part.kind() == "import_declaration" && name != "*" {
            symbols
                .definitions
                .push(Definition { is_private: true, ..Definition::new(part.span(), [name]) });
        } else if part.kind() != "package_declaration" {
            symbols
                .definitions
                .push(Definition::governing(part.span(), Governs::Part(root.span())));
        }
    }
    symbols
}

/// A static method stands by itself, and so does any plain method of a class with tests or set-up.
/// Those of another class, such as a fake, may be called by code that never names them.
fn define_class(class: Node, text: &str, found: &mut Vec<Definition>) {
    found.push(Definition {
        is_private: has_modifier(class, "private", text),
        ..Definition::new(class.span(), [class.name(text)])
    });
    let members = class.field("body").map(members).unwrap_or_default();
    let has = |method: Node, test: &dyn Fn(&str) -> bool| {
        annotations(method).iter().any(|it| test(it.name(text)))
    };
    let is_set_up = |method: Node| {
        let is_a_test = has(method, &|it| simple_name(it) == "Test");
        !is_a_test
            && (has(method, &|it| role_of_annotation(it).is_some() || it == "Override")
                || ["setUp", "tearDown"].contains(&method.name(text)))
    };
    let is_a_test =
        |it: Node| it.name(text).starts_with("test") || has(it, &|it| it.ends_with("Test"));
    let is_for_tests = class.name(text).contains("Test") || members.iter().any(|it| is_a_test(*it));
    for member in members {
        if is_class(member) {
            define_class(member, text, found);
        } else if member.kind() == "method_declaration"
            && !is_set_up(member)
            && (is_for_tests || has_modifier(member, "static", text))
        {
            let is_private = has_modifier(member, "private", text);
            let overrides =
                !is_private && !has_modifier(member, "static", text) && !is_a_test(member);
            found.push(Definition {
                is_private,
                overrides,
                ..Definition::new(member.span(), [member.name(text)])
            });
        }
    }
}
