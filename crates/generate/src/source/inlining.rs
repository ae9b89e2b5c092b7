//! Decides which values need no variable.

use super::statements::Body;
use crate::api::{Kind, Member, Role};
use crate::case::{Operation, Statement, Value};
use crate::oracle::{Expected, Note};
use crate::settings::Framework;
use crate::types::Type;

/// The longest expression that reads well inside another, unless it continues a chain of calls.
const LONGEST: usize = 48;

impl Body<'_> {
    /// The statements that take this variable, once for each time that they do.
    pub fn users(&self, at: usize) -> Vec<usize> {
        let statements = self.test.statements.iter().enumerate();
        let uses = statements.flat_map(|(user, it)| it.variables().map(move |used| (user, used)));
        uses.filter(|it| it.1 == at).map(|it| it.0).collect()
    }

    /// Whether the value is written inside the one statement that uses it.
    pub fn is_inlined(&self, at: usize, expression: &str) -> bool {
        let statement = &self.test.statements[at];
        let is_asserted = self.checked.notes.iter().flat_map(Note::variables).any(|it| it == at);
        let [user] = self.users(at)[..] else { return false };
        // In a lambda, each call would create the value again.
        let is_captured = self.test.statements[user].calls(self.api, Member::is_lambda);
        if is_asserted || is_captured || self.pinned.contains(&at) {
            return false;
        }
        let is_thrower =
            user + 1 == self.test.len() && self.checked.candidate.outcome.thrown().is_some();
        let is_receiver = self.test.statements[user].subject(self.api) == Some(at);
        let is_short = expression.len() <= LONGEST || is_receiver && self.is_link(user);
        self.is_plain_value(statement)
            || self.style.is_terse()
                && !is_thrower
                && is_short
                && self.stands_alone(statement)
                && (self.keeps_its_type(statement) || !is_receiver && self.infers_for(user))
                && (self.is_closed(at) || (at + 1..user).all(|it| self.is_closed(it)))
    }

    /// Whether the last result is written inside the test's only assertion.
    pub fn is_inlined_in_note(&self, at: usize, expression: &str) -> bool {
        let statement = &self.test.statements[at];
        let [note] = &self.checked.notes[..] else { return false };
        self.style.is_terse()
            && (note.variable, note.at_end, at + 1) == (at, true, self.test.len())
            && !matches!(note.expected, Expected::Equal(..) | Expected::Unequal(_))
            && note.cast.is_none()
            && expression.len() + note.path.len() <= 2 * LONGEST
            && statement.member().is_some()
            && self.stands_alone(statement)
            && self.keeps_its_type(statement)
    }

    /// Whether the value is an array or JDK object that is built only from literals.
    fn is_plain_value(&self, statement: &Statement) -> bool {
        let is_jdks =
            |it: &Member| it.role == Role::Maker && !it.throws && !it.is_lambda() && !it.is_mock();
        let is_generic = statement.result.as_ref().is_some_and(|ty| !ty.arguments().is_empty());
        (statement.calls(self.api, is_jdks) || statement.operation == Operation::Array)
            && !is_generic
            && statement.variables().count() == 0
    }

    /// Whether the statement is one expression, and its value needs no name.
    fn stands_alone(&self, statement: &Statement) -> bool {
        match statement.operation {
            Operation::Member(_) => !statement.calls(self.api, |it| it.is_lambda() || it.is_mock()),
            Operation::Array => true,
            Operation::Container => statement.inputs.is_empty() || self.is_listed(statement),
            Operation::TempFile => false,
        }
    }

    /// Whether a container is filled from `Arrays.asList`, which needs Java 8 to infer its type.
    pub fn is_listed(&self, statement: &Statement) -> bool {
        let is_listable = |value: &Value| {
            self.test.type_of(value).is_some_and(|ty| !matches!(ty, Type::Array(_)))
        };
        self.style.is_terse()
            && self.style.framework == Framework::Junit5
            && !self.is_raw
            && statement.operation == Operation::Container
            && statement.element_width() == Some(1)
            && !statement.inputs.is_empty()
            && statement.inputs.iter().all(|input| is_listable(&input.value))
    }

    /// Whether the expression has its variable's type without that variable's declaration.
    fn keeps_its_type(&self, statement: &Statement) -> bool {
        let is_generic = statement.result.as_ref().is_some_and(|ty| !ty.arguments().is_empty());
        let is_inferred = statement.calls(self.api, |it| !it.variables.is_empty());
        !is_inferred && (!is_generic || statement.calls(self.api, |it| !it.is_constructor()))
    }

    /// Whether javac infers an argument's type from this statement's parameter.
    fn infers_for(&self, user: usize) -> bool {
        self.style.framework == Framework::Junit5
            && self.test.statements[user].calls(self.api, |it| !it.is_overloaded)
    }

    /// Whether the call is a step of a builder, or its end.
    fn is_link(&self, at: usize) -> bool {
        let is_builders = |it: &Member| self.api.classes[it.owner].is_builder();
        self.test.statements[at].calls(self.api, is_builders)
    }

    /// Whether the statement touches only objects of its own, so that it may run at any time.
    fn is_closed(&self, at: usize) -> bool {
        let is_own = |input: usize| {
            self.test.statements[input].calls(self.api, |it| it.kind == Kind::Constant)
                || !self.given.contains_key(&input)
                    && self.users(input).len() == 1
                    && self.is_closed(input)
        };
        !self.checked.candidate.outcome.changed_statics
            && self.test.statements[at].result.is_some()
            && self.test.statements[at].variables().all(is_own)
    }
}
