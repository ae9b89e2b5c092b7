//! Lowers all statements except `switch` and `try`.

use greenrot_core::model::{Arm, Assertion, Block, Exit, Flaw, Point, Span, Step, StepKind};
use greenrot_jvm::parser::{NodeExt, has_modifier};
use tree_sitter::Node;

use super::{JumpKind, JumpTarget, Lowering, between, matters, step};
use crate::front_end::conditions::{is_environment, may_be_constant, waits};
use crate::front_end::declarations::{created_class, declarators, declared_type, is_class};
use crate::front_end::flaws;
use crate::front_end::plan::{ASSERT, Absence, RETURN, THROW};
use crate::front_end::scope::Local;
use crate::library;

impl<'a> Lowering<'a> {
    /// Returns the point that is hit when the first statement begins, if there is one.
    pub(super) fn statements(&mut self, nodes: &[Node], steps: &mut Vec<Step>) -> Option<Point> {
        let starts: Vec<_> = nodes.iter().map(|node| self.statement(*node, steps)).collect();
        if self.frame.is_attempted {
            self.starts.extend(
                nodes.iter().zip(&starts).filter_map(|(node, start)| Some((node.id(), (*start)?))),
            );
        }
        starts.first().copied().flatten()
    }

    pub(super) fn block(&mut self, node: Option<Node>) -> Block {
        let mut steps = Vec::new();
        Block { entry: node.and_then(|node| self.statement(node, &mut steps)), steps }
    }

    /// Returns the point that is hit when the statement begins, if there is one.
    pub(super) fn statement(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        if node.kind() == "local_variable_declaration" {
            return self.variables(node, steps);
        }
        let locals = self.scope.locals.len();
        let start = match node.kind() {
            "block" => self.statements(&node.parts(), steps),
            "expression_statement" => {
                let first = steps.len();
                let start = self.whole_expression(*node.parts().first()?, true, steps);
                self.suspect_dropped_result(node, &steps[first..]);
                start
            }
            "explicit_constructor_invocation" => self.simple(node.span(), &node.parts(), steps),
            // A pattern's variable may stay in scope after the `if`, so the locals are kept.
            "if_statement" => return self.choice(node, steps),
            "switch_expression" => self.switch_statement(node, steps),
            "while_statement" | "do_statement" | "for_statement" | "enhanced_for_statement" => {
                self.repeat(node, None, steps)
            }
            "try_statement" | "try_with_resources_statement" => self.attempt(node, steps),
            "labeled_statement" => self.labelled(node, steps),
            "synchronized_statement" => {
                let lock = node.part("parenthesized_expression")?;
                let start = self.simple(between(node.span(), lock.span()), &[lock], steps);
                self.statement(node.field("body")?, steps);
                start
            }
            "assert_statement" => self.assert(node, steps),
            "return_statement" => self.give_back(node, steps),
            "throw_statement" => self.throw(node, steps),
            "break_statement" | "continue_statement" | "yield_statement" => self.jump(node, steps),
            _ => {
                if is_class(node) {
                    self.class(node, node.field("body")?, steps);
                }
                None
            }
        };
        self.scope.locals.truncate(locals);
        start
    }

    /// Lowers a statement that only evaluates these expressions.
    pub(super) fn simple(
        &mut self,
        span: Span,
        parts: &[Node],
        steps: &mut Vec<Step>,
    ) -> Option<Point> {
        let at = steps.len();
        let (start, ()) = self.head(span, |this| this.operands(parts, steps));
        steps.insert(at, step(span, start, StepKind::Plain));
        start
    }

    fn variables(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let declarators = declarators(node);
        let is_final = has_modifier(node, "final", self.source);
        for declarator in &declarators {
            let mut type_name = declared_type(node, *declarator, self.source);
            if ["var", "val"].contains(&type_name.as_str()) {
                type_name = declarator
                    .field("value")
                    .and_then(|it| self.inferred_type(it))
                    .unwrap_or_default();
            }
            let name = declarator.name(self.source);
            self.scope.locals.push(Local { name, type_name, is_final, ..Local::default() });
        }
        let values: Vec<Node> = declarators.iter().filter_map(|it| it.field("value")).collect();
        let (first, locals) = (self.done.functions.len() as u32, self.scope.locals.len());
        let start = if values.is_empty() { None } else { self.simple(node.span(), &values, steps) };
        for local in &mut self.scope.locals[locals - declarators.len()..locals] {
            local.functions = first..self.done.functions.len() as u32;
        }
        start
    }

    pub(super) fn inferred_type(&self, value: Node) -> Option<String> {
        let returned = || library::returned_class(value.name(self.source)).map(str::to_owned);
        self.scope.written_type(value).or_else(returned)
    }

