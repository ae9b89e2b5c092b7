//! Converts an existing test's calls into a `TestCase`, generating whatever cannot be resolved.

use std::collections::BTreeMap;

use super::factory::{Call, Cursor, Factory};
use super::variation::LONGEST_TEST;
use crate::api::{Kind, MemberId, Role};
use crate::case::{TestCase, Value};
use crate::class_names::simple_name;
use crate::context::{Expression, Script};

const MOST_EXAMPLES: usize = 1500;

struct Replay<'a, 'api> {
    factory: &'a mut Factory<'api>,
    /// The members by name. A constructor is listed under its class's simple name.
    members: &'a BTreeMap<&'api str, Vec<MemberId>>,
    test: TestCase,
    variables: BTreeMap<String, Value>,
}

impl Factory<'_> {
    /// Keeps, as examples, the scripts that reach the code under test.
    pub fn learn_from<'s>(&mut self, scripts: impl Iterator<Item = &'s Script>) {
        let api = self.api;
        let mut members: BTreeMap<&str, Vec<MemberId>> = BTreeMap::new();
        for (id, member) in api.members.iter().enumerate() {
            let class = simple_name(&api.classes[member.owner].name);
            members
                .entry(if member.is_constructor() { class } else { &member.name })
                .or_default()
                .push(id);
        }
        for script in scripts {
            let (test, variables) = Default::default();
            let mut replay = Replay { factory: self, members: &members, test, variables };
            for (name, expression) in script {
                if let (Some(value), Some(name)) = (replay.evaluate(expression), name) {
                    replay.variables.insert(name.clone(), value);
                }
            }
            let mut test = replay.test;
            test.statements.truncate(LONGEST_TEST);
            if test
                .statements
                .iter()
                .filter_map(|it| it.member())
                .any(|id| api.members[id].leads_in())
            {
                self.examples.push(test);
            }
            if self.examples.len() == MOST_EXAMPLES {
                break;
            }
        }
    }
}

impl Replay<'_, '_> {
    fn evaluate(&mut self, expression: &Expression) -> Option<Value> {
        match expression {
            _ if self.test.len() >= LONGEST_TEST => None,
            Expression::Unknown => None,
            Expression::Literal(value) => Some(value.clone()),
            Expression::Name(name) => self.variables.get(name).cloned(),
            Expression::Class(name) => {
                let mut classes = self.factory.api.classes.iter();
                let found = classes
                    .position(|it| it.source_name.is_some() && simple_name(&it.name) == name);
                found.map(Value::Class)
            }
            Expression::Call { on, name, arguments } => {
                let receiver = on.as_ref().and_then(|on| self.evaluate(on));
                let arguments: Vec<_> = arguments.iter().map(|it| self.evaluate(it)).collect();
                let made = self.call(on.as_deref(), receiver.as_ref(), name, &arguments);
                // Assume that an unknown test helper just wraps its first argument.
                let is_helper = on.is_none() && !name.starts_with("assert");
                made.or_else(|| arguments.into_iter().flatten().next().filter(|_| is_helper))
            }
        }
    }

    fn call(
        &mut self,
        on: Option<&Expression>,
        receiver: Option<&Value>,
        name: &str,
        arguments: &[Option<Value>],
    ) -> Option<Value> {
        let (api, test) = (self.factory.api, &self.test);
        let variable = receiver.and_then(Value::variable);
        let class = variable.and_then(|it| test.statements[it].result.as_ref()?.class());
        let word = if let Some(Expression::Name(word)) = on { Some(word) } else { None };
        let is_meant = |id: &&MemberId| {
            let member = &api.members[**id];
            let owner = simple_name(&api.classes[member.owner].name);
            member.parameters.len() == arguments.len()
                && match (member.kind, class) {
                    (Kind::InnerConstructor, _) => false,
                    (Kind::Instance, Some(class)) => api.is_subclass(class, member.owner),
                    (Kind::Instance, None) => {
                        variable.is_none()
                            && word.is_some()
                            && member.role != Role::Maker
                            && member.leads_in()
                    }
                    _ => on.is_none() || word.is_some_and(|word| word == owner),
                }
        };
        let likeness = |id: &&MemberId| {
            let pairs = arguments.iter().zip(&api.members[**id].erased_parameters);
            let types =
                pairs.filter_map(|(value, wanted)| Some((test.type_of(value.as_ref()?)?, wanted)));
            let points = types.map(|(ty, wanted)| {
                usize::from(api.is_assignable(&ty.erased(), wanted)) * 2
                    + usize::from(ty.erased() == *wanted)
            });
            (points.sum::<usize>(), api.members[**id].leads_in())
        };
        let member = *self.members.get(name)?.iter().filter(is_meant).max_by_key(likeness)?;
        if let Some(Value::Text(text)) = receiver {
            self.factory.next_text = Some(text.clone());
        }
        let call = Call { receiver: variable, arguments, ..Call::of(member) };
        let at = self.test.len();
        let made = self.factory.call(&mut Cursor { test: &mut self.test, at }, call, 0);
        self.factory.next_text = None;
        let statement = &self.test.statements[made?];
        // Remember a generated receiver, so that later calls on this variable reuse it.
        if let Some(word) = word.filter(|_| statement.is_receiver(api, 0)) {
            self.variables.insert(word.clone(), statement.inputs[0].value.clone());
        }
        statement.result.as_ref().and(made.map(Value::Variable))
    }
}
