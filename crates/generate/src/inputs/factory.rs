//! Builds calls, and the values that they need, into a test.

use fastrand::Rng;

use super::literals::{Literals, integer, real};
use super::random::{chance, pick};
use crate::api::{Api, Kind, Member, MemberId, Role};
use crate::case::{Input, Operation, Statement, TestCase, Value};
use crate::context::Context;
use crate::types::{
    Bindings, CLASS, CONTAINERS, ClassId, FILE, OBJECT, Primitive, STRING, Type, bound_to,
};

const DEEPEST: usize = 5;
const REUSE_OBJECT: f64 = 0.8;
const REUSE_LITERAL: f64 = 0.2;
const NULL: f64 = 0.05;

pub struct Factory<'a> {
    pub api: &'a Api,
    pub rng: Rng,
    pub literals: Literals,
    /// The members that run the code under test.
    pub targets: Vec<MemberId>,
    /// The `targets` that still have uncovered goals.
    pub promising: Vec<MemberId>,
    /// Public members of other classes that lead to the code under test.
    pub entries: Vec<MemberId>,
    /// Tests that were derived from the project's existing tests.
    pub examples: Vec<TestCase>,
    /// The classes that the current test already uses.
    pub(super) named_classes: Vec<ClassId>,
    /// If set, the text to use for the next string literal.
    pub(super) next_text: Option<String>,
    /// For each member, how often a test hung in it. Each hang costs as much as thousands of tests.
    pub hangs: Vec<u32>,
}

/// A call to add to a test. Any receiver or argument that is not given is generated.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub member: MemberId,
    pub receiver: Option<usize>,
    /// The type that the call's result must have.
    pub wanted: Option<&'a Type>,
    pub arguments: &'a [Option<Value>],
}

impl Call<'_> {
    pub fn of(member: MemberId) -> Self {
        Self { member, receiver: None, wanted: None, arguments: &[] }
    }
}

/// Where statements go: into `test`, before `at`.
pub struct Cursor<'a> {
    pub test: &'a mut TestCase,
    pub at: usize,
}

impl Cursor<'_> {
    fn push(&mut self, operation: Operation, result: Option<Type>, inputs: Vec<Input>) -> usize {
        self.test.insert(self.at, Statement { operation, result, inputs });
        self.at += 1;
        self.at - 1
    }

    pub fn roll_back(&mut self, to: usize) {
        self.test.remove_unused(to..self.at);
        self.at = to;
    }
}

impl<'a> Factory<'a> {
    pub fn new(api: &'a Api, context: &Context, seed: u64) -> Self {
        let is_target =
            |id: &MemberId| matches!(api.members[*id].role, Role::Target | Role::Overridden);
        let targets: Vec<_> = (0..api.members.len()).filter(is_target).collect();
        let mut factory = Self {
            api,
            rng: Rng::with_seed(seed),
            literals: Literals::new(api, context),
            entries: (0..api.members.len())
                .filter(|id| api.members[*id].role == Role::Entry)
                .collect(),
            examples: Vec::new(),
            named_classes: Vec::new(),
            next_text: None,
            promising: targets.clone(),
            targets,
            hangs: vec![0; api.members.len()],
        };
        factory.learn_from(context.scripts(api.target_name()));
        factory
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        chance(&mut self.rng, probability)
    }

    /// Adds the call and returns its index. If that fails, the test is left unchanged.
    pub fn call(&mut self, cursor: &mut Cursor, call: Call, depth: usize) -> Option<usize> {
        let (start, id) = (cursor.at, call.member);
        let is_shunned = self.hangs[id] > 2 && !self.chance(0.5f64.powi(self.hangs[id] as i32));
        let made = if is_shunned { None } else { self.try_call(cursor, call, depth) };
        if made.is_none() {
            cursor.roll_back(start);
        }
        made
    }

