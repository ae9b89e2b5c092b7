//! Java's types, with generics.

use serde::Deserialize;

pub type ClassId = usize;

// `Catalogue.java` always numbers these first.
pub const OBJECT: ClassId = 0;
pub const STRING: ClassId = 1;
pub const CLASS: ClassId = 2;
pub const FILE: ClassId = 3;

/// The wrappers follow in the order of `Primitive`.
pub const FIRST_WRAPPER: ClassId = 4;

/// ArrayList, LinkedHashSet, LinkedList, TreeSet, LinkedHashMap and TreeMap.
pub const CONTAINERS: std::ops::Range<ClassId> = 12..18;
pub const ARRAY_LIST: ClassId = CONTAINERS.start;
pub const LINKED_LIST: ClassId = CONTAINERS.start + 2;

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

    /// A wildcard's upper bound: `T` for `? extends T`, and `Object` for `? super T`.
    pub fn upper(&self) -> Self {
        match self {
            Self::Extends(bound) => bound.upper(),
            Self::Super(_) => Self::plain(OBJECT),
            other => other.clone(),
        }
    }

    /// The `T` of `? extends T` or `? super T`. Other types are returned as they are.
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

    /// Replaces type variables with their bindings, and leaves unbound ones in place.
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
