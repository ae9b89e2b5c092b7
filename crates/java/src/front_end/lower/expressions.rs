//! Lowers expressions: calls, lambdas, method references, `?:`, `&&` and `||`.

use greenrot_core::model::{
    Arm, Assertion, Block, Callback, Catches, Flaw, Function, FunctionId, Point, Span, Step,
    StepKind,
};
use greenrot_jvm::parser::{NodeExt, chain, type_name};
use tree_sitter::Node;

use super::{Lowering, OpenCall, Outline, between, matters, step};
use crate::front_end::conditions::is_environment;
use crate::front_end::declarations::{CONSTRUCTOR, created_class};
use crate::front_end::flaws;
use crate::front_end::plan::{Absence, FUNCTION, LAMBDA, REFERENCE, Unit};
use crate::front_end::scope::Callee;
use crate::front_end::suspicions::threads;
use crate::library::{self, Known, Meaning};

impl Lowering<'_> {
    /// Lowers an expression that is a whole statement or lambda body. Returns its start's point.
    pub(super) fn whole_expression(
        &mut self,
        node: Node,
        is_statement: bool,
        steps: &mut Vec<Step>,
    ) -> Option<Point> {
        let at = steps.len();
        let (start, site) = self.head(node.span(), |this| match node.kind() {
            "method_invocation" => this.calls(node, Some(is_statement), steps),
            _ => {
                this.expression(node, steps);
                None
            }
        });
        if site.is_none() {
            steps.insert(at, step(node.span(), start, StepKind::Plain));
        }
        site.or(start)
    }

    pub(super) fn operands(&mut self, nodes: &[Node], steps: &mut Vec<Step>) {
        nodes.iter().for_each(|node| self.expression(*node, steps));
    }

    pub(super) fn expression(&mut self, node: Node, steps: &mut Vec<Step>) {
        if node.child_count() == 0 {
            return;
        }
        match node.kind() {
            "string_literal" => {}
            "method_invocation" => {
                self.calls(node, None, steps);
            }
            "object_creation_expression" => self.creation(node, steps),
            "lambda_expression" => self.lambda(node, "", steps),
            "method_reference" => self.reference(node, steps),
            "switch_expression" => self.switch_value(node, steps),
            "ternary_expression" => {
                self.alternatives(node, ["condition", "consequence", "alternative"], steps)
            }
            "binary_expression"
                if node.field("operator").is_some_and(|it| ["&&", "||"].contains(&it.kind())) =>
            {
                self.alternatives(node, ["left", "right"], steps);
            }
            "class_literal" => self.names_type(node.parts().first()),
            kind => {
                if matches!(
                    kind,
                    "instanceof_expression" | "type_pattern" | "record_pattern_component"
                ) {
                    self.pattern(node);
                }
                self.operands(&node.parts(), steps);
                self.frame.statement.spills |=
                    matches!(kind, "update_expression" | "record_pattern")
                        || (kind == "assignment_expression"
                            && node.field("operator").is_some_and(|it| it.kind() != "="));
            }
        }
    }

    /// A test that mentions `AssertionError.class` or `Throwable.class` may expect a failure.
    fn names_type(&mut self, named: Option<&Node>) {
        let catches = named.map(|named| library::catches(&type_name(*named, self.source)));
        self.frame.expects_failure |=
            matches!(catches, Some(Catches::FailureByName | Catches::Everything));
    }

    fn pattern(&mut self, node: Node) {
        let parts = node.parts();
        let is_test = node.kind() == "instanceof_expression";
        let name = if is_test { node.field("name") } else { node.part("identifier") };
        let class = if is_test {
            node.field("right")
        } else {
            parts.into_iter().find(|it| it.kind() != "modifiers")
        };
        let class = class.map(|class| type_name(class, self.source)).unwrap_or_default();
        self.frame.expects_failure |= library::is_failure_type(&class);
        if let Some(name) = name {
            self.frame.statement.spills = true;
            self.declare(
                name.text(self.source),
                if class == "var" { String::new() } else { class },
            );
        }
    }

    /// Lowers `?:`, `&&` or `||`. `fields` names the condition, then the operands that it guards.
    fn alternatives<const N: usize>(
        &mut self,
        node: Node,
        fields: [&str; N],
        steps: &mut Vec<Step>,
    ) {
        let Some(condition) = node.field(fields[0]) else { return };
        self.decide(condition, steps);
        let mut arms = Vec::new();
        for operand in fields[1..].iter().filter_map(|name| node.field(name)) {
            let mut block = Block::default();
            self.sometimes(|this| this.expression(operand, &mut block.steps));
            arms.push(Arm { span: condition.span(), environment: false, block });
        }
        if arms.iter().any(|arm| arm.block.any(&matters)) {
            let environment = is_environment(&self.scope, condition);
            arms.iter_mut().for_each(|arm| arm.environment = environment);
            steps.push(step(condition.span(), None, StepKind::Choice { arms }));
        }
    }

    /// Lowers a chain of calls. `whole` is `Some(true)` if the chain is a whole statement, and
    /// `Some(false)` if it is a lambda's body. If such a chain is a single site, that site's point
    /// also marks the start of the statement, and is returned.
    fn calls(&mut self, node: Node, whole: Option<bool>, steps: &mut Vec<Step>) -> Option<Point> {
        let links = chain(node);
        let mut callees = Vec::new();
        for link in &links {
            callees.push(if self.frame.quiet { Callee::Other } else { self.scope.callee(*link) });
            if matches!(callees.last(), Some(Callee::Library { .. })) {
                break;
            }
        }
        // The outermost call begins first, and the calls chained onto an assertion are part of it.
        let mut wants_operands = false;
        let check = match callees.last() {
            Some(&Callee::Library { known, certain }) => {
                let first = callees.len() - 1;
                let flaw =
                    || flaws::of_chain(&self.scope, known, &links[first..], whole == Some(true));
                let kind = self.kind_of(known, &links[first..], certain.then(flaw).flatten());
                let is_sound = certain && kind == StepKind::Assertion(Assertion::default());
                let point = self.site(node.span(), kind, steps);
                wants_operands = is_sound
                    && self.suspect_assertion(&links[first..], known, point, whole.is_some());
                Some((first, point, known))
            }
            _ => None,
        };
        let mut points: Vec<Option<Point>> = vec![None; links.len()];
        for (position, callee) in callees.into_iter().enumerate().rev() {
            if let Callee::TestCode(targets) = callee {
                let is_exact =
                    links[position].children(&mut node.walk()).any(|it| it.kind() == "super");
                let method = links[position].name(self.source);
                points[position] =
                    Some(self.open_call(links[position].span(), method, is_exact, targets, steps));
            }
        }
        if whole == Some(true)
            && check.is_none()
            && self.scope.is_an_unfinished_chain(&links)
            && !self.frame.quiet
        {
            let kind = StepKind::Assertion(Assertion::with_flaw(Some(Flaw::Unfinished)));
            let last = &mut points[links.len() - 1];
            *last = last.or_else(|| Some(self.site(node.span(), kind, steps)));
        }
        let root = whole.and(check.map(|(_, point, _)| point).or(points[links.len() - 1]));
        if root.is_some() {
            self.frame.statement.unplaced = None;
        }
        self.operands(links[0].field("object").as_slice(), steps);
        for (position, link) in links.iter().enumerate() {
            let site = check.filter(|(first, ..)| position >= *first);
            let name = link.name(self.source);
            self.frame.may_check |= site.is_none() && library::looks_like_a_check(name);
            self.arguments(
                *link,
                name,
                site.is_some_and(|(.., known)| known.meaning == Meaning::Fails),
                steps,
            );
            let anchor = self.anchor(name);
            anchor.wants_target = points[position].is_some();
            anchor.wants_operands =
                wants_operands && site.is_some_and(|(first, ..)| position == first);
            anchor.site = site.map(|(_, point, _)| point);
            anchor.point =
                site.filter(|(first, ..)| position == *first).map(|it| it.1).or(points[position]);
            if site.is_none() {
                let own =
                    link.field("name").map_or(link.span(), |it| between(it.span(), link.span()));
                self.note_call(*link, if position == 0 { link.span() } else { own }, steps);
            }
        }
        root
    }

    fn kind_of(&self, known: Known, links: &[Node], flaw: Option<Flaw>) -> StepKind {
        // Truth fails through a chain: `assertWithMessage("why").fail()`.
        let ends_in_fail = links.last().is_some_and(|last| last.name(self.source) == "fail");
        match known.meaning {
            Meaning::Skips => StepKind::Skip,
            Meaning::Fails => StepKind::Fail,
            _ if ends_in_fail && known.library == library::Library::Truth => StepKind::Fail,
            _ => StepKind::Assertion(Assertion::with_flaw(flaw)),
        }
    }

    fn site(&mut self, span: Span, kind: StepKind, steps: &mut Vec<Step>) -> Point {
        let point = self.new_point();
        steps.push(step(span, Some(point), kind));
        point
    }

    fn open_call(
        &mut self,
        span: Span,
        method: &str,
        is_exact: bool,
        targets: Vec<FunctionId>,
        steps: &mut Vec<Step>,
    ) -> Point {
        let point = self.site(span, StepKind::Call { targets }, steps);
        self.done.calls.push(OpenCall { point, method: method.to_owned(), is_exact });
        point
    }

    fn arguments(&mut self, call: Node, method: &str, fails: bool, steps: &mut Vec<Step>) {
        let arguments = call.arguments();
        self.frame.checks_exception |= library::expects_a_throw(method);
        for (position, &argument) in arguments.iter().enumerate() {
            let is_function = matches!(argument.kind(), "lambda_expression" | "method_reference");
            let is_message = is_function
                && position + 1 == arguments.len()
                && library::takes_a_message_supplier(method, arguments.len())
                // JUnit 4 and TestNG put the message first, and the code last.
                && !(method == "assertThrows" && arguments[1].kind() == "class_literal");
            let first_function = self.done.functions.len() as u32;
            if fails || is_message {
                self.quietly(|this| this.expression(argument, &mut Vec::new()));
            } else if argument.kind() == "lambda_expression" {
                self.lambda(argument, method, steps);
            } else {
                self.expression(argument, steps);
            }
            self.note_callbacks(argument, first_function, library::callback_of(method));
        }
    }

    /// `first` is the index of the first function that is written in the argument.
    fn note_callbacks(&mut self, argument: Node, first: u32, callback: Callback) {
        if callback == Callback::Plain {
            return;
        }
        let mut functions: Vec<_> = (first..self.done.functions.len() as u32).collect();
        let local = self.scope.local(argument.text(self.source));
        functions.extend(local.into_iter().flat_map(|local| local.functions.clone()));
        if functions.is_empty()
            && !matches!(argument.kind(), "lambda_expression" | "method_reference")
        {
            // The callback is defined elsewhere, so any failure in this test may come from it.
            self.frame.expects_failure |= !argument.kind().ends_with("_literal");
            if let ("method_invocation", Callee::TestCode(makers)) =
                (argument.kind(), self.scope.callee(argument))
            {
                let own = makers.iter().filter(|maker| maker.file == self.scope.class.file);
                functions.extend(own.map(|maker| maker.index));
            }
        }
        self.callbacks.extend(functions.into_iter().map(|index| (index, callback)));
    }

    fn creation(&mut self, node: Node, steps: &mut Vec<Step>) {
        let mut parts = node.parts();
        let body = parts.pop_if(|last| last.kind() == "class_body");
        let class =
            created_class(node, self.source).filter(|_| body.is_none() && !self.frame.quiet);
        let call = class.and_then(|class| {
            let targets = self.scope.constructors(node, class)?;
            Some(self.open_call(node.span(), CONSTRUCTOR, true, targets, steps))
        });
        self.operands(&parts, steps);
        if let Some(class) = class.filter(|_| call.is_some() || self.frame.is_attempted) {
            let anchor = self.anchor(&format!("new {class}"));
            (anchor.absence, anchor.point, anchor.wants_target) =
                (Absence::Unclear, call, call.is_some());
            self.note_call(node, node.span(), steps);
        }
        if let Some(body) = body {
            self.class(node, body, steps);
        }
    }

    /// `taker` is the name of the method that the lambda is passed to.
    fn lambda(&mut self, node: Node, taker: &str, steps: &mut Vec<Step>) {
        let Some(body) = node.field("body") else { return };
        let arrow = node.children(&mut node.walk()).find(|it| it.kind() == "->").unwrap_or(node);
        self.inner_function(
            node,
            LAMBDA,
            between(node.span(), arrow.span()),
            steps,
            |this, steps| {
                let first = this.scope.locals.len();
                this.frame.is_attempted = library::expects_a_throw(taker);
                this.parameters(node);
                if let (Some(class), Some(parameter)) =
                    (library::lambda_parameter_class(taker), this.scope.locals.get_mut(first))
                {
                    parameter.type_name = class.to_owned();
                }
                if body.kind() == "block" {
                    this.statement(body, steps);
                } else {
                    this.whole_expression(body, false, steps);
                }
            },
        );
    }

    /// Lowers a method reference to an assertion or a helper as a function with one call.
    fn reference(&mut self, node: Node, steps: &mut Vec<Step>) {
        let parts = node.parts();
        self.operands(&parts[..1.min(parts.len())], steps);
        let callee = if self.frame.quiet { Callee::Other } else { self.scope.referent(node) };
        let name = parts.last().map_or("", |name| name.text(self.source));
        self.frame.may_check |= library::looks_like_a_check(name);
        self.inner_function(node, REFERENCE, node.span(), steps, |this, steps| {
            // The bridge method has only this call, so match it on any line.
            this.frame.statement.lines = (0, i32::MAX as u32);
            let (point, is_check) = match callee {
                // A reference to `assertThat` only starts a chain, and checks nothing.
                Callee::Library { known, .. } if known.meaning != Meaning::Starts => {
                    (this.site(node.span(), this.kind_of(known, &[], None), steps), true)
                }
                Callee::TestCode(targets) => (
                    this.open_call(node.span(), name, parts[0].kind() == "super", targets, steps),
                    false,
                ),
                _ => return,
            };
            let anchor = this.weak_anchor(name, point);
            (anchor.site, anchor.wants_target) = (is_check.then_some(point), !is_check);
        });
    }

    fn inner_function(
        &mut self,
        node: Node,
        name: &str,
        name_span: Span,
        steps: &mut Vec<Step>,
        body: impl FnOnce(&mut Self, &mut Vec<Step>),
    ) {
        let index = self.new_function();
        let function = Function {
            name: self.qualified(name),
            name_span,
            span: node.span(),
            detached: threads::is_detached(&self.scope, node),
            ..Function::default()
        };
        let unit =
            Unit { name: name.to_owned(), lines: self.lines_of(node.span()), ..Unit::default() };
        let is_watched = self.function(
            Outline { index, function, unit, is_always_watched: false },
            |this, steps| {
                let entry = this.done.points - 1;
                body(this, steps);
                this.meet_demand(node, entry, steps);
            },
        );
        if is_watched {
            steps.push(step(name_span, None, StepKind::Define(index)));
        } else if self.done.functions.len() == index as usize + 1 && !self.frame.quiet {
            self.callbacks.retain(|(other, _)| *other != index);
            self.done.functions.pop();
            self.done.units.pop();
        }
        self.anchor(FUNCTION).function = is_watched.then_some(index);
    }
}
