//! Java's types, with generics. Where this is laxer than javac, a test is written with raw types.

use serde::Deserialize;

use super::api::{Api, ClassId, FIRST_WRAPPER, OBJECT};

#[derive(Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Primitive {
    Boolean,
    Char,
    Byte,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub const ALL: [Self; 8] = {
        use Primitive::*;
        [Boolean, Char, Byte, Short, Int, Long, Float, Double]
    };

    pub fn wrapper(self) -> ClassId {
        FIRST_WRAPPER + self as usize
    }

    pub fn is_real(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn keyword(self) -> &'static str {
        ["boolean", "char", "byte", "short", "int", "long", "float", "double"][self as usize]
    }
}

#[derive(Deserialize, Debug, Clone, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Primitive(Primitive),
    /// A generic class with no arguments is raw.
    Class(ClassId, Vec<Type>),
    Array(Box<Type>),
    Variable(String),
    Extends(Box<Type>),
    Super(Box<Type>),
}

pub type Bindings = Vec<(String, Type)>;

pub fn bound_to<'a>(bindings: &'a Bindings, name: &str) -> Option<&'a Type> {
    bindings.iter().find(|(bound, _)| bound == name).map(|(_, ty)| ty)
}

impl Type {
    pub fn plain(class: ClassId) -> Self {
        Self::Class(class, Vec::new())
    }

    pub fn class(&self) -> Option<ClassId> {
        if let Self::Class(class, _) = self { Some(*class) } else { None }
    }

    pub fn arguments(&self) -> &[Self] {
        if let Self::Class(_, arguments) = self { arguments } else { &[] }
    }

    pub fn is_wildcard(&self) -> bool {
        matches!(self, Self::Extends(_) | Self::Super(_))
    }

    pub fn erased(&self) -> Self {
        match self {
            Self::Primitive(_) => self.clone(),
            Self::Array(element) => Self::Array(element.erased().into()),
            Self::Extends(bound) => bound.erased(),
            other => Self::plain(other.class().unwrap_or(OBJECT)),
        }
    }

    /// What can be read through a wildcard.
    pub fn upper(&self) -> Self {
        match self {
            Self::Extends(bound) => bound.upper(),
            Self::Super(_) => Self::plain(OBJECT),
            other => other.clone(),
        }
    }

    /// The type that a wildcard names.
    pub fn bound(&self) -> &Self {
        match self {
            Self::Extends(bound) | Self::Super(bound) => bound.bound(),
            other => other,
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        match self {
            Self::Variable(own) => own == name,
            Self::Array(inner) | Self::Extends(inner) | Self::Super(inner) => inner.mentions(name),
            other => other.arguments().iter().any(|argument| argument.mentions(name)),
        }
    }

    /// Variables with no binding stay.
    pub fn substitute(&self, bindings: &Bindings) -> Self {
        match self {
            Self::Primitive(_) => self.clone(),
            Self::Variable(name) => bound_to(bindings, name).unwrap_or(self).clone(),
            Self::Class(class, arguments) => {
                Self::Class(*class, arguments.iter().map(|it| it.substitute(bindings)).collect())
            }
            Self::Array(element) => Self::Array(element.substitute(bindings).upper().into()),
            Self::Extends(bound) => Self::Extends(bound.substitute(bindings).upper().into()),
            Self::Super(bound) => Self::Super(bound.substitute(bindings).bound().clone().into()),
        }
    }
}

impl Api {
    pub fn bindings(&self, class: ClassId, arguments: &[Type]) -> Bindings {
        let names = self.classes[class].variables.iter().map(|variable| variable.name.clone());
        names.zip(arguments.iter().cloned()).collect()
    }

    pub fn is_subclass(&self, class: ClassId, of: ClassId) -> bool {
        self.classes[class].ancestors.iter().any(|(id, _)| *id == of)
    }

    /// The arguments of `ancestor` in this type; none if the type is raw.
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
            // Erased, since a recursive bound could otherwise be followed for ever.
            Type::Super(bound) => self.is_assignable(&bound.erased(), &actual.bound().erased()),
            _ => wanted == actual,
        }
    }

    /// Binds the variables in `pattern` so that it fits `wanted`, as far as that says.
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
