//! Assertions that the types of their operands make true. Only the class file has those types.

use greenrot_core::model::{Point, Sign, Span, Suspicion};
use serde::{Deserialize, Serialize};

/// These are final, and equal only to their own kind.
pub const VALUE_CLASSES: [&str; 10] = [
    "String",
    "Boolean",
    "Character",
    "Byte",
    "Short",
    "Integer",
    "Long",
    "Float",
    "Double",
    "Optional",
];

/// A variable of one of these types can hold a value of one of those.
const SUPERTYPES: [&str; 8] = [
    "Object",
    "Comparable",
    "Serializable",
    "CharSequence",
    "Number",
    "Enum",
    "Constable",
    "ConstantDesc",
];

/// An assertion whose operands' types the agent is to report.
#[derive(Debug, Serialize, Deserialize)]
pub struct OpenCheck {
    pub function: u32,
    pub point: Point,
    pub span: Span,
    pub subject: Span,
    pub question: Question,
}

/// The numbers are positions among the arguments of the assertion's first call.
#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    IsNeverNull(usize),
    /// The first is the operand whose `equals` runs. Without a second, the other is a string.
    AreUnrelated {
        first: usize,
        second: Option<usize>,
        first_is_a_literal: bool,
    },
}

/// The static type of an operand. A primitive that the compiler boxed counts as that primitive.
#[derive(Debug, Clone, Deserialize)]
pub struct OperandType {
    /// As in a class file: `I`, or `Ljava/lang/String;`.
    pub descriptor: String,
    #[serde(default)]
    pub is_enum: bool,
}

impl OpenCheck {
    pub fn settle<'a>(
        &self,
        type_at: impl Fn(usize) -> Option<&'a OperandType>,
    ) -> Option<Suspicion> {
        let suspicion =
            |sign| Suspicion::of_source(sign, self.span, self.point).about(self.subject);
        match self.question {
            Question::IsNeverNull(position) => {
                let own = type_at(position)?;
                (own.is_primitive() || own.jdk_class() == Some("Optional"))
                    .then(|| suspicion(Sign::NeverNull).certain_if(own.is_primitive()))
            }
            Question::AreUnrelated { first, second, first_is_a_literal } => {
                let text = OperandType { descriptor: "Ljava/lang/String;".into(), is_enum: false };
                let other = match second {
                    Some(position) => type_at(position)?,
                    None => &text,
                };
                // Two variables of any types are equal if both are null.
                type_at(first)?
                    .never_equals(other)
                    .then(|| suspicion(Sign::UnrelatedTypes).certain_if(first_is_a_literal))
            }
        }
    }
}

impl OperandType {
    fn is_primitive(&self) -> bool {
        self.descriptor.len() == 1
    }

    /// The simple name of a class of the JDK, or of a primitive's box.
    fn jdk_class(&self) -> Option<&str> {
        match "ZCBSIJFD".find(&self.descriptor) {
            Some(position) => Some(VALUE_CLASSES[position + 1]),
            None => {
                self.descriptor.strip_prefix("Ljava/")?.trim_end_matches(';').rsplit('/').next()
            }
        }
    }

    fn never_equals(&self, other: &Self) -> bool {
        let is_closed =
            self.is_enum || self.jdk_class().is_some_and(|it| VALUE_CLASSES.contains(&it));
        let may_hold_it = match other.jdk_class() {
            Some(class) if self.is_enum => !VALUE_CLASSES.contains(&class) && !other.is_enum,
            Some(class) => SUPERTYPES.contains(&class) || self.jdk_class() == Some(class),
            // An enum may implement the other type.
            None => self.is_enum && !other.is_enum,
        };
        // Two primitives are compared as numbers.
        is_closed
            && !may_hold_it
            && self.descriptor != other.descriptor
            && !(self.is_primitive() && other.is_primitive())
    }
}

#[cfg(test)]
mod tests {
    use super::OperandType;

    #[test]
    fn only_a_type_with_a_fixed_equals_is_unrelated_to_another() {
        let of = |it: &str| OperandType { descriptor: it.into(), is_enum: it.contains("Colour") };
        let (text, colour) = ("Ljava/lang/String;", "Lshop/Colour;");
        for (first, second) in
            [(text, colour), (colour, text), ("I", "Ljava/lang/Long;"), (text, "Lshop/Cart;")]
        {
            assert!(of(first).never_equals(&of(second)), "{first} {second}");
        }
        let related = [
            ("Lshop/Cart;", text),
            (text, "Ljava/lang/Object;"),
            ("I", "J"),
            ("I", "Ljava/lang/Integer;"),
            (colour, "Lshop/Paint;"),
            (colour, colour),
        ];
        for (first, second) in related {
            assert!(!of(first).never_equals(&of(second)), "{first} {second}");
        }
    }
}
