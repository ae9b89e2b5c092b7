//! What a module defines and imports, for `--since`.

use greenrot_core::model::Span;
use greenrot_harness::language::{Definition, Governs, Symbols, module_keys};
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{Decorator, Expr, Stmt, StmtClassDef, StmtFunctionDef};

use super::layout::ancestors;
use super::resolve::module_path;
use crate::ast::{blocks, does_nothing, fixture_decorator, last_name, option, span, string};
use crate::library::{FIXTURE_NAMES, SHARED_FIXTURE_NAMES};

/// pytest reads these variables of a module or a class by their names.
const SETTINGS: [&str; 5] =
    ["pytestmark", "pytest_plugins", "collect_ignore", "collect_ignore_glob", "__test__"];
/// A function with one of these decorators is found by other means than its name.
const REGISTRARS: [&str; 6] = ["given", "when", "then", "step", "hookimpl", "register"];

pub fn of(path: &str, text: &str, body: &[Stmt]) -> Symbols {
    let mut keys = module_keys(module_path(path));
    let name = path.rsplit('/').next().unwrap_or(path);
    // pytest loads these for every test below them.
    if ["conftest.py", "__init__.py"].contains(&name) {
        keys.extend(ancestors(path).next().map(|folder| format!("{folder}/")));
    }
    let uses = ancestors(path).map(|folder| format!("{folder}/")).collect();
    let mut imports = Imports { path, uses };
    imports.visit_body(body);
    let mut definitions = Vec::new();
    body.iter().for_each(|statement| define(statement, (name, text), &mut definitions));
    Symbols { keys, uses: imports.uses, definitions }
}

struct Imports<'a> {
    path: &'a str,
    uses: Vec<String>,
}

impl StatementVisitor<'_> for Imports<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let key = |dotted: &str| dotted.replace('.', "/");
        match statement {
            Stmt::Import(it) => self.uses.extend(it.names.iter().map(|it| key(&it.name))),
            Stmt::ImportFrom(it) => {
                let package =
                    (it.level as usize).checked_sub(1).and_then(|up| ancestors(self.path).nth(up));
                let parts =
                    package.into_iter().chain(it.module.as_deref()).filter(|it| !it.is_empty());
                let module = parts.map(key).collect::<Vec<_>>().join("/");
                let root = if package.is_some() { "/" } else { "" };
                let member = |name: &str| {
                    format!("{root}{}", format!("{module}/{name}").trim_start_matches('/'))
                };
                self.uses.extend(it.names.iter().map(|it| member(&it.name)));
                self.uses.push(format!("{root}{module}"));
            }
            Stmt::Assign(it) if last_name(&it.targets[0]) == Some("pytest_plugins") => {
                let plugins = match &*it.value {
                    Expr::List(list) => &list.elts[..],
                    Expr::Tuple(tuple) => &tuple.elts,
                    one => std::slice::from_ref(one),
                };
                self.uses.extend(plugins.iter().filter_map(string).map(key));
            }
            _ => walk_stmt(self, statement),
        }
    }
}

fn define(statement: &Stmt, file @ (file_name, text): (&str, &str), found: &mut Vec<Definition>) {
    let at = span(statement);
    let for_all = || Definition::governing(at, Governs::Users);
    let definition = match statement {
        _ if does_nothing(statement) => return,
        Stmt::FunctionDef(it) if runs_unasked(it) => for_all(),
        Stmt::FunctionDef(it) => Definition {
            overrides: fixture_decorator(it).is_some(),
            ..Definition::new(at, names_of(it))
        },
        Stmt::ClassDef(class) => return define_class(class, found),
        Stmt::Import(it) => {
            let names = it
                .names
                .iter()
                .flat_map(|it| it.asname.as_ref().unwrap_or(&it.name).split('.').next());
            Definition { is_private: true, ..Definition::new(at, names) }
        }
        Stmt::ImportFrom(it) if it.names.iter().any(|it| it.name.as_str() == "*") => for_all(),
        Stmt::ImportFrom(it) => {
            let source = Span { end: span(&it.names[0]).start, ..at };
            for alias in &it.names {
                let name = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
                // Every test below a conftest sees its names, but only those of fixtures matter to them.
                let is_no_fixture =
                    || [".", "("].iter().any(|it| text.contains(&format!("{name}{it}")));
                let is_private = file_name == "conftest.py" && is_no_fixture();
                let overrides = file_name == "conftest.py" && !is_private;
                found.push(Definition {
                    is_private,
                    overrides,
                    source,
                    ..Definition::new(span(alias), [name])
                });
            }
            return;
        }
        Stmt::Assign(_) | Stmt::AnnAssign(_) => match assigned_name(statement) {
            Some(name) if !SETTINGS.contains(&name) => Definition::new(at, [name]),
            _ => for_all(),
        },
        Stmt::If(_) if text[at.range()].starts_with("if __name__") => return,
        Stmt::If(_) | Stmt::Try(_) => {
            found.push(for_all());
            return blocks(statement)
                .into_iter()
                .flatten()
                .for_each(|inner| define(inner, file, found));
        }
        Stmt::Expr(it) if last_name(&it.value) == Some("scenarios") => {
            Definition { declares_tests: true, ..for_all() }
        }
        _ => for_all(),
    };
    found.push(definition);
}

/// The methods of a test class stand by themselves. Those of any other class, such as a fake, may
/// be called by code that never names them.
fn define_class(class: &StmtClassDef, found: &mut Vec<Definition>) {
    found.push(Definition::new(span(class), [class.name.as_str()]));
    let mut names = class.bases().iter().filter_map(last_name).chain([class.name.as_str()]);
    let has_a_test = || {
        class
            .body
            .iter()
            .filter_map(Stmt::as_function_def_stmt)
            .any(|it| it.name.starts_with("test"))
    };
    if !names.any(|name| name.contains("TestCase") || name.ends_with("Mixin")) && !has_a_test() {
        return;
    }
    for member in &class.body {
        match member {
            Stmt::FunctionDef(it) if !runs_unasked(it) => {
                let overrides = !it.name.starts_with("test");
                found.push(Definition { overrides, ..Definition::new(span(it), names_of(it)) });
            }
            Stmt::ClassDef(inner) => define_class(inner, found),
            _ => {}
        }
    }
}

fn runs_unasked(function: &StmtFunctionDef) -> bool {
    let name = function.name.as_str();
    let is_a_step =
        |it: &Decorator| last_name(&it.expression).is_some_and(|it| REGISTRARS.contains(&it));
    match fixture_decorator(function) {
        Some(fixture) => option(fixture, "autouse").is_some(),
        None => {
            FIXTURE_NAMES.contains(&name)
                || SHARED_FIXTURE_NAMES.contains(&name)
                || ["pytest_", "__", "load_tests"].iter().any(|it| name.starts_with(it))
                || (!name.starts_with("test") && function.decorator_list.iter().any(is_a_step))
        }
    }
}

fn names_of(function: &StmtFunctionDef) -> impl Iterator<Item = &str> {
    let alias = fixture_decorator(function).and_then(|it| string(option(it, "name")?));
    [function.name.as_str()].into_iter().chain(alias)
}

fn assigned_name(statement: &Stmt) -> Option<&str> {
    let target = match statement {
        Stmt::Assign(it) if it.targets.len() == 1 => &it.targets[0],
        Stmt::AnnAssign(it) => &*it.target,
        _ => return None,
    };
    Some(&target.as_name_expr()?.id)
}
