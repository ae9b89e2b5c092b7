//! Chooses classes: for type variables, for `Class` and `Type` arguments, and for any `Object`.

use super::factory::Factory;
use super::random::pick;
use crate::api::TypeVariable;
use crate::case::{TestCase, Value};
use crate::types::{Bindings, CLASS, ClassId, OBJECT, Primitive, STRING, Type, bound_to};

impl Factory<'_> {
    /// Binds each type variable that has no valid binding to a type within its bounds.
    pub(super) fn bind(
        &mut self,
        variables: &[TypeVariable],
        parameters: Option<&[Type]>,
        bindings: &mut Bindings,
    ) {
        for TypeVariable { name, bounds } in variables {
            let api = self.api;
            // A raw type is not within a bound such as `Comparable<T>`.
            let is_recursive = bounds.iter().any(|bound| bound.mentions(name));
            let is_raw = |ty: &Type| {
                ty.class().is_some_and(|it| ty.arguments().len() < api.classes[it].variables.len())
            };
            let bounds: Vec<_> = bounds.iter().map(|it| it.substitute(bindings).erased()).collect();
            let fits = |ty: &Type| {
                !(is_recursive && is_raw(ty))
                    && bounds.iter().all(|bound| api.is_assignable(&ty.upper(), bound))
            };
            if bound_to(bindings, name).is_some_and(fits) {
                continue;
            }
            // If only the result mentions the variable, no input can force its type: use the bound.
            let is_free = parameters.is_none_or(|all| all.iter().any(|it| it.mentions(name)));
            let tries = if is_free { 4 } else { 0 };
            let is_reflected = parameters
                .into_iter()
                .flatten()
                .any(|it| it.class() == Some(CLASS) && it.mentions(name));
            let chosen = (0..tries).map(|_| Type::plain(self.some_class(is_reflected))).find(fits);
            let chosen = chosen
                .or(Some(Type::plain(STRING)).filter(|it| is_free && is_recursive && fits(it)));
            let fallback = || api.declarable(bounds.first().unwrap_or(&Type::plain(OBJECT)));
            bindings.insert(0, (name.clone(), chosen.unwrap_or_else(fallback)));
        }
    }

    /// Favours the classes that the test already uses, since an object and its class go together.
    pub(super) fn look_at(&mut self, test: &TestCase) {
        self.named_classes.clear();
        for statement in &test.statements {
            let made = statement.result.as_ref().and_then(Type::class);
            self.named_classes.extend(made.filter(|it| self.api.fixture_types.contains(it)));
            for input in &statement.inputs {
                if let Value::Class(class) = input.value {
                    self.named_classes.push(class);
                }
            }
        }
    }

    /// Picks a class where any would do. With `is_reflected`, no instance of it is needed.
    pub(super) fn some_class(&mut self, is_reflected: bool) -> ClassId {
        let api = self.api;
        if !self.named_classes.is_empty() && self.chance(0.3) {
            return self.named_classes[self.rng.usize(..self.named_classes.len())];
        }
        let (fixtures, specific) = if is_reflected { (0.4, 0.45) } else { (0.35, 0.15) };
        for (classes, share) in [(&api.fixture_types, fixtures), (&api.specific_types, specific)] {
            if !classes.is_empty() && self.chance(share) {
                let class = classes[self.rng.usize(..classes.len())];
                self.named_classes.push(class);
                return class;
            }
        }
        match self.rng.u8(..10) {
            0..3 => STRING,
            3..5 => Primitive::Int.wrapper(),
            5 => OBJECT,
            _ => pick(&mut self.rng, &api.seeded_types).copied().unwrap_or(STRING),
        }
    }

    pub(super) fn class_literal(&mut self, wanted: &Type) -> Option<Value> {
        let api = self.api;
        let named = wanted.arguments().first().and_then(|argument| argument.bound().class());
        let fits =
            |id: &ClassId| api.is_assignable(&Type::Class(CLASS, vec![Type::plain(*id)]), wanted);
        let own = Some(api.target).filter(|_| self.chance(0.1));
        let mut classes = own.into_iter().chain((0..3).map(|_| self.some_class(true)));
        classes.find(fits).or(named).map(Value::Class)
    }
}
