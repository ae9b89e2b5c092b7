//! Writes assertions for AssertJ.

use super::statements::Body;
use crate::oracle::{Expected, Note};
use crate::types::Primitive;

impl Body<'_> {
    pub fn has_assertj(&self) -> bool {
        !self.is_raw && self.style.conventions.is_some_and(|it| it.has_assertj)
    }

    fn chain(&mut self, start: &str, actual: &str, checks: &str) {
        let start = self.imports.class(&format!("org.assertj.core.api.Assertions#{start}"));
        self.lines.push(format!("{start}({actual}){checks};"));
    }

    pub fn assert_that(&mut self, note: &Note, actual: &str) {
        let of = |getter: &str| actual.strip_suffix(getter).filter(|_| note.path.ends_with(getter));
        let value = match &note.expected {
            Expected::Array(ty, items) if let Some(text) = self.as_text(ty, items) => text,
            Expected::Items(items) | Expected::Array(_, items)
                if !items.contains(&Expected::Null) =>
            {
                items.iter().map(|it| self.expected(it)).collect::<Vec<_>>().join(", ")
            }
            other => self.expected(other),
        };
        let (actual, check) = match &note.expected {
            Expected::Text(_) if let Some(object) = of(".toString()") => (object, "hasToString(#)"),
            Expected::Constant(..) if let Some(object) = of(".getClass()") => {
                (object, "isExactlyInstanceOf(#)")
            }
            Expected::Number(_, size)
                if let Some(all) = of(".size()").filter(|_| note.is_of_container) =>
            {
                (all, if *size == 0 { "isEmpty()" } else { "hasSize(#)" })
            }
            Expected::Number(_, bits)
                if let Some(it) = of(".isPresent()").filter(|_| note.is_of_container) =>
            {
                (it, if *bits == 0 { "isEmpty()" } else { "isPresent()" })
            }
            Expected::Array(_, elements) if elements.is_empty() => (actual, "isEmpty()"),
            Expected::Array(..) => (actual, "containsExactly(#)"),
            Expected::Null => (actual, "isNull()"),
            Expected::Some => (actual, "isNotNull()"),
            Expected::Same(_) => (actual, "isSameAs(#)"),
            Expected::Unequal(_) => (actual, "isNotEqualTo(#)"),
            Expected::Equal(_, true) => (actual, "isEqualTo(#).hasSameHashCodeAs(#)"),
            Expected::Sign(..0) => (actual, "isNegative()"),
            Expected::Sign(_) => (actual, "isPositive()"),
            Expected::Length(_) => (actual, "hasSize(#)"),
            Expected::Items(_) => (actual, "containsExactly(#)"),
            Expected::Number(Primitive::Boolean, bits) if note.is_primitive => {
                (actual, ["isFalse()", "isTrue()"][usize::from(*bits != 0)])
            }
            Expected::Number(..) if note.is_primitive && value.ends_with("NaN") => {
                (actual, "isNaN()")
            }
            _ => (actual, "isEqualTo(#)"),
        };
        self.chain("assertThat", actual, &format!(".{}", check.replace('#', &value)));
        if matches!(note.expected, Expected::Equal(_, false)) {
            self.lines.push(super::assertions::UNEQUAL_HASHES.to_owned());
        }
    }

    pub fn assert_that_thrown_by(&mut self, call: &str, exception: &str, message: Option<String>) {
        let message = message.map(|it| format!(".hasMessage({it})")).unwrap_or_default();
        let checks = format!(".isInstanceOf({exception}.class){message}");
        self.chain("assertThatThrownBy", &format!("() -> {call}"), &checks);
    }

    pub fn assert_that_code_completes(&mut self, call: &str) {
        self.chain("assertThatCode", &format!("() -> {call}"), ".doesNotThrowAnyException()");
    }
}