    fn try_call(&mut self, cursor: &mut Cursor, call: Call, depth: usize) -> Option<usize> {
        let Call { member: id, receiver, wanted, arguments } = call;
        let (api, mut bindings, mut inputs) = (self.api, Bindings::new(), Vec::new());
        let member = &api.members[id];
        let class_variables = &api.classes[member.declarer].variables;
        let own_arguments = || class_variables.iter().map(|it| Type::Variable(it.name.clone()));
        let pattern = match member.is_constructor() {
            true => Some(Type::Class(member.owner, own_arguments().collect())),
            false => member.result.clone(),
        };
        if let (Some(pattern), Some(wanted)) = (&pattern, wanted) {
            api.unify(pattern, wanted, &mut bindings);
        }
        for (parameter, given) in member.parameters.iter().zip(arguments) {
            match given.as_ref().and_then(|given| cursor.test.type_of(given)) {
                Some(Type::Primitive(kind)) => {
                    api.unify(parameter, &Type::plain(kind.wrapper()), &mut bindings)
                }
                Some(ty) => api.unify(parameter, &ty, &mut bindings),
                None => {}
            }
        }
        let mut is_raw = false;
        if member.kind == Kind::Instance {
            let input = self.receiver(cursor, member, receiver, &bindings, depth)?;
            let arguments = api.arguments_as(&input.wanted, member.declarer)?;
            is_raw = arguments.len() < class_variables.len();
            bindings.splice(0..0, api.bindings(member.declarer, &arguments));
            inputs.push(input);
        } else if member.is_constructor() {
            self.bind(class_variables, None, &mut bindings);
        }
        self.bind(&member.variables, Some(&member.parameters), &mut bindings);
        let (parameters, result) = match is_raw {
            true => (&member.erased_parameters, member.erased_result.as_ref()),
            false => (&member.parameters, pattern.as_ref()),
        };
        let result = result.map(|ty| api.declarable(&ty.substitute(&bindings)));
        if let Some(wanted) = wanted {
            result.as_ref().filter(|ty| api.is_assignable(ty, wanted))?;
        }
        for (index, (parameter, erased)) in
            parameters.iter().zip(&member.erased_parameters).enumerate()
        {
            let wanted = api.declarable(parameter.substitute(&bindings).bound());
            let wanted = if api.is_assignable(&wanted, erased) { wanted } else { erased.clone() };
            let given =
                arguments.get(index).and_then(|it| self.fitted(cursor.test, it.as_ref()?, &wanted));
            let value = match given {
                Some(given) => given,
                None if member.has_receiver() && inputs.is_empty() => {
                    Value::Variable(self.object(cursor, &wanted, depth + 1)?)
                }
                None => self.value(cursor, &wanted, depth + 1),
            };
            let is_null_for_jdk = member.role == Role::Maker && value == Value::Null;
            inputs.push(Input { wanted, value: Some(value).filter(|_| !is_null_for_jdk)? });
        }
        if depth == 0 && member.leads_in() && (!member.is_constructor() || self.chance(0.1)) {
            self.stub_mocks(cursor);
        }
        let made = cursor.push(Operation::Member(id), result, inputs);
        if member.is_constructor() {
            self.inject(cursor, made, member, depth);
        }
        Some(made)
    }

    /// Converts a value to `wanted`. A string that does not fit is saved to build the replacement.
    fn fitted(&mut self, test: &TestCase, value: &Value, wanted: &Type) -> Option<Value> {
        match (value, wanted) {
            (Value::Number(from, bits), Type::Primitive(to)) => match from.is_real() {
                true => to.is_real().then(|| real(*to, f64::from_bits(*bits as u64))),
                false => Some(integer(*to, *bits)),
            },
            (Value::Null, Type::Primitive(_)) => None,
            _ if test.type_of(value).is_none_or(|ty| self.api.is_assignable(&ty, wanted)) => {
                Some(value.clone())
            }
            (Value::Text(text), _) => {
                self.next_text = Some(text.clone());
                None
            }
            _ => None,
        }
    }

    fn receiver(
        &mut self,
        cursor: &mut Cursor,
        member: &Member,
        given: Option<usize>,
        bindings: &Bindings,
        depth: usize,
    ) -> Option<Input> {
        let any = || Type::Extends(Type::plain(OBJECT).into());
        let variables = self.api.classes[member.owner].variables.iter();
        let arguments =
            variables.map(|it| bound_to(bindings, &it.name).cloned().unwrap_or_else(any));
        let wanted = Type::Class(member.owner, arguments.collect());
        let variable = given.or_else(|| self.object(cursor, &wanted, depth + 1))?;
        let statement = &cursor.test.statements[variable];
        let actual =
            statement.result.as_ref().filter(|_| !statement.calls(self.api, Member::is_mock))?;
        let wanted = Type::Class(member.owner, self.api.arguments_as(actual, member.owner)?);
        Some(Input { wanted, value: Value::Variable(variable) })
    }

