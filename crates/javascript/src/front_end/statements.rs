//! Turns statements into steps, and puts a probe before each.

use greenrot_core::model::{
    Arm, Assertion, Block, Catches, Exit, Handler, Point, Span, Step, StepKind,
};

use super::flaws::{flaw_of, stands_in_for_fail};
use super::lower::Lowerer;
use super::probes::Question;
use crate::library::{self, Meaning};
use crate::tree::{Kind, Node};

impl<'a> Lowerer<'a, '_> {
    pub fn statements(&mut self, list: Node<'a>, steps: &mut Vec<Step>) {
        list.statements().into_iter().for_each(|it| self.statement(it, steps));
    }

    /// Lowers a block, or a single statement, which gets braces.
    fn block(&mut self, node: Node<'a>) -> Block {
        let (entry, mut steps) = (self.new_point(), Vec::new());
        let hit = self.probes.hit(entry);
        if node.is(Kind::Block) {
            self.probes.insert(node.start() + 1, format!("{hit};"));
            self.statements(node, &mut steps);
        } else {
            self.probes.before(node, format!("{{{hit};"));
            self.statement(node, &mut steps);
            self.probes.insert(node.end(), "}");
        }
        Block { entry: Some(entry), steps }
    }

    fn statement(&mut self, node: Node<'a>, steps: &mut Vec<Step>) {
        if node.is_function() {
            return self.expression(node, None, steps);
        }
        // Nothing may stand between the signatures of an overloaded function.
        if node.is(Kind::OtherStatement)
            && node.text().trim_start_matches("async ").starts_with("function")
        {
            return;
        }
        let point = self.new_point();
        self.probes.before(node, format!(";{};", self.probes.hit(point)));
        self.lower(node, point, steps);
    }

    fn lower(&mut self, node: Node<'a>, point: Point, steps: &mut Vec<Step>) {
        let step = |span, kind| Step { span, point: Some(point), kind };
        let head_before =
            |body: Node| Span::new(node.start(), node.tree.end_of_token_before(body.start()));
        match node.kind() {
            Kind::Block => {
                steps.push(step(Span::new(node.start(), node.start() + 1), StepKind::Plain));
                self.statements(node, steps);
            }
            Kind::Labeled => self.lower(node.last(), point, steps),
            Kind::If => {
                self.expression(node.first(), Some(point), steps);
                let arms = self.arms(node);
                steps.push(step(arms[0].span, StepKind::Choice { arms }));
            }
            Kind::Switch => {
                self.expression(node.first(), Some(point), steps);
                let arms = node
                    .children()
                    .skip(1)
                    .filter_map(|case| self.case(case, is_about_the_environment(node.first())))
                    .collect();
                steps.push(step(
                    Span::new(node.start(), node.first().end()),
                    StepKind::Choice { arms },
                ));
            }
            Kind::ForEach | Kind::Loop { .. } => {
                // Only the items of a `for ... of` are certain to be evaluated once, at the start.
                for part in node.children().filter(|it| *it != node.body()) {
                    self.expression(part, Some(point).filter(|_| node.is(Kind::ForEach)), steps);
                }
                let waits =
                    node.mentions(&["setTimeout", "sleep", "delay", "pause", "now", "wait"])
                        && !node.is(Kind::ForEach);
                let (span, body) = (head_before(node.body()), self.block(node.body()));
                steps.push(step(
                    span,
                    StepKind::Loop {
                        body,
                        otherwise: None,
                        waits,
                        optional: is_over_an_optional_argument(node),
                        never_empty: is_over_a_literal(node),
                    },
                ));
            }
            Kind::Try => {
                let body = self.block(node.first());
                let handlers = node
                    .children()
                    .filter(|it| it.is(Kind::Catch))
                    .map(|it| self.handler(it))
                    .collect();
                let finally =
                    node.children().skip(1).find(|it| it.is(Kind::Block)).map(|it| self.block(it));
                steps.push(step(
                    head_before(node.first()),
                    StepKind::Try { body, handlers, otherwise: None, finally },
                ));
            }
            _ => {
                let at = node.tree.end_of_token_before(node.start());
                let closing = self.simple(node, (at, point), "", steps);
                self.probes.insert(node.end(), closing);
            }
        }
    }

    /// Turns `() => value` into a block that returns it.
    pub fn arrow_body(&mut self, function: Node<'a>, opening: &str, steps: &mut Vec<Step>) {
        let (at, point) = (self.probes.after_arrow(function), self.new_point());
        self.probes.insert(at, format!("{{{opening}{};", self.probes.hit(point)));
        let closing = self.simple(function.body(), (at, point), "return(", steps);
        self.probes.insert(function.end(), format!("){closing}}}"));
    }

    /// Lowers a statement that holds no other, and returns the text that has to follow it.
    fn simple(
        &mut self,
        node: Node<'a>,
        (at, point): (usize, Point),
        lead: &str,
        steps: &mut Vec<Step>,
    ) -> String {
        let (value, can_be_wrapped) =
            (node.value(), !matches!(node.kind(), Kind::Declaration { .. } | Kind::OtherStatement));
        let question = match self.survey.meanings.get(&value.id).filter(|_| can_be_wrapped) {
            Some(Meaning::Check(_)) => Some(Question::Failure),
            Some(Meaning::Fail) => Some(Question::Fail),
            _ => None,
        };
        if question.is_some() {
            self.probes.insert(at, "try{");
        }
        let look = self.suspect(node, at, point).filter(|_| can_be_wrapped);
        // Node quotes a failing `assert(value)` from its position, which a probe on its line moves.
        let is_moved = look.is_some() || !node.tree.text[at..node.start()].contains('\n');
        let is_quoted = matches!(self.survey.meanings.get(&value.id), Some(Meaning::Check(it)) if it.matcher == "ok" && it.expected.is_none());
        let quote = (is_moved && is_quoted).then(|| value.text());
        let mut closing =
            question.map(|it| self.probes.catch(point, it, quote)).unwrap_or_default();
        if let Some(block) = look.as_ref().and_then(|it| it.block.clone()) {
            self.probes.insert(at, block);
            closing.insert_str(0, "}}");
        }
        self.probes.insert(at, lead);
        let wrapped = look.and_then(|it| it.wrapped);
        wrapped.iter().for_each(|(part, opening)| {
            self.probes.insert(
                if part.start() == node.start() && lead.is_empty() { at } else { part.start() },
                opening,
            )
        });
        let is_a_site = question.is_some() || self.survey.target(value, self.all).is_some();
        if !is_a_site || self.own_kind(node) == StepKind::Suspend {
            steps.push(Step { span: node.span(), point: Some(point), kind: self.own_kind(node) });
        }
        let own = steps.len();
        self.expression(node, Some(point), steps);
        wrapped.iter().for_each(|(part, _)| self.probes.insert(part.end(), "))"));
        if let Some(exit) = exit_of(node).filter(|_| !self.survey.meanings.contains_key(&node.id)) {
            // A `return` with nothing in it to judge is one step.
            steps.truncate(if steps.len() == own && !is_a_site { own - 1 } else { steps.len() });
            steps.push(Step { span: node.span(), point: Some(point), kind: StepKind::Exit(exit) });
        }
        closing
    }

    fn own_kind(&self, statement: Node<'a>) -> StepKind {
        let mut around = statement.and_ancestors().take_while(|it| !it.is_function());
        let is_guarded = around.any(|it| it.is(Kind::Try))
            || statement.function().and_then(Node::taker).is_some_and(|it| {
                matches!(self.survey.meanings.get(&it.whole_chain().id), Some(Meaning::Check(_)))
            });
        let is_a_test = statement.function().is_some_and(|it| self.survey.is_test(it));
        let has = |kind| statement.own_parts().any(|it| it.is(kind));
        match has(Kind::Yield) || (has(Kind::Await) && !is_guarded && !is_a_test) {
            true => StepKind::Suspend,
            false if loads_a_module(statement) => StepKind::Import,
            false => StepKind::Plain,
        }
    }

    /// Adds the sites and functions of an expression. `point` is hit whenever it is evaluated.
    fn expression(&mut self, node: Node<'a>, point: Option<Point>, steps: &mut Vec<Step>) {
        if node.is_function() {
            if let Some(&index) =
                self.survey.indices.get(&node.id).filter(|_| !self.survey.is_outermost(node))
            {
                self.function(node, Some(self.survey.indices[&self.probes.within.0]));
                steps.push(Step { span: node.span(), point: None, kind: StepKind::Define(index) });
            }
            return;
        }
        let kind = match (self.survey.meanings.get(&node.id), self.survey.target(node, self.all)) {
            (Some(Meaning::Check(check)), _) if stands_in_for_fail(node, check) => {
                Some(StepKind::Fail)
            }
            (Some(Meaning::Check(check)), _) => {
                Some(StepKind::Assertion(Assertion::with_flaw(flaw_of(node, check))))
            }
            (Some(Meaning::Fail), _) => Some(StepKind::Fail),
            (Some(Meaning::Skip), _) => Some(StepKind::Skip),
            (_, target) => target.map(|it| StepKind::Call { targets: vec![it] }),
        };
        steps.extend(kind.map(|kind| Step { span: node.span(), point, kind }));
        match node.kind() {
            Kind::Logical(_) | Kind::Conditional
                if node.children().skip(1).any(|it| self.survey.checks(it)) =>
            {
                self.expression(node.first(), point, steps);
                let environment = is_about_the_environment(node.first());
                let arms = node
                    .children()
                    .skip(1)
                    .map(|it| Arm {
                        span: node.first().span(),
                        environment,
                        block: self.operand(it),
                    })
                    .collect();
                steps.push(Step {
                    span: node.first().span(),
                    point,
                    kind: StepKind::Choice { arms },
                });
            }
            Kind::Call | Kind::Assignment if may_be_cut_short(node) => {
                self.expression(node.first(), point, steps);
                node.arguments().for_each(|it| self.expression(it, None, steps));
            }
            Kind::Class => node.children().for_each(|it| self.expression(it, None, steps)),
            _ => node.children().for_each(|it| self.expression(it, point, steps)),
        }
    }

    /// An operand that is evaluated only under a condition.
    fn operand(&mut self, node: Node<'a>) -> Block {
        let (entry, mut steps) = (self.new_point(), Vec::new());
        self.probes.insert(node.start(), format!("({},", self.probes.hit(entry)));
        self.expression(node, Some(entry), &mut steps);
        self.probes.insert(node.end(), ")");
        Block { entry: Some(entry), steps }
    }

    /// The arms of an `if` and of each `else if` after it.
    fn arms(&mut self, mut choice: Node<'a>) -> Vec<Arm> {
        let (mut arms, tree) = (Vec::<Arm>::new(), choice.tree);
        loop {
            let (then, environment) =
                (choice.child(1).unwrap_or(choice), is_about_the_environment(choice.first()));
            arms.push(Arm {
                span: Span::new(choice.start(), tree.end_of_token_before(then.start())),
                environment,
                block: self.block(then),
            });
            match choice.child(2) {
                Some(next) if next.is(Kind::If) && !self.survey.checks(next.first()) => {
                    choice = next
                }
                Some(otherwise) => {
                    let (end, environment) = (
                        tree.end_of_token_before(otherwise.start()),
                        arms.iter().all(|it| it.environment),
                    );
                    arms.push(Arm {
                        span: Span::new(end - "else".len(), end),
                        environment,
                        block: self.block(otherwise),
                    });
                    return arms;
                }
                None => return arms,
            }
        }
    }

    fn case(&mut self, case: Node<'a>, environment: bool) -> Option<Arm> {
        let span = Span::new(
            case.start(),
            case.tree.end_of_token_before(case.statements().first()?.start()),
        );
        let mut steps = Vec::new();
        self.statements(case, &mut steps);
        Some(Arm {
            span,
            environment,
            block: Block { entry: steps.first().and_then(|it| it.point), steps },
        })
    }

    fn handler(&mut self, clause: Node<'a>) -> Handler {
        let span =
            Span::new(clause.start(), clause.tree.end_of_token_before(clause.last().start()));
        Handler {
            span,
            catches: catches(clause),
            ignores: ignores_the_error(clause),
            block: self.block(clause.last()),
        }
    }
}

