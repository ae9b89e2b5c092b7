//! Writes the statements of one test.

use std::collections::{BTreeMap, BTreeSet};

use super::imports::Imports;
use super::{Style, literals, names};
use crate::api::{Api, Kind, Member};
use crate::case::{Input, Operation, Statement, TestCase, Value};
use crate::class_names::{simple_name, split_name};
use crate::fixtures::with_names;
use crate::oracle::{CheckedTest, Expected, Note};
use crate::settings::Framework;
use crate::types::{OBJECT, Type};

pub struct Body<'a> {
    pub api: &'a Api,
    pub imports: &'a mut Imports,
    pub style: &'a Style<'a>,
    pub checked: &'a CheckedTest,
    pub test: &'a TestCase,
    pub is_raw: bool,
    /// Whether the case shares its test with others.
    pub has_company: bool,
    /// The statements that are written elsewhere, each with its variable if it has one.
    pub given: BTreeMap<usize, Option<String>>,
    /// The statements that must get a variable, because other cases use it.
    pub pinned: BTreeSet<usize>,
    pub taken_names: Vec<String>,
    pub lines: Vec<String>,
    /// The type and name of each variable that `lines` declare.
    pub declarations: Vec<(String, String)>,
    /// The source text for each statement's value: a variable, or the inlined expression.
    pub values: Vec<String>,
}

pub fn may_throw(api: &Api, statement: &Statement) -> bool {
    statement.operation == Operation::TempFile || statement.calls(api, |it| it.throws)
}

impl<'a> Body<'a> {
    pub fn new(
        api: &'a Api,
        imports: &'a mut Imports,
        style: &'a Style<'a>,
        checked: &'a CheckedTest,
        is_raw: bool,
    ) -> Self {
        let test = &checked.candidate.test;
        let (has_company, given, pinned, taken_names, lines, declarations) = Default::default();
        let values = vec![String::new(); test.len()];
        Self {
            api,
            imports,
            style,
            checked,
            test,
            is_raw,
            has_company,
            given,
            pinned,
            taken_names,
            lines,
            declarations,
            values,
        }
    }

    pub fn write_all(&mut self) {
        for at in 0..self.test.len() {
            match self.given.get(&at) {
                Some(name) => self.values[at] = name.clone().unwrap_or_default(),
                None => self.statement(at),
            }
        }
        for note in self.checked.notes.iter().filter(|note| note.at_end) {
            let mut value = self.values[note.variable].clone();
            if let Some(class) = &note.cast {
                value = format!("(({}) {value})", self.imports.class(class));
            }
            self.assert(note, &(value + &note.path));
        }
    }

    /// Whether the statement has been written, and its value can be used again.
    pub fn is_named(&self, at: usize) -> bool {
        self.taken_names.contains(&self.values[at])
            || !self.values[at].is_empty()
                && self.test.statements[at].calls(self.api, |it| it.kind == Kind::Constant)
    }

    pub fn statement(&mut self, at: usize) {
        let (statement, notes) = (&self.test.statements[at], &self.checked.notes);
        let is_last = at + 1 == self.test.len();
        let expression = self.expression(statement);
        self.values[at] = expression.clone();
        if let Some(thrown) = self.checked.candidate.outcome.thrown().filter(|_| is_last) {
            return self.assert_throws(&thrown.class, &expression);
        }
        let is_constant = statement.calls(self.api, |it| it.kind == Kind::Constant);
        let is_call = !is_constant && statement.calls(self.api, |it| it.template.is_none());
        if is_last && notes.is_empty() && is_call {
            return self.assert_completes(&expression);
        }
        let Some(ty) = &statement.result else {
            return self.lines.push(format!("{expression};"));
        };
        if !self.is_raw
            && (is_constant
                || self.is_inlined(at, &expression)
                || self.is_inlined_in_note(at, &expression))
        {
            return;
        }
        let own = self.checked.result_note(at);
        let is_compared = |note: &Note| matches!(note.expected, Expected::Equal(other, _) | Expected::Unequal(other) if other == at);
        let has_state =
            notes.iter().any(|note| note.variable == at && note.at_end || is_compared(note));
        let is_used = !self.users(at).is_empty()
            || self.pinned.contains(&at)
            || notes.iter().any(|note| note.expected.variables().contains(&at));
        if is_call && !is_used && !has_state {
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

    fn declare(&mut self, at: usize, ty: &Type, mut expression: String) {
        let statement = &self.test.statements[at];
        let name = match self.style.is_terse() {
            true => names::role_name(self.api, self.checked, at, &self.taken_names),
            false => names::variable_name(self.api, statement, &self.taken_names),
        };
        let declared = self.type_name(ty);
        let erased = self.member(statement).and_then(|member| member.erased_result.as_ref());
        if self.is_raw && erased.is_some_and(|erased| !self.api.is_assignable(erased, &ty.erased()))
        {
            expression = format!("({declared}) {expression}");
        }
        self.lines.push(format!("{declared} {name} = {expression};"));
        if let (Operation::Container, Some(width)) =
            (statement.operation, statement.element_width())
            && !self.is_listed(statement)
        {
            for element in statement.inputs.chunks(width) {
                let values: Vec<_> = element.iter().map(|input| self.value(&input.value)).collect();
                let method = if width == 2 { "put" } else { "add" };
                self.lines.push(format!("{name}.{method}({});", values.join(", ")));
            }
        }
        self.values[at] = name.clone();
        self.declarations.push((declared, name.clone()));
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
            self.style.framework == Framework::Junit5 && !self.is_raw && !ty.arguments().is_empty();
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
            Operation::Container if self.is_listed(statement) => {
                let items: Vec<_> =
                    statement.inputs.iter().map(|it| self.value(&it.value)).collect();
                format!("new {}({})", self.constructed(ty), self.list(&items))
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
        let mut arguments = arguments.collect::<Vec<_>>();
        if let Some(elements) = inputs.last().and_then(|last| self.spread(member, last)) {
            arguments.pop();
            arguments.extend(elements);
        }
        if let Some(template) = &member.template {
            return self.filled(template, statement, &arguments);
        }
        let arguments = arguments.join(", ");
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

    /// The elements of an inlined array of literals, if they can be passed one by one.
    fn spread(&mut self, member: &Member, input: &Input) -> Option<Vec<String>> {
        let at = input.value.variable().filter(|at| !self.is_named(*at))?;
        let array = &self.test.statements[at];
        let is_literal = |it: &Input| !matches!(it.value, Value::Null | Value::Variable(_));
        let is_fit =
            self.style.is_terse() && member.takes_any_number && array.operation == Operation::Array;
        (is_fit && array.inputs.iter().all(is_literal))
            .then(|| array.inputs.iter().map(|it| self.value(&it.value)).collect())
    }

    pub fn list(&mut self, items: &[String]) -> String {
        format!("{}.asList({})", self.imports.class("java.util.Arrays"), items.join(", "))
    }

    /// Fills a snippet's holes in one pass, since an argument may hold a `#` itself.
    fn filled(&mut self, template: &str, statement: &Statement, arguments: &[String]) -> String {
        let template = with_names(template, |class| self.imports.class(class));
        let mut parts = template.split('#');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (hole, rest) = part.split_at(1);
            match hole.parse::<usize>() {
                Ok(index) => text += &arguments[index],
                Err(_) => text += &self.stubbed_arguments(statement),
            }
            text += rest;
        }
        text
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