    pub fn value(&mut self, cursor: &mut Cursor, wanted: &Type, depth: usize) -> Value {
        if !matches!(wanted, Type::Primitive(_)) && self.chance(NULL) {
            return Value::Null;
        }
        let literal = self.literal(wanted);
        let is_open = matches!(wanted, Type::Class(class, _) if *class != STRING && Api::wrapped(*class).is_none())
            && (wanted.class() != Some(CLASS) || self.chance(0.25));
        match literal {
            Some(literal) if !is_open || self.rng.bool() => {
                let earlier = self.chance(REUSE_LITERAL).then(|| self.earlier(cursor, wanted));
                earlier.flatten().unwrap_or(literal)
            }
            _ => match self.object(cursor, wanted, depth) {
                Some(variable) => Value::Variable(variable),
                None => literal.unwrap_or(Value::Null),
            },
        }
    }

    /// Reuses a literal or result from the test, such as the same key or an index just returned.
    fn earlier(&mut self, cursor: &Cursor, wanted: &Type) -> Option<Value> {
        let test = &*cursor.test;
        let inputs = test.statements.iter().flat_map(|statement| &statement.inputs);
        let mut values: Vec<Value> = inputs
            .map(|input| &input.value)
            .filter(|value| value.variable().is_none())
            .filter(|value| {
                test.type_of(value).is_some_and(|ty| self.api.is_assignable(&ty, wanted))
            })
            .cloned()
            .collect();
        values.extend(test.fitting(self.api, wanted, cursor.at).into_iter().map(Value::Variable));
        self.rng.choice(values)
    }

    fn literal(&mut self, wanted: &Type) -> Option<Value> {
        use Primitive::{Boolean, Char, Double, Int, Long};
        let class = match wanted {
            Type::Primitive(kind) => kind.wrapper(),
            Type::Class(class, _) => *class,
            _ => return None,
        };
        if let Some(kind) = Api::wrapped(class) {
            return Some(self.literals.number(&mut self.rng, kind));
        }
        let api = self.api;
        let is_for_types = api.is_subclass(CLASS, class) && !api.is_subclass(STRING, class);
        if is_for_types {
            return self.class_literal(wanted);
        }
        let kinds = [Int, Int, Int, Long, Double, Double, Boolean, Char].map(Primitive::wrapper);
        let mut classes = [&kinds[..], &[STRING; 6]].concat();
        classes.retain(|it| {
            api.is_subclass(*it, class) && api.is_assignable(&Type::plain(*it), wanted)
        });
        Some(match Api::wrapped(self.rng.choice(classes)?) {
            Some(kind) => self.literals.number(&mut self.rng, kind),
            None => Value::Text(
                self.next_text.take().unwrap_or_else(|| self.literals.text(&mut self.rng)),
            ),
        })
    }

    /// Returns an existing or new variable of this type.
    pub fn object(&mut self, cursor: &mut Cursor, wanted: &Type, depth: usize) -> Option<usize> {
        let old = self.rng.choice(cursor.test.fitting(self.api, wanted, cursor.at));
        if old.is_some() && self.chance(REUSE_OBJECT) || depth > DEEPEST {
            return old;
        }
        let tries = if depth < 3 { 4 } else { 2 };
        (0..tries).find_map(|_| self.new_object(cursor, wanted, depth)).or(old)
    }