/// Every `catch` takes every error, so what it is for shows only in its code.
pub fn catches(clause: Node) -> Catches {
    let tried = clause.parent().map(|it| it.first().statements()).unwrap_or_default();
    match uses_the_outcome(clause)
        || clause.mentions(&["AssertionError", "matcherResult"])
        || clause.text().contains("'ERR_ASSERTION'")
    {
        true => Catches::FailureByName,
        false if matches!(tried[..], [only] if loads_a_module(only)) => Catches::FailedImport,
        false => Catches::Everything,
    }
}

/// Whether the `catch` turns the error into a value, as a matcher that is built on `expect` does.
pub fn uses_the_outcome(clause: Node) -> bool {
    let is_read_later =
        |name: Node| name.binding().is_some_and(|it| it.uses().any(|it| it.start() > clause.end()));
    clause.last().own_parts().any(|it| match it.kind() {
        Kind::Return => it.child(0).is_some_and(|it| !it.mentions(&["done"])),
        Kind::Assignment => is_read_later(it.first()),
        Kind::Call => it.last_name() == "push" && is_read_later(it.first().first()),
        _ => false,
    })
}

/// Whether a `catch`, or a function that stands for one, does no more than log the error or leave.
pub fn ignores_the_error(handler: Node) -> bool {
    handler.last().statements().into_iter().all(|it| match it.kind() {
        Kind::Return | Kind::Break | Kind::Continue => it.children().len() == 0,
        _ => library::logs(it) || matches!(it.text(), "null" | "undefined" | "done()" | "done();"),
    })
}

