//! Writes the statements of one test.

use super::imports::Imports;
use super::{literals, names};
use crate::api::{Api, Kind, Member, Role};
use crate::case::{Input, Operation, Statement, TestCase, Value};
use crate::class_names::{simple_name, split_name};
use crate::fixtures::with_names;
use crate::oracle::{CheckedTest, Expected, Note};
use crate::settings::Framework;
use crate::types::{OBJECT, Type};

pub struct Body<'a> {
    pub api: &'a Api,
    pub imports: &'a mut Imports,
    pub framework: Framework,
    pub checked: &'a CheckedTest,
    pub lines: Vec<String>,
    /// The source text for each statement's value: a variable, or the inlined expression.
    pub values: Vec<String>,
    pub taken_names: Vec<String>,
    test: &'a TestCase,
    is_raw: bool,
}

pub fn may_throw(api: &Api, statement: &Statement) -> bool {
    statement.operation == Operation::TempFile
        || statement.member().is_some_and(|id| api.members[id].throws)
}

impl<'a> Body<'a> {
    pub fn write(
        api: &'a Api,
        imports: &'a mut Imports,
        framework: Framework,
        checked: &'a CheckedTest,
        is_raw: bool,
    ) -> Vec<String> {
        let test = &checked.candidate.test;
        let (lines, values, taken_names) = Default::default();
        let mut body =
            Self { api, imports, framework, checked, lines, values, taken_names, test, is_raw };
        for at in 0..test.len() {
            body.statement(at);
        }
        for note in checked.notes.iter().filter(|note| note.at_end) {
            let mut value = body.values[note.variable].clone();
            if let Some(class) = &note.cast {
                value = format!("(({}) {value})", body.imports.class(class));
            }
            body.assert(note, &(value + &note.path));
        }
        body.lines
    }

    fn statement(&mut self, at: usize) {
        let statement = &self.test.statements[at];
        let is_last = at + 1 == self.test.len();
        let expression = self.expression(statement);
        self.values.push(expression.clone());
        if let Some(thrown) = self.checked.candidate.outcome.thrown().filter(|_| is_last) {
            return self.assert_throws(&thrown.class, &expression);
        }
        let notes = || self.checked.notes.iter();
        let own = notes().find(|note| note.variable == at && !note.at_end);
        let is_compared = |note: &Note| matches!(note.expected, Expected::Equal(other, _) | Expected::Unequal(other) if other == at);
        let has_state = notes().any(|note| note.variable == at && note.at_end || is_compared(note));
        let uses = self
            .test
            .statements
            .iter()
            .flat_map(Statement::variables)
            .filter(|it| *it == at)
            .count()
            + notes().filter(|note| note.expected == Expected::Same(at)).count();
        if is_last
            && self.checked.notes.is_empty()
            && self
                .member(statement)
                .is_some_and(|it| it.kind != Kind::Constant && it.template.is_none())
        {
            return self.assert_completes(&expression);
        }
        // Do not inline a value into a lambda, where each call would create it again.
        let is_captured = self.test.statements.iter().any(|user| {
            self.member(user).is_some_and(Member::is_lambda) && user.variables().any(|it| it == at)
        });
        let is_plain_use = uses == 1
            && !has_state
            && !is_captured
            && own.is_none()
            && self.is_plain_value(statement);
        let is_constant = self.member(statement).is_some_and(|it| it.kind == Kind::Constant);
        let Some(ty) = &statement.result else {
            return self.lines.push(format!("{expression};"));
        };
        if !self.is_raw && (is_constant || is_plain_use) {
            return;
        }
        if uses == 0
            && !has_state
            && !is_constant
            && self.member(statement).is_some_and(|it| it.template.is_none())
        {
            match own {
                Some(note) if !self.is_raw => return self.assert(note, &expression),
                Some(_) => {}
                None => return self.lines.push(format!("{expression};")),
            }
        }
        self.declare(at, ty, expression);
        // Omit `assertNotNull` if the test reads the object's state anyway.
        let is_implied = |note: &&Note| note.expected == Expected::Some && has_state;
        if let Some(note) = own.filter(|note| !is_implied(note)) {
            self.assert(note, &self.values[at].clone());
        }
    }

