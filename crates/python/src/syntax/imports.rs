//! Finds, adds and removes a module's top-level imports.

use greenrot_core::model::Span;
use greenrot_repair::{Edit, Outline, Text};
use ruff_python_ast::helpers::{any_over_body, is_docstring_stmt};
use ruff_python_ast::{Alias, Expr, Stmt};
use ruff_python_stdlib::sys::is_known_standard_library;
use ruff_text_size::Ranged;

use super::module::{parse, range};

/// The name that `import library` or `import library as name` binds.
pub fn name_of_module<'a>(body: &'a [Stmt], library: &'a str) -> Option<&'a str> {
    let mut aliases = body.iter().filter_map(Stmt::as_import_stmt).flat_map(|it| &it.names);
    aliases.find_map(|alias| match &alias.asname {
        Some(name) => (&alias.name == library).then_some(name.as_str()),
        None => (top(&alias.name) == library).then_some(library),
    })
}

/// The name that `from library import member` binds.
pub fn name_of_member<'a>(body: &'a [Stmt], library: &str, member: &str) -> Option<&'a str> {
    let imports = body.iter().filter_map(Stmt::as_import_from_stmt);
    let own = imports.filter(|it| it.level == 0 && it.module.as_deref() == Some(library));
    own.flat_map(|it| &it.names).find(|alias| &alias.name == member).map(bound_name)
}

/// Adds an import, given as `library`, or as `library:member` to extend an existing `from` import.
pub fn add(source: &str, import: &str) -> Option<Edit> {
    let parsed = parse(source).ok()?;
    match import.split_once(':') {
        Some((library, member)) => add_member(Text(source), parsed.suite(), library, member),
        None => add_module(Text(source), parsed.suite(), import),
    }
}

fn add_member(text: Text, body: &[Stmt], library: &str, member: &str) -> Option<Edit> {
    let mut imports = body.iter().filter_map(Stmt::as_import_from_stmt);
    let names = &imports.find(|it| it.level == 0 && it.module.as_deref() == Some(library))?.names;
    let next = range(names.iter().find(|it| it.name.as_str() > member).or(names.last())?).start;
    let gap = if text.starts_line(next) { format!("\n{}", text.indent(next)) } else { " ".into() };
    let is_new = name_of_member(body, library, member).is_none();
    is_new.then(|| Edit::insert(next, format!("{member},{gap}")))
}

/// Puts `import library` among the leading imports: standard ones first, as isort has them.
fn add_module(text: Text, body: &[Stmt], library: &str) -> Option<Edit> {
    if name_of_module(body, library) == Some(library) {
        return None;
    }
    let docstring = body.first().filter(|first| is_docstring_stmt(first));
    let rest = &body[usize::from(docstring.is_some())..];
    let leading: Vec<_> = rest.iter().map_while(|it| Some((it, sort_key(it)?))).collect();
    let own = (section(library), false, library);
    let line = format!("import {library}");
    let position = leading.iter().position(|(_, key)| *key > own).unwrap_or(leading.len());
    // Do not split a group of imports that is not sorted.
    let parts_a_paragraph = |at: &usize| {
        let (above, below) = (leading[at - 1], leading[*at]);
        above.1.0 != own.0 && text.next_line(above.0.end().into()) == range(below.0).start
    };
    let is_inside = |at: &usize| (1..leading.len()).contains(at) && parts_a_paragraph(at);
    let position = (position..).find(|at| !is_inside(at)).unwrap_or(position);
    let joins_next = leading.get(position).is_some_and(|(_, key)| (key.0, key.1) == (own.0, false));
    let previous =
        position.checked_sub(1).map(|it| leading[it]).filter(|it| it.1.0 == own.0 || !joins_next);
    Some(match (previous, leading.get(position), docstring) {
        (Some((statement, key)), ..) => {
            let gap = if key.0 == own.0 { "" } else { "\n" };
            text.insert_below(statement.end().into(), "", &format!("{gap}{line}"))
        }
        (None, Some((statement, key)), _) => {
            // Assume that a `from` import is the project's own, which isort puts in a later group.
            let gap = if key.0 == own.0 && (own.0 == 1 || !key.1) { "" } else { "\n\n" };
            text.insert_above(statement.start().into(), "", &format!("{line}{gap}"))
        }
        (None, None, Some(docstring)) => {
            text.insert_below(docstring.end().into(), "", &format!("\n{line}"))
        }
        (None, None, None) => text.insert_above(
            after_header(text, range(rest.first()?).start),
            "",
            &format!("{line}\n\n\n"),
        ),
    })
}

/// Where the comments above the first statement start, not counting a shebang or a coding line.
fn after_header(text: Text, first: usize) -> usize {
    let is_own = |at: &usize| {
        let line = text.line(*at);
        line.starts_with('#') && !line.starts_with("#!") && !line.contains("coding")
    };
    let above = std::iter::successors(text.previous_line(first), |at| text.previous_line(*at));
    above.take_while(is_own).last().unwrap_or(first)
}

/// An import's isort order: its section, whether it is a `from` import, and its module.
fn sort_key(statement: &Stmt) -> Option<(u8, bool, &str)> {
    match statement {
        Stmt::Import(it) => it.names.first().map(|it| (section(&it.name), false, it.name.as_str())),
        Stmt::ImportFrom(it) if it.level > 0 => Some((3, true, "")),
        Stmt::ImportFrom(it) => it.module.as_deref().map(|name| (section(name), true, name)),
        _ => None,
    }
}

fn section(module: &str) -> u8 {
    match top(module) {
        "__future__" => 0,
        top if (8..=15).any(|minor| is_known_standard_library(minor, top)) => 1,
        _ => 2,
    }
}

pub fn outline(source: &str) -> Result<Outline, String> {
    let (parsed, text) = (parse(source)?, Text(source));
    let mut outline = Outline::default();
    any_over_body(&parsed.syntax().body, |expr| {
        match expr {
            Expr::Name(name) => _ = outline.used.insert(name.id.to_string()),
            // A string may refer to an import, as in `__all__`.
            Expr::StringLiteral(it) if it.value.len() < 80 => {
                _ = outline.used.insert(it.value.to_string())
            }
            _ => {}
        }
        false
    });
    for statement in &parsed.syntax().body {
        let aliases = match statement {
            Stmt::Import(it) => &it.names,
            Stmt::ImportFrom(it) => &it.names,
            _ => continue,
        };
        for (position, alias) in aliases.iter().enumerate() {
            let own = if aliases.len() == 1 { range(statement) } else { range(alias) };
            let lines = text.lines(own.clone());
            let is_alone = text.starts_line(own.start)
                && source[own.end..lines.end].trim().trim_end_matches(',').is_empty();
            let removal = match (position.checked_sub(1), aliases.get(position + 1)) {
                _ if is_alone
                    && (aliases.len() == 1
                        || source[..own.start].trim_end().ends_with([',', '('])) =>
                {
                    text.lines_to_drop(own)
                }
                (_, Some(next)) => own.start..range(next).start,
                (Some(previous), None) => range(&aliases[previous]).end..own.end,
                (None, None) => continue,
            };
            // An import with a comment, such as `noqa`, is there on purpose.
            if !source[removal.clone()].contains('#') {
                outline
                    .imports
                    .push((bound_name(alias).to_owned(), Span::new(removal.start, removal.end)));
            }
        }
    }
    Ok(outline)
}

fn bound_name(alias: &Alias) -> &str {
    alias.asname.as_deref().unwrap_or(top(&alias.name))
}

fn top(module: &str) -> &str {
    module.split('.').next().unwrap_or(module)
}