    pub fn new_object(
        &mut self,
        cursor: &mut Cursor,
        wanted: &Type,
        depth: usize,
    ) -> Option<usize> {
        let api = self.api;
        let class = match wanted {
            Type::Array(_) => {
                let mut from_text = api.array_makers.iter().copied();
                if let Some(maker) =
                    from_text.find(|id| api.members[*id].result.as_ref() == Some(wanted))
                    && self.rng.bool()
                {
                    return self.call(cursor, Call::of(maker), depth);
                }
                return Some(self.filled(cursor, Operation::Array, wanted.clone(), depth));
            }
            Type::Class(OBJECT, _) => match self.some_class(false) {
                STRING => api.target,
                seeded => seeded,
            },
            other => other.class()?,
        };
        let narrowed = Type::plain(class);
        let wanted = if wanted.class() == Some(class) { wanted } else { &narrowed };
        if class == FILE && self.chance(0.7) {
            return Some(cursor.push(Operation::TempFile, Some(narrowed), Vec::new()));
        }
        let mut containers = CONTAINERS.filter(|it| class != OBJECT && api.is_subclass(*it, class));
        if let Some(container) = containers.next()
            && self.chance(0.85)
        {
            let container = containers.next().filter(|_| self.chance(0.2)).unwrap_or(container);
            return self.container(cursor, container, wanted, depth);
        }
        let maker = self.maker(class, depth)?;
        let made = self.call(cursor, Call { wanted: Some(wanted), ..Call::of(maker) }, depth)?;
        self.fill_in(cursor, made, depth);
        Some(made)
    }

    /// Draws a few makers, and picks the simplest one that is closest to the code under test.
    fn maker(&mut self, class: ClassId, depth: usize) -> Option<MemberId> {
        let api = self.api;
        let cost = |id: &MemberId| {
            let member = &api.members[*id];
            let is_circular = member.kind == Kind::Instance && api.is_subclass(member.owner, class);
            let is_stub =
                member.is_constructor() && member.owner != class && api.is_fixture(member.owner);
            let is_vague = class == OBJECT && member.role != Role::Maker;
            4 * usize::from(is_circular || is_vague)
                + usize::from(member.kind == Kind::Instance)
                + 2 * usize::from(member.role == Role::Helper)
                + usize::from(member.owner != class && member.template.is_none())
                + 2 * usize::from(is_stub || member.role == Role::Entry)
                + member.parameters.len() * depth / 4
        };
        let makers = &api.classes[class].makers;
        let is_its_mock = |id: &&MemberId| {
            let member = &api.members[**id];
            member.is_mock() && member.result.as_ref().and_then(Type::class) == Some(class)
        };
        let mock = if api.classes[class].is_users { makers.iter().find(is_its_mock) } else { None };
        let is_real = |id: &MemberId| {
            api.members[*id].is_constructor() && api.classes[api.members[*id].owner].is_own
        };
        if mock.is_some() && (self.chance(0.7) || !makers.iter().any(is_real)) {
            return mock.copied();
        }
        let draws = self.rng.usize(1..=3 + depth);
        (0..draws).filter_map(|_| pick(&mut self.rng, makers).copied()).min_by_key(cost)
    }

    fn container(
        &mut self,
        cursor: &mut Cursor,
        class: ClassId,
        wanted: &Type,
        depth: usize,
    ) -> Option<usize> {
        let variables = &self.api.classes[class].variables;
        let arguments = variables.iter().map(|it| Type::Variable(it.name.clone()));
        let (pattern, mut bindings) = (Type::Class(class, arguments.collect()), Bindings::new());
        self.api.unify(&pattern, wanted, &mut bindings);
        self.bind(variables, None, &mut bindings);
        let ty = pattern.substitute(&bindings);
        let fits = self.api.is_assignable(&ty, wanted);
        fits.then(|| self.filled(cursor, Operation::Container, ty, depth))
    }

    fn filled(
        &mut self,
        cursor: &mut Cursor,
        operation: Operation,
        ty: Type,
        depth: usize,
    ) -> usize {
        let most = if depth > 3 { 2 } else { [2, 4, 8][self.rng.usize(..3)] };
        let mut inputs = Vec::new();
        for _ in 0..self.rng.usize(..=most) {
            inputs.extend(self.element(cursor, &ty, depth));
        }
        cursor.push(operation, Some(ty), inputs)
    }

    /// One element of an array or a collection, or a key and a value of a map.
    pub fn element(&mut self, cursor: &mut Cursor, of: &Type, depth: usize) -> Vec<Input> {
        let types = match of {
            Type::Array(element) => std::slice::from_ref(&**element),
            other => other.arguments(),
        };
        let input =
            |ty: &Type| Input { value: self.value(cursor, ty, depth + 1), wanted: ty.clone() };
        types.iter().map(input).collect()
    }
}
