//! Which types can be assigned to which. Where this is laxer than javac, a test is written with
//! raw types.

use crate::api::Api;
use crate::types::{Bindings, ClassId, OBJECT, Type, bound_to};

impl Api {
    pub fn bindings(&self, class: ClassId, arguments: &[Type]) -> Bindings {
        let names = self.classes[class].variables.iter().map(|variable| variable.name.clone());
        names.zip(arguments.iter().cloned()).collect()
    }

    pub fn is_subclass(&self, class: ClassId, of: ClassId) -> bool {
        self.classes[class].ancestors.iter().any(|(id, _)| *id == of)
    }

    /// The type arguments of `ancestor` as seen from `ty`. The list is empty if `ty` is raw.
    pub fn arguments_as(&self, ty: &Type, ancestor: ClassId) -> Option<Vec<Type>> {
        let class = ty.class()?;
        let described = &self.classes[class];
        let (_, arguments) = described.ancestors.iter().find(|(id, _)| *id == ancestor)?;
        if arguments.is_empty() || ty.arguments().len() < described.variables.len() {
            return Some(Vec::new());
        }
        let bindings = self.bindings(class, ty.arguments());
        Some(arguments.iter().map(|argument| argument.substitute(&bindings)).collect())
    }

    pub fn is_assignable(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Primitive(from), Type::Primitive(to)) => from == to,
            (Type::Primitive(from), Type::Class(..)) => {
                self.is_assignable(&Type::plain(from.wrapper()), to)
            }
            (Type::Array(from), Type::Array(to)) => match **from {
                Type::Primitive(_) => from == to,
                _ => self.is_assignable(from, to),
            },
            (_, Type::Class(OBJECT, _)) => true,
            (Type::Class(from, _), Type::Class(to, wanted)) if wanted.is_empty() => {
                self.is_subclass(*from, *to)
            }
            (Type::Class(..), Type::Class(to, wanted)) => {
                self.arguments_as(from, *to).is_some_and(|actual| {
                    actual.iter().zip(wanted).all(|(actual, wanted)| self.admits(wanted, actual))
                })
            }
            _ => false,
        }
    }

    fn admits(&self, wanted: &Type, actual: &Type) -> bool {
        match wanted {
            Type::Extends(bound) => self.is_assignable(&actual.upper(), bound),
            // Compare erased types, since a recursive bound could otherwise loop forever.
            Type::Super(bound) => self.is_assignable(&bound.erased(), &actual.bound().erased()),
            _ => wanted == actual,
        }
    }

    /// Binds the type variables in `pattern` to the matching parts of `wanted`.
    pub fn unify(&self, pattern: &Type, wanted: &Type, bindings: &mut Bindings) {
        match (pattern.bound(), wanted.bound()) {
            (Type::Variable(name), bound) => {
                let is_open = wanted.is_wildcard() && bound.class() == Some(OBJECT);
                if !is_open && bound_to(bindings, name).is_none() {
                    bindings.push((name.clone(), bound.clone()));
                }
            }
            (Type::Array(pattern), Type::Array(wanted)) => self.unify(pattern, wanted, bindings),
            (pattern, Type::Class(class, wanted)) => {
                let patterns = self.arguments_as(pattern, *class).unwrap_or_default();
                for (pattern, wanted) in patterns.iter().zip(wanted) {
                    self.unify(pattern, wanted, bindings);
                }
            }
            _ => {}
        }
    }

    /// The nearest type that a test can declare a variable with.
    pub fn declarable(&self, ty: &Type) -> Type {
        match ty {
            Type::Primitive(_) => ty.clone(),
            Type::Array(element) => Type::Array(self.declarable(element).into()),
            Type::Class(..) if self.can_name(ty) => ty.clone(),
            Type::Class(class, _) => {
                let ancestors = self.classes[*class].ancestors.iter().map(|(id, _)| *id);
                let mut named = ancestors.filter(|id| self.classes[*id].source_name.is_some());
                Type::plain(named.find(|id| *id != OBJECT).unwrap_or(OBJECT))
            }
            Type::Extends(bound) => self.declarable(bound),
            Type::Variable(_) | Type::Super(_) => Type::plain(OBJECT),
        }
    }

    fn can_name(&self, ty: &Type) -> bool {
        match ty {
            Type::Primitive(_) => true,
            Type::Variable(_) => false,
            Type::Array(inner) | Type::Extends(inner) | Type::Super(inner) => self.can_name(inner),
            Type::Class(class, arguments) => {
                self.classes[*class].source_name.is_some()
                    && arguments.iter().all(|argument| self.can_name(argument))
            }
        }
    }
}