/// Whether `?.` or an operator such as `||=` may keep all but the first operand from running.
fn may_be_cut_short(node: Node) -> bool {
    let between = |one: Node, other: Node| &node.tree.text[one.end()..other.start()];
    let is_optional = |it: Node| {
        it.child(1).is_some_and(|next| {
            ["?.", "||=", "&&=", "??="].iter().any(|sign| between(it.first(), next).contains(sign))
        })
    };
    let inner = |it: &Node<'_>| {
        matches!(it.kind(), Kind::Call | Kind::Member | Kind::Index | Kind::Assignment)
            .then(|| node.tree.node(it.first().id))
    };
    let holds_a_call =
        node.arguments().any(|it| !it.is_function() && it.own_parts().any(|it| it.is(Kind::Call)));
    holds_a_call
        && std::iter::successors(Some(node), inner)
            .filter(|it| inner(it).is_some())
            .any(is_optional)
}

fn loads_a_module(statement: Node) -> bool {
    statement.own_parts().any(|it| {
        (it.is(Kind::Call) && it.first().text() == "require")
            || (it.is(Kind::Other) && it.text().starts_with("import("))
    })
}

fn exit_of(statement: Node) -> Option<Exit> {
    let label = statement.child(0).map(Node::text);
    let mut loops = 0_u8;
    let is_the_target = |it: &Node| {
        loops = loops.saturating_add(it.is_loop().into());
        match label {
            Some(label) => it.is(Kind::Labeled) && it.first().text() == label,
            None => it.is_loop() || (it.is(Kind::Switch) && statement.is(Kind::Break)),
        }
    };
    match statement.kind() {
        Kind::Return => Some(Exit::Return),
        Kind::Throw => Some(Exit::Raise),
        Kind::Break | Kind::Continue => {
            let target = statement.and_ancestors().find(is_the_target)?;
            let ends_its_case = target.is(Kind::Switch)
                && statement
                    .parent()
                    .is_some_and(|it| it.is(Kind::Case) || it.parent_if(Kind::Case).is_some());
            (!ends_its_case).then(|| {
                if statement.is(Kind::Break) {
                    Exit::Break(loops.max(1))
                } else {
                    Exit::Continue(loops)
                }
            })
        }
        _ => None,
    }
}