    /// Notes a condition that decides what runs next.
    pub(super) fn decide(&mut self, condition: Node, steps: &mut Vec<Step>) {
        self.frame.droppable = self.frame.droppable || may_be_constant(&self.scope, condition);
        self.expression(condition, steps);
    }

    /// Puts the steps of a header before the compound statement that it belongs to.
    pub(super) fn lead_in(
        span: Span,
        start: Option<Point>,
        head: Vec<Step>,
        steps: &mut Vec<Step>,
    ) {
        if !head.is_empty() {
            steps.push(step(span, start, StepKind::Plain));
            steps.extend(head);
        }
    }

    fn choice(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let condition = node.field("condition")?;
        let span = between(node.span(), condition.span());
        let mut head = Vec::new();
        let (start, ()) = self.head(span, |this| this.decide(condition, &mut head));
        Self::lead_in(span, start, head, steps);
        let environment = is_environment(&self.scope, condition);
        let mut arms =
            vec![Arm { span, environment, block: self.block(node.field("consequence")) }];
        if let Some(alternative) = node.field("alternative") {
            let mut block = self.block(Some(alternative));
            let keyword = node.children(&mut node.walk()).find(|it| it.kind() == "else");
            match block.steps.as_mut_slice() {
                [Step { kind: StepKind::Choice { arms: further }, .. }]
                    if alternative.kind() == "if_statement" =>
                {
                    // The last `else` depends on every condition before it.
                    let last_else =
                        further.last_mut().filter(|it| it.span.range().len() == "else".len());
                    last_else.into_iter().for_each(|arm| arm.environment &= environment);
                    arms.append(further);
                }
                _ => arms.push(Arm {
                    span: keyword.unwrap_or(alternative).span(),
                    environment,
                    block,
                }),
            }
        }
        steps.push(step(span, start, StepKind::Choice { arms }));
        start
    }

    fn repeat(
        &mut self,
        node: Node,
        label: Option<&'a str>,
        steps: &mut Vec<Step>,
    ) -> Option<Point> {
        let body_node = node.field("body")?;
        let is_do = node.kind() == "do_statement";
        let closing = node
            .children(&mut node.walk())
            .take_while(|it| *it != body_node)
            .filter(|it| !it.is_extra())
            .last()?;
        let span = between(node.span(), closing.span());
        let condition = node.field("condition").filter(|it| it.bare().kind() != "true");
        let fields = |name| node.children_by_field_name(name, &mut node.walk()).collect::<Vec<_>>();
        let (first, mut head) = (fields("init"), Vec::new());
        let has_head =
            !is_do && (condition.is_some() || !first.is_empty() || node.field("value").is_some());
        let mut start = None;
        if has_head {
            start = self.head(span, |this| this.loop_head(node, &first, condition, &mut head)).0;
        }
        self.frame.jumps.push(JumpTarget { label, kind: JumpKind::Loop, is_modelled: true });
        let mut body = self.block(Some(body_node));
        self.frame.jumps.pop();
        // If the body never completes normally, the compiler drops the update or `do` condition.
        let last = if is_do { condition.into_iter().collect() } else { fields("update") };
        if let (Some(from), Some(to)) = (last.first(), last.last()) {
            let was_droppable = std::mem::replace(&mut self.frame.droppable, true);
            let lines = if is_do { between(from.span(), to.span()) } else { span };
            self.tail(lines, |this| this.operands(&last, &mut body.steps));
            self.frame.droppable = was_droppable || (is_do && may_be_constant(&self.scope, *from));
        }
        let start = if has_head { start } else { body.entry };
        Self::lead_in(span, start, head, steps);
        let waits = body.any(&matters) && waits(node, self.source);
        let never_empty = is_do || counts_up(node, self.source);
        steps.push(step(
            span,
            start,
            StepKind::Loop { body, otherwise: None, waits, optional: false, never_empty },
        ));
        start
    }

    fn loop_head(
        &mut self,
        node: Node,
        first: &[Node],
        condition: Option<Node>,
        steps: &mut Vec<Step>,
    ) {
        self.operands(node.field("value").as_slice(), steps);
        if node.kind() == "enhanced_for_statement" {
            let type_name = Some(declared_type(node, node, self.source)).filter(|it| it != "var");
            self.declare(node.name(self.source), type_name.unwrap_or_default());
        }
        for part in first {
            for declarator in declarators(*part) {
                self.declare(
                    declarator.name(self.source),
                    declared_type(*part, declarator, self.source),
                );
            }
            self.expression(*part, steps);
        }
        if let Some(condition) = condition {
            self.decide(condition, steps);
        }
    }

