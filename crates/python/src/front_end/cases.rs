//! Finds the statements of a test that behave the same in all its cases.
//!
//! This is a taint analysis. Its sources are the test's parameters, `self` and the variables of
//! subtests. When in doubt, the analysis treats a statement as tainted.

use std::cell::LazyCell;

use greenrot_core::model::Span;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprCall, Stmt, StmtFunctionDef, StmtIf, StmtWith};
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Callee;
use super::resolve::{At, Resolver};
use crate::ast::{blocks, head, keyword, last_name, mentions, span, statements_of_scope};

/// Built-ins that neither change their arguments nor read anything else.
#[rustfmt::skip]
const PURE: [&str; 27] = [
    "abs", "all", "any", "bool", "bytes", "dict", "enumerate", "float", "frozenset", "hasattr",
    "int", "isinstance", "len", "list", "max", "min", "print", "range", "repr", "reversed",
    "round", "set", "sorted", "str", "sum", "tuple", "zip",
];

/// The analysis gives up on a loop whose taint still spreads after this many passes.
const MOST_ROUNDS: usize = 4;

pub fn same_in_all(resolver: &Resolver, at: At, test: &StmtFunctionDef) -> Vec<Span> {
    let mut analysis = Analysis {
        resolver,
        at,
        tainted: test.parameters.iter().map(|it| it.name().as_str()).collect(),
        aliases: FxHashMap::default(),
        state_is_tainted: false,
        gave_up: false,
        in_loop: false,
        spans: Vec::new(),
    };
    analysis.state_is_tainted = analysis.cases_differ_unseen(test);
    analysis.block(&test.body, false);
    analysis.spans
}

struct Analysis<'a> {
    resolver: &'a Resolver<'a>,
    at: At,
    tainted: FxHashSet<&'a str>,
    /// Untainted variables that may share an object.
    aliases: FxHashMap<&'a str, Vec<&'a str>>,
    /// Whether globals and the results of calls may differ by case, for example after a `patch`.
    state_is_tainted: bool,
    gave_up: bool,
    in_loop: bool,
    spans: Vec<Span>,
}

/// What a piece of code refers to.
#[derive(Default)]
struct Uses<'a> {
    variables: Vec<&'a str>,
    /// The calls that may change something, each with its range in `variables`.
    calls: Vec<(&'a ExprCall, std::ops::Range<usize>)>,
    defines_function: bool,
}

impl<'a> Analysis<'a> {
    /// Whether the cases may differ in shared state. That is so if they come from a fixture, or if
    /// the test takes a fixture that it never reads.
    fn cases_differ_unseen(&self, test: &'a StmtFunctionDef) -> bool {
        let uses = LazyCell::new(|| self.uses(|it| it.visit_body(&test.body)));
        let text = &self.resolver.layout.sources[self.at.file as usize].text;
        let is_declared =
            |name: &str| test.decorator_list.iter().any(|it| text[span(it).range()].contains(name));
        let is_seen = |name: &str| is_declared(name) || uses.variables.contains(&name);
        let names = test.parameters.iter().map(|it| it.name().as_str());
        let names: Vec<_> = names.filter(|name| *name != "self" && *name != "subtests").collect();
        let has_own_cases = names.iter().any(|name| is_declared(name)) || has_subtest(&test.body);
        !has_own_cases || is_declared("indirect=") || !names.iter().all(|name| is_seen(name))
    }

    /// Returns whether the block is the same in all cases. A `guarded` one runs only in some.
    fn block(&mut self, block: &'a [Stmt], guarded: bool) -> bool {
        let mut all_listed = true;
        for statement in block {
            let listed_before = self.spans.len();
            if self.statement(statement, guarded) && !guarded {
                self.spans.truncate(listed_before);
                self.spans.push(span(statement));
            } else {
                all_listed = false;
            }
        }
        all_listed
    }

    /// Returns whether the whole statement is the same in all cases.
    fn statement(&mut self, statement: &'a Stmt, guarded: bool) -> bool {
        match statement {
            Stmt::If(choice) => self.if_statement(choice, guarded),
            Stmt::For(it) => {
                let same = self.expression(&it.iter, guarded);
                self.spans.extend(same.then(|| head(it, &*it.iter)));
                let target = self.uses(|uses| uses.visit_expr(&it.target)).variables;
                if same && !has_subtest(&it.body) {
                    let source = self.uses(|uses| uses.visit_expr(&it.iter)).variables;
                    self.link(&[target, source].concat());
                } else {
                    self.taint(&target);
                }
                self.loop_body(statement, guarded || !same) && same
            }
            Stmt::While(_) => self.loop_body(statement, guarded),
            Stmt::With(with) => self.with_statement(with, guarded),
            Stmt::Try(_) | Stmt::Match(_) => {
                let uses = self.uses(|it| it.visit_stmt(statement));
                let same = !self.is_tainted(&uses);
                if let (false, Stmt::Match(_)) = (same, statement) {
                    self.taint(&uses.variables);
                }
                self.blocks(statement, guarded || !same) && same
            }
            _ => self.simple_statement(statement, guarded),
        }
    }