    fn member(&self, statement: &Statement) -> Option<&'a Member> {
        statement.member().map(|id| &self.api.members[id])
    }

    /// Whether the value can be inlined: an array or JDK object that is built only from literals.
    fn is_plain_value(&self, statement: &Statement) -> bool {
        let is_jdks = self
            .member(statement)
            .is_some_and(|it| it.role == Role::Maker && !it.throws && !it.is_lambda());
        let is_generic = statement.result.as_ref().is_some_and(|ty| !ty.arguments().is_empty());
        (is_jdks || statement.operation == Operation::Array)
            && !is_generic
            && statement.variables().count() == 0
    }

    fn declare(&mut self, at: usize, ty: &Type, mut expression: String) {
        let statement = &self.test.statements[at];
        let name = names::variable_name(self.api, statement, &self.taken_names);
        let declared = self.type_name(ty);
        let erased = self.member(statement).and_then(|member| member.erased_result.as_ref());
        if self.is_raw && erased.is_some_and(|erased| !self.api.is_assignable(erased, &ty.erased()))
        {
            expression = format!("({declared}) {expression}");
        }
        self.lines.push(format!("{declared} {name} = {expression};"));
        if let (Operation::Container, Some(width)) =
            (statement.operation, statement.element_width())
        {
            for element in statement.inputs.chunks(width) {
                let values: Vec<_> = element.iter().map(|input| self.value(&input.value)).collect();
                let method = if width == 2 { "put" } else { "add" };
                self.lines.push(format!("{name}.{method}({});", values.join(", ")));
            }
        }
        self.values[at] = name.clone();
        self.taken_names.push(name);
    }

    fn type_name(&mut self, ty: &Type) -> String {
        match ty {
            Type::Primitive(kind) => kind.keyword().to_owned(),
            Type::Array(element) => format!("{}[]", self.type_name(element)),
            Type::Class(class, arguments) => {
                let name = self.imports.class(&self.api.classes[*class].name);
                if self.is_raw || arguments.is_empty() {
                    return name;
                }
                let arguments: Vec<_> = arguments.iter().map(|it| self.type_name(it)).collect();
                format!("{name}<{}>", arguments.join(", "))
            }
            Type::Extends(bound) if bound.class() == Some(OBJECT) => "?".to_owned(),
            Type::Extends(bound) => format!("? extends {}", self.type_name(bound)),
            Type::Super(bound) => format!("? super {}", self.type_name(bound)),
            Type::Variable(_) => "Object".to_owned(),
        }
    }

    /// JUnit 4 projects may still be built as Java 6, which has no diamond.
    fn constructed(&mut self, ty: &Type) -> String {
        let has_diamond =
            self.framework == Framework::Junit5 && !self.is_raw && !ty.arguments().is_empty();
        if has_diamond { self.type_name(&ty.erased()) + "<>" } else { self.type_name(ty) }
    }

    fn expression(&mut self, statement: &Statement) -> String {
        let object = Type::plain(OBJECT);
        let ty = statement.result.as_ref().unwrap_or(&object);
        match statement.operation {
            Operation::Member(id) => self.call(statement, &self.api.members[id], ty),
            Operation::Array => {
                let elements: Vec<_> =
                    statement.inputs.iter().map(|it| self.value(&it.value)).collect();
                let elements = elements.join(", ");
                let is_bytes =
                    matches!(ty, Type::Array(element) if matches!(**element, Type::Primitive(_)));
                let elements = if is_bytes { elements.replace("(byte) ", "") } else { elements };
                format!("new {} {{{elements}}}", self.type_name(&ty.erased()))
            }
            Operation::Container => format!("new {}()", self.constructed(ty)),
            Operation::TempFile => {
                format!("{}.createTempFile(\"test\", \".tmp\")", self.type_name(ty))
            }
        }
    }

    fn call(&mut self, statement: &Statement, member: &Member, result: &Type) -> String {
        let (receiver, inputs) = statement.inputs.split_at(member.has_receiver().into());
        let first = member.parameters.len() - inputs.len();
        let arguments =
            inputs.iter().zip(first..).map(|(input, index)| self.argument(member, index, input));
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        if let Some(template) = &member.template {
            return with_names(template, |class| self.imports.class(class))
                .replace("#0", &arguments);
        }
        let receiver =
            receiver.first().map(|input| self.receiver(member, input)).unwrap_or_default();
        let name = &member.name;
        match member.kind {
            Kind::Constructor => format!("new {}({arguments})", self.constructed(result)),
            Kind::InnerConstructor => {
                let class = simple_name(&self.api.classes[member.owner].name);
                format!("{receiver}.new {class}({arguments})")
            }
            Kind::Instance => format!("{receiver}.{name}({arguments})"),
            Kind::Static => {
                format!("{}.{name}({arguments})", self.type_name(&Type::plain(member.owner)))
            }
            Kind::Constant => format!("{}.{name}", self.type_name(&Type::plain(member.owner))),
        }
    }

    /// Casts the receiver if needed: a subclass in another package hides package-private members.
    fn receiver(&mut self, member: &Member, input: &Input) -> String {
        let value = self.value(&input.value);
        let package = |class: usize| split_name(&self.api.classes[class].name).0;
        let actual = self.test.type_of(&input.value).and_then(|ty| ty.class());
        if member.is_public || actual.is_none_or(|it| package(it) == package(member.declarer)) {
            return value;
        }
        format!("(({}) {value})", self.type_name(&input.wanted))
    }

    /// Writes an argument, with a cast if javac could pick another overload than the search ran.
    fn argument(&mut self, member: &Member, index: usize, input: &Input) -> String {
        let value = self.value(&input.value);
        let is_methods_own = |name: &String| member.variables.iter().any(|it| it.name == *name);
        let parameter = match &member.parameters[index] {
            Type::Variable(name) if is_methods_own(name) => &member.erased_parameters[index],
            _ => &input.wanted,
        };
        let actual = self.test.type_of(&input.value).map(|ty| ty.erased());
        if !member.is_overloaded || actual == Some(parameter.erased()) {
            return value;
        }
        let cast = self.type_name(parameter);
        if value.starts_with('-') {
            format!("({cast}) ({value})")
        } else {
            format!("({cast}) {value}")
        }
    }

    fn value(&mut self, value: &Value) -> String {
        match value {
            Value::Null => "null".to_owned(),
            Value::Number(kind, bits) => literals::number(*kind, *bits),
            Value::Text(text) => literals::text_literal(text),
            Value::Class(class) => self.type_name(&Type::plain(*class)) + ".class",
            Value::Variable(index) => self.values[*index].clone(),
        }
    }
}
