//! What a module defines and imports, for `--since`.

use greenrot_harness::language::{Definition, Governs, Symbols, module_keys};

use super::targets::{joined, without_extension};
use crate::library::{Declared, declaration_of};
use crate::tree::{Kind, Node, Tree};

pub fn of(path: &str, tree: &Tree) -> Symbols {
    let keys = module_keys(module_of(path));
    let is_a_module = |text: &Node| {
        text.parent().is_some_and(|it| {
            matches!(it.kind(), Kind::Import | Kind::Export)
                || it.text().starts_with("import(")
                || ["require", "mock", "requireActual", "importActual"].contains(&it.last_name())
        })
    };
    let key = |name: &str| match name.split_once('/') {
        _ if name.starts_with('.') => Some(format!("/{}", module_of(&joined(path, name)?))),
        Some((_alias, rest)) => Some(module_of(rest).to_owned()),
        None => Some(name.to_owned()),
    };
    let uses = tree.nodes().filter(is_a_module).filter_map(|it| key(it.quoted()?)).collect();
    let mut definitions = Vec::new();
    tree.node(0).children().for_each(|statement| define(statement, None, &mut definitions));
    Symbols { keys, uses, definitions }
}

fn module_of(path: &str) -> &str {
    without_extension(path).trim_end_matches("/index")
}

/// `suite` is the `describe` that the statement is in.
fn define(statement: Node, suite: Option<Node>, found: &mut Vec<Definition>) {
    let (span, code) = (statement.span(), statement.text());
    let declared = declaration_of(statement.value());
    let declares_a_test = |it: Node| declaration_of(it).is_some_and(|it| it.what == Declared::Test);
    let names = || declared_names(statement);
    let all_around = suite.map_or(Governs::Users, |it| Governs::Part(it.span()));
    match (declared.map(|it| (it.what, it.body)), statement.kind()) {
        (Some((Declared::Suite, Some(body))), _) if body.body().is(Kind::Block) => {
            found.push(Definition::governing(span, Governs::Itself));
            body.body().children().for_each(|inner| define(inner, Some(statement), found));
        }
        (Some((Declared::Hook(_), _)), _) => found.push(Definition::governing(span, all_around)),
        (_, Kind::Import) if statement.children().len() > 1 => {
            for specifier in statement.children().filter(|it| it.is(Kind::Specifier)) {
                found.push(Definition {
                    is_private: true,
                    source: statement.last().span(),
                    ..Definition::new(specifier.span(), [specifier.last().text()])
                });
            }
        }
        // Its importers choose their own names for it.
        _ if code.starts_with("export default") || code.starts_with("export *") => {
            found.push(Definition::governing(span, Governs::Users))
        }
        _ if let Some(names) = exported_names(statement) => {
            for (part, name) in names {
                found.push(Definition::new(part.span(), [name]));
            }
        }
        (None, kind) if is_a_declaration(kind, statement) && names().next().is_some() => {
            let is_private = !statement.is(Kind::Export);
            found.push(Definition { is_private, ..Definition::new(span, names()) });
        }
        _ if statement.descendants().any(declares_a_test) => {
            found.push(Definition {
                declares_tests: true,
                ..Definition::governing(span, Governs::Itself)
            });
        }
        _ => {
            // A call in a `describe` may be of a function that declares tests.
            let declares_tests = suite.is_some() && statement.value().is(Kind::Call);
            found.push(Definition { declares_tests, ..Definition::governing(span, all_around) });
        }
    }
}

fn is_a_declaration(kind: Kind, statement: Node) -> bool {
    matches!(kind, Kind::Declaration { .. } | Kind::Function { .. } | Kind::Export)
        || statement.last().is(Kind::Class)
}

/// The variables that a declaration makes, without those inside its functions.
fn declared_names(statement: Node<'_>) -> impl Iterator<Item = &str> {
    let declaration = if statement.is(Kind::Export) { statement.first() } else { statement };
    let is_named = declaration.is_function() || declaration.last().is(Kind::Class);
    let parts = declaration.own_parts().take(if is_named { 2 } else { usize::MAX });
    parts.filter(|it| it.is(Kind::Binding)).map(Node::text)
}

/// The parts of `exports.a = ...` and `module.exports = { a, b }`, with their names.
fn exported_names<'a>(statement: Node<'a>) -> Option<Vec<(Node<'a>, &'a str)>> {
    let value = statement.value();
    if !value.is(Kind::Assignment) {
        return None;
    }
    let (target, exported) = (value.first(), value.last());
    if target.is(Kind::Member) && ["exports", "module.exports"].contains(&target.first().text()) {
        return Some(vec![(statement, target.last_name())]);
    }
    let is_a_table = target.text() == "module.exports"
        && exported.is(Kind::Object)
        && exported.children().all(|it| it.is(Kind::Property));
    is_a_table.then(|| exported.children().map(|it| (it, it.first().text())).collect())
}
