//! Lowers classes, their methods and their initializers.

use greenrot_core::model::{Assertion, Block, Function, Role, Step, StepKind};
use greenrot_jvm::parser::{NodeExt, annotations, has_modifier, simple_name};
use tree_sitter::Node;

use super::{Lowering, Outline, step};
use crate::front_end::declarations::{self, Method, is_class, is_field, is_method};
use crate::front_end::hierarchy::ClassId;
use crate::front_end::plan::{INSTANCE_INITIALIZER, STATIC_INITIALIZER, Unit};
use crate::front_end::suspicions::{expectations, threads};
use crate::front_end::{cases, collection};
use crate::library;

impl<'a> Lowering<'a> {
    /// `steps` are those of the function that the class is written in, if there is one.
    pub(super) fn class(&mut self, whole: Node, body: Node, steps: &mut Vec<Step>) {
        let hierarchy = self.scope.context.hierarchy;
        let file = self.scope.class.file;
        let Some(index) = hierarchy.file(file).class_with_body(body) else { return };
        let outer = std::mem::replace(&mut self.scope.class, ClassId { file, index });
        let class = hierarchy.class(self.scope.class);
        let members = declarations::members(body);
        let is_static = |member: &Node| {
            class.is_interface
                || matches!(member.kind(), "static_initializer" | "enum_constant")
                || has_modifier(*member, "static", self.source)
        };
        let runs = |it: &Node| {
            is_field(*it) || matches!(it.kind(), "block" | "static_initializer" | "enum_constant")
        };
        let (shared, own): (Vec<Node>, Vec<Node>) =
            members.iter().copied().filter(runs).partition(is_static);
        self.initializer(whole, STATIC_INITIALIZER, &shared, steps);
        self.initializer(whole, INSTANCE_INITIALIZER, &own, steps);
        let wraps_tests = hierarchy.inherits(self.scope.class, library::wraps_tests);
        let methods = members.iter().filter(|member| is_method(**member));
        for (node, method) in methods.zip(&class.methods) {
            self.method(*node, method, wraps_tests, steps);
        }
        for member in members.into_iter().filter(|member| is_class(*member)) {
            self.class(member, member.field("body").unwrap_or(member), steps);
        }
        self.scope.class = outer;
    }

    fn method(&mut self, node: Node, method: &Method, wraps_tests: bool, steps: &mut Vec<Step>) {
        let (Some(index), Some(body)) = (method.function, node.field("body")) else { return };
        let is_fake = self.owner().is_empty() && method.name != declarations::CONSTRUCTOR;
        let is_test = collection::is_test(self.scope.context.hierarchy, self.scope.class, method);
        let function = Function {
            name: self.qualified(node.name(self.source)),
            name_span: method.name_span,
            span: node.span(),
            role: self.role(method, wraps_tests),
            fake: is_fake.then_some(self.scope.class.index),
            empty: body.parts().is_empty(),
            test: is_test,
            may_skip: collection::may_skip(method, node.text(self.source)),
            detached: is_fake && threads::is_detached(&self.scope, node),
            same_in_all_cases: if is_test {
                cases::same_in_all(&self.scope, node)
            } else {
                Vec::new()
            },
            ..Function::default()
        };
        let unit =
            Unit { parameters: method.parameters.len() as u32, ..self.unit(&method.name, node) };
        self.function(Outline { index, function, unit, is_always_watched: true }, |this, steps| {
            this.frame.is_test = method.is_annotated_test()
                || (method.name.starts_with("test") && method.parameters.is_empty());
            this.expected_exception(node, steps);
            this.parameters(node);
            let expects_a_throw = this.frame.is_attempted;
            this.statements(&body.parts(), steps);
            if expects_a_throw {
                this.suspect_second_tries(Some(body));
            } else if is_test {
                this.suspect_test(node, steps);
            }
        });
        if self.frame.index.is_some() {
            steps.push(step(method.name_span, None, StepKind::Define(index)));
        }
    }

    pub(super) fn parameters(&mut self, function: Node) {
        let list = function.field("parameters");
        for (name, type_name) in
            list.iter().flat_map(|it| declarations::parameters(*it, self.source))
        {
            self.declare(name, if type_name == "var" { String::new() } else { type_name });
        }
    }