    fn labelled(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let parts = node.parts();
        let (label, inner) = (Some(parts.first()?.text(self.source)), *parts.last()?);
        if matches!(
            inner.kind(),
            "while_statement" | "do_statement" | "for_statement" | "enhanced_for_statement"
        ) {
            return self.repeat(inner, label, steps);
        }
        self.frame.jumps.push(JumpTarget { label, kind: JumpKind::Block, is_modelled: true });
        let body = self.block(Some(inner));
        self.frame.jumps.pop();
        let start = body.entry;
        steps.push(once(parts[0].span(), body));
        start
    }

    /// Lowers `break`, `continue` and `yield`. Compilers merge jumps, so the jump has no point.
    fn jump(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let (is_yield, is_continue) =
            (node.kind() == "yield_statement", node.kind() == "continue_statement");
        let start = if is_yield { self.simple(node.span(), &node.parts(), steps) } else { None };
        let label = node.part("identifier").filter(|_| !is_yield).map(|it| it.text(self.source));
        let jumps = &self.frame.jumps;
        let target = jumps.iter().rposition(|target| match target.kind {
            _ if label.is_some() => target.label == label,
            JumpKind::Loop => !is_yield,
            JumpKind::Switch => !is_continue,
            JumpKind::Block => false,
        });
        if let Some(target) = target.filter(|at| jumps[*at].is_modelled) {
            let levels = jumps[target..].iter().filter(|it| it.is_modelled).count().min(255) as u8;
            let exit = if is_continue { Exit::Continue(levels) } else { Exit::Break(levels) };
            steps.push(step(node.span(), None, StepKind::Exit(exit)));
        }
        start
    }

    fn give_back(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let (point, value) = (self.new_point(), node.parts());
        let start =
            if value.is_empty() { Some(point) } else { self.simple(node.span(), &value, steps) };
        self.tail(node.span(), |this| {
            this.weak_anchor(RETURN, point);
        });
        self.frame.has_returned = true;
        steps.push(step(node.span(), Some(point), StepKind::Exit(Exit::Return)));
        start
    }

    fn throw(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let (thrown, point) = (node.parts().first()?.bare(), self.new_point());
        let kind = match created_class(thrown, self.source)
            .filter(|_| thrown.kind() == "object_creation_expression")
        {
            Some(class) if library::is_failure_type(class) && !self.frame.quiet => StepKind::Fail,
            Some(class) if library::is_skip_type(class) => StepKind::Skip,
            _ => StepKind::Exit(Exit::Raise),
        };
        let is_fake = self.scope.context.hierarchy.class(self.scope.class).name.is_empty();
        self.frame.may_check |= kind == StepKind::Exit(Exit::Raise) && !is_fake;
        let site = (kind == StepKind::Fail).then_some(point);
        self.frame.raised_failures.extend(site.map(|_| node.span()));
        self.tail(node.span(), |this| {
            this.quietly(|this| this.expression(thrown, &mut Vec::new()));
            this.weak_anchor(THROW, point).site = site;
        });
        steps.push(step(node.span(), Some(point), kind));
        Some(point)
    }

    fn assert(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let (parts, point) = (node.parts(), self.new_point());
        let condition = *parts.first()?;
        // An `assert` that is always true leaves no code, not even a read of `$assertionsDisabled`.
        let may_vanish = may_be_constant(&self.scope, condition);
        self.tail(node.span(), |this| {
            let anchor = this.anchor(ASSERT);
            (anchor.point, anchor.site) = (Some(point), Some(point));
            anchor.absence = if may_vanish { Absence::Unclear } else { anchor.absence };
            let was_droppable = std::mem::replace(&mut this.frame.droppable, true);
            this.quietly(|this| this.operands(&parts, &mut Vec::new()));
            this.frame.droppable = was_droppable;
        });
        let flaw = flaws::of_condition(condition, self.source);
        if flaw == Some(Flaw::ConstantTrue) {
            return None;
        }
        let assertion = Assertion { keyword: true, ..Assertion::with_flaw(flaw) };
        let kind = if self.frame.quiet { StepKind::Plain } else { StepKind::Assertion(assertion) };
        steps.push(step(node.span(), Some(point), kind));
        Some(point)
    }
}

/// Whether the loop is like `for (int i = 0; i < 3; i++)`, which must have a round.
fn counts_up(node: Node, source: &str) -> bool {
    let number = |it: Option<Node>| it?.text(source).parse::<u64>().ok();
    let has_a_round = || {
        let (counter, condition) =
            (node.field("init")?.field("declarator")?, node.field("condition")?);
        let is_below = condition.field("left")?.text(source) == counter.name(source)
            && condition.field("operator")?.kind().starts_with('<');
        Some(is_below && number(counter.field("value"))? < number(condition.field("right"))?)
    };
    has_a_round() == Some(true)
}

/// Models a block that a `break` may leave as a loop that runs once.
pub(super) fn once(span: Span, body: Block) -> Step {
    step(
        span,
        body.entry,
        StepKind::Loop { body, otherwise: None, waits: false, optional: false, never_empty: true },
    )
}