/// Whether a condition reads only globals, imports and the file's constants.
pub fn is_about_the_environment(condition: Node) -> bool {
    let is_shared = |name: Node| {
        name.binding().is_none_or(|it| {
            it.function().is_none()
                && (it.parent_if(Kind::Specifier).is_some()
                    || name.only_value().is_some()
                    || !name.origin().module.is_empty())
        })
    };
    let mut names = condition
        .descendants()
        .filter(|it| it.is(Kind::Name) && it.text() != "undefined")
        .peekable();
    names.peek().is_some()
        && names.all(is_shared)
        && !condition.descendants().any(|it| it.is(Kind::This))
}

/// `for (const header of headers)`, in a helper that declares `headers = []`.
fn is_over_an_optional_argument(the_loop: Node) -> bool {
    let items = the_loop
        .child(1)
        .filter(|_| the_loop.is(Kind::ForEach))
        .into_iter()
        .flat_map(Node::descendants);
    items
        .filter(|it| it.parameter_of().is_some())
        .filter_map(|it| it.binding()?.parent())
        .any(|it| matches!(it.last().text(), "[]" | "{}"))
}

/// Whether the loop is over an array that is written out, and has an item.
fn is_over_a_literal(node: Node) -> bool {
    let items = node.child(1).filter(|it| node.is(Kind::ForEach) && it.is(Kind::Array));
    items.is_some_and(|it| it.children().any(|item| !item.text().starts_with("...")))
}