    fn blocks(&mut self, statement: &'a Stmt, guarded: bool) -> bool {
        let listed = blocks(statement).into_iter().map(|block| self.block(block, guarded));
        listed.filter(|listed| !listed).count() == 0
    }

    fn if_statement(&mut self, choice: &'a StmtIf, guarded: bool) -> bool {
        let mut same = self.expression(&choice.test, guarded);
        self.spans.extend(same.then(|| head(choice, &*choice.test)));
        let mut all_listed = self.block(&choice.body, guarded || !same);
        for clause in &choice.elif_else_clauses {
            same &= clause.test.as_ref().is_none_or(|it| self.expression(it, guarded || !same));
            let head = clause.test.as_ref().map_or(keyword(clause, "else"), |it| head(clause, it));
            self.spans.extend(same.then_some(head));
            all_listed &= self.block(&clause.body, guarded || !same);
        }
        all_listed && same
    }

    /// One iteration may taint what the next reads, so the outermost loop is run to a fixed point.
    fn loop_body(&mut self, statement: &'a Stmt, guarded: bool) -> bool {
        let is_outermost = !std::mem::replace(&mut self.in_loop, true);
        let (listed_before, mut rounds) = (self.spans.len(), 0);
        loop {
            let before = (self.tainted.len(), self.state_is_tainted);
            let condition = statement.as_while_stmt().map(|it| &*it.test);
            let same = condition.is_none_or(|it| self.expression(it, guarded));
            self.spans.extend(condition.filter(|_| same).map(|it| head(statement, it)));
            let may_jump = self.may_jump_by_case(statement);
            let all_listed = self.blocks(statement, guarded || !same || may_jump);
            if !is_outermost {
                return all_listed && same;
            }
            if before == (self.tainted.len(), self.state_is_tainted) {
                self.in_loop = false;
                return all_listed && same;
            }
            self.spans.truncate(listed_before);
            rounds += 1;
            self.gave_up |= rounds == MOST_ROUNDS;
        }
    }

    fn may_jump_by_case(&self, statement: &'a Stmt) -> bool {
        let inside = statements_of_scope(std::slice::from_ref(statement));
        inside.iter().any(|it| matches!(it, Stmt::Break(_) | Stmt::Continue(_)))
            && self.is_tainted(&self.uses(|it| it.visit_stmt(statement)))
    }

    fn with_statement(&mut self, with: &'a StmtWith, guarded: bool) -> bool {
        let uses = self.uses(|it| with.items.iter().for_each(|item| it.visit_with_item(item)));
        let is_subtest = is_subtest(with);
        let same = !is_subtest && !self.is_tainted(&uses);
        if same && !guarded {
            self.link(&uses.variables);
        } else {
            self.taint(&uses.variables);
            self.state_is_tainted |= !is_subtest && !uses.calls.is_empty();
        }
        // The context manager may swallow an exception that only some cases raise.
        let may_raise = || self.is_tainted(&self.uses(|it| it.visit_body(&with.body)));
        self.block(&with.body, guarded || !same || may_raise()) && same
    }

    fn simple_statement(&mut self, statement: &'a Stmt, guarded: bool) -> bool {
        let uses = self.uses(|it| it.visit_stmt(statement));
        let same = !self.is_tainted(&uses);
        let only_reads = matches!(statement, Stmt::Assert(_) | Stmt::Expr(_) | Stmt::Return(_));
        if only_reads {
            self.pass_to_calls(&uses, guarded);
        } else if same && !guarded {
            self.link(&uses.variables);
        } else {
            self.taint(&uses.variables);
        }
        self.state_is_tainted |= (guarded || !same) && self.changes_state(statement, &uses);
        // Whether a function is ever called depends on the statements after it.
        same && !uses.defines_function
    }

    /// Returns whether the expression's value is the same in all cases.
    fn expression(&mut self, expr: &'a Expr, guarded: bool) -> bool {
        let uses = self.uses(|it| it.visit_expr(expr));
        let same = !self.is_tainted(&uses);
        self.pass_to_calls(&uses, guarded);
        same && !uses.defines_function
    }

    /// Spreads taint among the inputs of each call, as a call may store any of them in any other.
    fn pass_to_calls(&mut self, uses: &Uses<'a>, guarded: bool) {
        for (_, inputs) in &uses.calls {
            let inputs = &uses.variables[inputs.clone()];
            if guarded || self.state_is_tainted || inputs.iter().any(|it| self.tainted.contains(it))
            {
                self.taint(inputs);
            } else {
                self.link(inputs);
            }
        }
    }