    /// Treats `@Test(expected = ...)` as an assertion at the start of the method.
    fn expected_exception(&mut self, method: Node, steps: &mut Vec<Step>) {
        let source = self.source;
        for annotation in annotations(method) {
            let expects = |pair: &Node| {
                let key = pair.field("key").map_or("", |key| key.text(source));
                ["expected", "expectedExceptions"].contains(&key)
            };
            let pairs = annotation.arguments();
            let expected = pairs.iter().find(|it| expects(it)).and_then(|pair| pair.field("value"));
            if let Some(expected) =
                expected.filter(|_| simple_name(annotation.name(source)) == "Test")
            {
                let entry = self.done.points - 1;
                steps.push(step(
                    annotation.span(),
                    Some(entry),
                    StepKind::Assertion(Assertion::default()),
                ));
                self.expression(expected, &mut Vec::new());
                self.frame.is_attempted = true;
                let types = expected
                    .text(source)
                    .strip_suffix(".class")
                    .map(simple_name)
                    .filter(|_| pairs.len() == 1);
                let slip = types
                    .zip(method.field("body"))
                    .and_then(|(class, body)| expectations::accepts_a_slip(source, &[class], body));
                self.frame.escape = slip.map(|certain| self.suspect(annotation.span(), certain));
            }
        }
    }

    /// Lowers a class's static or instance initializers, both fields and blocks, as one function.
    fn initializer(&mut self, class: Node, name: &str, members: &[Node], steps: &mut Vec<Step>) {
        // A local class always gets an instance initializer, or the agent would match an outer one.
        let is_local = self.owner().is_empty();
        if members.is_empty() && !(is_local && name == INSTANCE_INITIALIZER) {
            return;
        }
        let index = self.new_function();
        let name_span = self.keyword(*members.first().unwrap_or(&class));
        let function = Function {
            name: self.qualified(name),
            name_span,
            span: class.span(),
            ..Function::default()
        };
        let outline =
            Outline { index, function, unit: self.unit(name, class), is_always_watched: false };
        let is_watched = self.function(outline, |this, steps| {
            members.iter().for_each(|member| this.initialize(*member, steps));
        });
        if self.frame.index.is_none() {
            // This initializer belongs to no test, so the functions that it defines have no parent.
            self.done.functions[index as usize].body = Block::default();
            for inner in self.done.functions.iter_mut().filter(|it| it.parent == Some(index)) {
                inner.parent = None;
            }
        } else if is_watched {
            steps.push(step(name_span, None, StepKind::Define(index)));
        }
    }

    fn initialize(&mut self, member: Node, steps: &mut Vec<Step>) {
        match member.kind() {
            "block" | "static_initializer" => {
                self.statement(
                    member.part("block").filter(|_| member.kind() != "block").unwrap_or(member),
                    steps,
                );
            }
            "enum_constant" => self.tail(member.span(), |this| {
                this.operands(&member.arguments(), steps);
                if let Some(body) = member.field("body") {
                    this.class(member, body, steps);
                }
            }),
            _ => {
                let declarators = declarations::declarators(member);
                let values: Vec<Node> =
                    declarators.iter().filter_map(|it| it.field("value")).collect();
                self.tail(member.span(), |this| this.operands(&values, steps));
            }
        }
    }

    fn role(&self, method: &Method, wraps_tests: bool) -> Role {
        let by_annotation =
            method.annotations.iter().find_map(|it| library::role_of_annotation(it));
        let is_named_so = ["setUp", "tearDown"].contains(&method.name.as_str());
        match by_annotation {
            // `@Parameters` marks a fixture in JUnit, but goes on the test itself in TestNG.
            _ if method.is_annotated_test() => Role::Ordinary,
            Some(role) => role,
            None if wraps_tests || is_named_so => Role::Fixture,
            None => Role::Ordinary,
        }
    }

    fn unit(&self, name: &str, node: Node) -> Unit {
        let (owner, lines) = (self.owner().to_owned(), self.lines_of(node.span()));
        Unit { name: name.to_owned(), owner, lines, ..Unit::default() }
    }

    fn owner(&self) -> &'a str {
        let class = self.scope.context.hierarchy.class(self.scope.class);
        class.binary_name.as_deref().unwrap_or_default()
    }

    pub(super) fn qualified(&self, name: &str) -> String {
        let hierarchy = self.scope.context.hierarchy;
        let classes =
            hierarchy.enclosing(self.scope.class).map(|id| hierarchy.class(id).name.as_str());
        let mut parts: Vec<&str> =
            [name].into_iter().chain(classes).filter(|it| !it.is_empty()).collect();
        parts.reverse();
        parts.join(".")
    }
}
