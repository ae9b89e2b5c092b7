//! The marks and settings by which a runner may skip a test, or expect it to fail.

use ruff_python_ast::{Decorator, Expr, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::layout::ancestors;
use super::resolve::{At, Resolver};
use crate::ast::{fixture_decorator, last_name, option, span};

/// Decorators that leave a test to run as it is written. Any other one may hide a skip.
#[rustfmt::skip]
const HARMLESS: [&str; 16] = [
    "patch", "object", "dict", "multiple", "staticmethod", "classmethod", "given", "example", "settings",
    "override_settings", "modify_settings", "ignore_warnings", "freeze_time", "activate", "expand", "contextmanager",
];

const SKIPS: [&str; 5] = ["skip(", "skipif", "skipTest", "SkipTest", "xfail"];

impl Resolver<'_> {
    pub fn file_may_skip(&self, file: u32) -> bool {
        let source = &self.layout.sources[file as usize];
        let skips = |statement: &Stmt| match statement {
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) | Stmt::Import(_) | Stmt::ImportFrom(_) => {
                false
            }
            Stmt::Assign(it) if last_name(&it.targets[0]) == Some("pytestmark") => {
                self.marks_may_skip(file, &it.value)
            }
            // Any other mark that is assigned counts where it is used.
            Stmt::Assign(_) => self.code(file, statement).contains("importorskip"),
            _ => mentions_a_skip(self.code(file, statement)),
        };
        !self.conventions.is_collected_by_default(&source.path)
            || self.is_ignored_by_a_conftest(&source.path)
            || self.scopes(file).body.iter().any(skips)
    }

    pub fn class_may_skip(&self, file: u32, class: &StmtClassDef) -> bool {
        let skips = |statement: &Stmt| {
            statement.as_assign_stmt().is_some_and(|it| match last_name(&it.targets[0]) {
                Some("pytestmark") => self.marks_may_skip(file, &it.value),
                name => name == Some("skip"),
            })
        };
        self.is_conditional(file, class)
            || self.decorators_may_skip(file, &class.decorator_list)
            || class.body.iter().any(skips)
    }

    pub fn function_may_skip(&self, at: At, function: &StmtFunctionDef, is_test: bool) -> bool {
        let scope = self.scope(at);
        let is_in_a_plain_test_case = || {
            let class = At { scope: scope.parent, ..at };
            self.lineage(class).iter().any(|it| self.has_foreign_test_case(*it))
                && !self.layout.sources[at.file as usize].text.contains("AsyncioTestCase")
        };
        // No runner starts a generator, nor does a plain `TestCase` await a coroutine.
        // A function that returns something, such as `test_suite`, is seldom a test.
        let may_not_start = || {
            scope.yields
                || !scope.results.is_empty()
                || (function.is_async && is_in_a_plain_test_case())
        };
        mentions_a_skip(self.code(at.file, function))
            || (is_test
                && (self.is_conditional(at.file, function)
                    || self.scopes(at.file).deleted.contains(function.name.as_str())))
            || fixture_decorator(function)
                .and_then(|it| option(it, "params"))
                .is_some_and(|it| self.code(at.file, it) == "[]")
            || (is_test && may_not_start())
            || (fixture_decorator(function).is_none()
                && self.decorators_may_skip(at.file, &function.decorator_list))
    }

    /// Whether a definition is under an `if` or a `try` at the top of its module.
    fn is_conditional(&self, file: u32, definition: &impl Ranged) -> bool {
        let body = self.scopes(file).body;
        let holder = body.get(body.partition_point(|it| it.end() <= definition.start()));
        holder.is_some_and(|it| !matches!(it, Stmt::FunctionDef(_) | Stmt::ClassDef(_)))
    }

    fn is_ignored_by_a_conftest(&self, path: &str) -> bool {
        ancestors(path).any(|folder| {
            let conftest =
                self.conftest_in(folder).map(|it| &self.layout.sources[it as usize].text);
            let rules = conftest.and_then(|it| it.split_once("collect_ignore")).map(|it| it.1);
            let mut names = path[folder.len()..].split('/').filter(|it| !it.is_empty());
            rules.is_some_and(|rules| {
                names
                    .any(|name| ['"', '\''].iter().any(|it| rules.contains(&format!("{name}{it}"))))
            })
        })
    }

    fn decorators_may_skip(&self, file: u32, decorators: &[Decorator]) -> bool {
        decorators.iter().any(|it| self.marks_may_skip(file, &it.expression))
    }

    fn marks_may_skip(&self, file: u32, marks: &Expr) -> bool {
        if let Expr::List(list) = marks {
            return list.iter().any(|it| self.marks_may_skip(file, it));
        }
        let (code, name) = (self.code(file, marks), last_name(marks).unwrap_or_default());
        let is_a_mark = code.split('(').next().is_some_and(|callee| callee.contains("mark."));
        match name {
            _ if HARMLESS.contains(&name) && !is_a_mark => false,
            _ if !is_a_mark || name.starts_with("skip") || name == "xfail" => true,
            "parametrize" => {
                let cases = marks.as_call_expr().and_then(|it| it.arguments.args.get(1));
                cases.is_some_and(|it| matches!(self.code(file, it), "[]" | "()"))
                    || code.contains("marks=")
            }
            _ => self.conventions.options_name(name) || self.a_hook_may_skip(name),
        }
    }

    fn a_hook_may_skip(&self, mark: &str) -> bool {
        let conftests = self.layout.sources.iter().filter(|it| it.path.ends_with("conftest.py"));
        conftests.map(|it| &it.text).any(|text| {
            let is_named =
                text.contains(&format!("\"{mark}\"")) || text.contains(&format!("'{mark}'"));
            is_named && mentions_a_skip(text)
        })
    }

    fn code(&self, file: u32, node: &impl Ranged) -> &str {
        &self.layout.sources[file as usize].text[span(node).range()]
    }
}

fn mentions_a_skip(code: &str) -> bool {
    (code.contains("kip") || code.contains("xfail")) && SKIPS.iter().any(|it| code.contains(it))
}