    /// Whether the statement is meant to change an object that the test did not create.
    fn changes_state(&self, statement: &Stmt, uses: &Uses) -> bool {
        let is_foreign =
            |expr: &Expr| !expr.is_name_expr() && !root(expr).is_some_and(|it| self.is_own(it));
        match statement {
            Stmt::Expr(it) => uses.calls.last().is_some_and(|(call, _)| {
                let name = last_name(&call.func).unwrap_or_default().trim_start_matches('_');
                let checks = ["assert", "check", "verify"].iter().any(|it| name.starts_with(it));
                call.end() == it.end()
                    && !checks
                    && (call.func.is_name_expr() || is_foreign(&call.func))
            }),
            Stmt::Assign(it) => {
                it.targets.iter().any(|it| !it.is_tuple_expr() && is_foreign(it))
                    || uses
                        .calls
                        .iter()
                        .any(|(call, _)| mentions(&call.func, &["patch", "monkeypatch"]))
            }
            Stmt::AugAssign(it) => is_foreign(&it.target),
            _ => false,
        }
    }

    /// Whether the test assigns this variable itself.
    fn is_own(&self, name: &str) -> bool {
        use super::scopes::Binding::{Import, Parameter};
        let first = self.resolver.scope(self.at).bindings.get(name).and_then(|it| it.first());
        first.is_some_and(|it| !matches!(it, Parameter(_) | Import(_)))
    }

    fn is_tainted(&self, uses: &Uses) -> bool {
        let reads_state =
            || !uses.calls.is_empty() || !uses.variables.iter().all(|it| self.is_own(it));
        self.gave_up
            || uses.variables.iter().any(|it| self.tainted.contains(it))
            || (self.state_is_tainted && reads_state())
    }

    fn link(&mut self, variables: &[&'a str]) {
        for pair in variables.windows(2).filter(|pair| pair[0] != pair[1]) {
            self.aliases.entry(pair[0]).or_default().push(pair[1]);
            self.aliases.entry(pair[1]).or_default().push(pair[0]);
        }
    }

    fn taint(&mut self, variables: &[&'a str]) {
        let mut pending = variables.to_vec();
        while let Some(variable) = pending.pop() {
            self.tainted.insert(variable);
            pending.extend(self.aliases.remove(variable).into_iter().flatten());
        }
    }

    fn uses(&self, visit: impl FnOnce(&mut Collector<'a>)) -> Uses<'a> {
        let mut collector =
            Collector { resolver: self.resolver, at: self.at, uses: Uses::default() };
        visit(&mut collector);
        collector.uses
    }
}

struct Collector<'a> {
    resolver: &'a Resolver<'a>,
    at: At,
    uses: Uses<'a>,
}

impl<'a> Visitor<'a> for Collector<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let name = match statement {
            Stmt::FunctionDef(function) => Some(function.name.as_str()),
            Stmt::ClassDef(class) => Some(class.name.as_str()),
            _ => None,
        };
        self.uses.variables.extend(name);
        self.uses.defines_function |= name.is_some();
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) => self.uses.variables.push(&name.id),
            Expr::Call(call) => self.call(call),
            _ => {
                self.uses.defines_function |= expr.is_lambda_expr();
                visitor::walk_expr(self, expr);
            }
        }
    }
}

impl<'a> Collector<'a> {
    fn call(&mut self, call: &'a ExprCall) {
        let first = self.uses.variables.len();
        let name = call.func.as_name_expr().map(|it| it.id.as_str());
        let owner = name.and_then(|name| self.resolver.bindings(name, self.at)).map(|it| it.1);
        let is_check = matches!(
            self.resolver.callee(&call.func, self.at),
            Callee::Assertion(_) | Callee::Fail | Callee::Skip
        );
        // Neither a global function nor the `self` of `self.assertEqual` is an input.
        let is_plain = name.is_some() && owner != Some(self.at);
        let is_own_check = is_check
            && call.func.as_attribute_expr().is_some_and(|it| {
                it.value.as_name_expr().is_some_and(|it| it.id == "self" || it.id == "pytest")
            });
        if !is_plain && !is_own_check {
            self.visit_expr(&call.func);
        }
        self.visit_arguments(&call.arguments);
        if !is_check && !name.is_some_and(|name| owner.is_none() && PURE.contains(&name)) {
            self.uses.calls.push((call, first..self.uses.variables.len()));
        }
    }
}

/// `a` for `a.b[c].d()`.
fn root(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(it) => root(&it.value),
        Expr::Subscript(it) => root(&it.value),
        Expr::Call(it) => root(&it.func),
        _ => None,
    }
}

fn is_subtest(with: &StmtWith) -> bool {
    with.items.iter().any(|item| {
        let manager = &item.context_expr;
        last_name(manager) == Some("subTest") || root(manager) == Some("subtests")
    })
}

fn has_subtest(block: &[Stmt]) -> bool {
    statements_of_scope(block).into_iter().filter_map(Stmt::as_with_stmt).any(is_subtest)
}
