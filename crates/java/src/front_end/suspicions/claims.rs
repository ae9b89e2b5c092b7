//! What an assertion claims, in one form for JUnit, TestNG, AssertJ and Truth.

use greenrot_core::model::Sign;
use greenrot_jvm::parser::{NodeExt, simple_name};
use tree_sitter::Node;

use super::operands::VALUE_CLASSES;
use crate::front_end::scope::Scope;
use crate::library::{self, Known, Library, Meaning};

/// An argument of the first call of an assertion, and its position there.
#[derive(Clone, Copy)]
pub struct Operand<'t>(pub Node<'t>, pub usize);

#[derive(Clone, Copy)]
pub enum Claim<'t> {
    True(Node<'t>),
    NotNull(Operand<'t>),
    Equal(Node<'t>, Node<'t>),
    Same(Node<'t>, Node<'t>),
    /// The first operand is the one whose `equals` runs. The position of the second is `None` if it
    /// belongs to a later call of the chain.
    Differs(Operand<'t>, Node<'t>, Option<usize>),
    AtLeast(Node<'t>, Node<'t>),
    /// The function is to hold for every item.
    Every(Node<'t>),
}

impl<'t> Claim<'t> {
    /// `links` are the calls of the assertion, starting with the library's.
    pub fn of(source: &str, known: Known, links: &[Node<'t>]) -> Option<Self> {
        let claim = match (known.meaning, known.library) {
            (_, Library::Other | Library::Mockito | Library::EasyMock | Library::Hamcrest) => None,
            (Meaning::Checks, library) => Self::of_call(source, library, links[0]),
            (Meaning::Starts, _) => Self::of_chain(source, links),
            _ => None,
        }?;
        Some(if let Self::True(condition) = claim {
            Self::of_condition(source, condition)
        } else {
            claim
        })
    }

    fn of_call(source: &str, library: Library, call: Node<'t>) -> Option<Self> {
        let (name, arguments) = (call.name(source), call.arguments());
        let count = if ["assertTrue", "assertNotNull"].contains(&name) { 1 } else { 2 };
        let spare = arguments.len().checked_sub(count).filter(|it| *it <= 1)?;
        let is_text = |it: &Node| it.kind() == "string_literal";
        // TestNG has both orders, and a third argument may be a tolerance.
        let first = match library {
            _ if spare == 0 => 0,
            Library::JUnit3 | Library::JUnit4 if count == 1 || is_text(&arguments[0]) => 1,
            Library::Jupiter if count == 1 || is_text(&arguments[2]) => 0,
            _ => return None,
        };
        let (one, other) =
            (Operand(arguments[first].bare(), first), arguments.get(first + 1).map(|it| it.bare()));
        match name {
            "assertTrue" => Some(Self::True(one.0)),
            "assertNotNull" => Some(Self::NotNull(one)),
            "assertEquals" | "assertArrayEquals" => Some(Self::Equal(one.0, other?)),
            "assertSame" => Some(Self::Same(one.0, other?)),
            "assertNotEquals" if library != Library::TestNg => {
                Some(Self::Differs(one, other?, Some(first + 1)))
            }
            _ => None,
        }
    }

    fn of_chain(source: &str, links: &[Node<'t>]) -> Option<Self> {
        let [subject] = links[0].arguments()[..] else { return None };
        if let [before @ .., last] = &links[1..]
            && ["allMatch", "allSatisfy"].contains(&last.name(source))
            && !library::completes(
                Library::AssertJ,
                "",
                &before.iter().map(|it| it.name(source)).collect::<Vec<_>>(),
            )
        {
            return Some(Self::Every(*last.arguments().first()?));
        }
        let mut checks = links[1..].iter().filter(|it| !library::only_describes(it.name(source)));
        let (check, subject) = (*checks.next()?, subject.bare());
        let argument = check.arguments().first().map(|it| it.bare());
        match (check.name(source), checks.next()) {
            _ if !["assertThat", "then"].contains(&links[0].name(source)) => None,

            ("isTrue", None) => Some(Self::True(subject)),
            ("isNotNull", None) => Some(Self::NotNull(Operand(subject, 0))),
            // A comparator of the test's own may be what is tested.
            ("isEqualTo", None) if links.len() == 2 => Some(Self::Equal(subject, argument?)),
            ("isSameAs" | "isSameInstanceAs", None) => Some(Self::Same(subject, argument?)),
            ("isNotEqualTo", None) if links.len() == 2 => {
                Some(Self::Differs(Operand(subject, 0), argument?, None))
            }
            ("isGreaterThanOrEqualTo" | "isAtLeast", None) => {
                Some(Self::AtLeast(subject, argument?))
            }
            _ => None,
        }
    }

    fn of_condition(source: &str, condition: Node<'t>) -> Self {
        let operands = condition.field("left").zip(condition.field("right"));
        let argument = condition.arguments().first().copied();
        match (condition.field("operator").map(|it| it.kind()), operands, argument) {
            (Some(">="), Some((left, right)), _) | (Some("<="), Some((right, left)), _) => {
                Self::AtLeast(left.bare(), right.bare())
            }
            (_, _, Some(function)) if condition.name(source) == "allMatch" => Self::Every(function),
            _ => Self::True(condition),
        }
    }

    /// The sign that the source alone shows, the code that it is about, and whether it is certain.
    pub fn sign(self, scope: &Scope) -> Option<(Sign, Node<'t>, bool)> {
        let source = scope.source;
        let is_same = |one: Node, other: Node| {
            one.kind() == "identifier" && one.text(source) == other.text(source)
        };
        match self {
            Self::True(condition)
                if condition.field("operator").is_some_and(|it| it.kind() == "||") =>
            {
                let constant = condition.parts().into_iter().find(|it| it.kind() == "true")?;
                Some((Sign::OrTrue, constant, false))
            }
            // Any other type may have an `equals` of its own, which the test is about.
            Self::Equal(one, other) if is_same(one, other) => {
                let written = scope.written_type(one)?;
                let is_plain = written.starts_with(char::is_lowercase) && !written.contains('.');
                (is_plain || VALUE_CLASSES.contains(&simple_name(&written))).then_some((
                    Sign::SameValue,
                    one,
                    true,
                ))
            }
            Self::Same(one, other) if is_same(one, other) => Some((Sign::SameValue, one, true)),
            Self::AtLeast(length, zero) if zero.text(source) == "0" => {
                let is_an_arrays =
                    length.field("field").is_some_and(|it| it.text(source) == "length");
                let is_a_size = ["size", "length"].contains(&length.name(source))
                    && length.arguments().is_empty();
                (is_an_arrays || (is_a_size && length.kind() == "method_invocation")).then_some((
                    Sign::NeverNegative,
                    length,
                    false,
                ))
            }
            _ => None,
        }
    }
}
