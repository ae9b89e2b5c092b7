//! Writes assertions for JUnit 4 and 5.

use super::statements::Body;
use super::{literals, names};
use crate::oracle::{Expected, Note};
use crate::settings::Framework;
use crate::types::Primitive;

pub const UNEQUAL_HASHES: &str = "// These are equal, but their hash codes are not.";

impl Body<'_> {
    fn line(&mut self, assertion: &str, arguments: &[&str]) {
        let assertion = self.imports.assertion(assertion);
        self.lines.push(format!("{assertion}({});", arguments.join(", ")));
    }

    pub fn assert(&mut self, note: &Note, actual: &str) {
        let needs_delta = self.style.framework == Framework::Junit4;
        if let Some(called) = note.called() {
            return self.verify(actual, called);
        } else if self.has_assertj() {
            return self.assert_that(note, actual);
        }
        let expected = self.expected(&note.expected);
        match &note.expected {
            Expected::Null => self.line("assertNull", &[actual]),
            Expected::Some => self.line("assertNotNull", &[actual]),
            Expected::Same(_) => self.line("assertSame", &[&expected, actual]),
            Expected::Unequal(_) => {
                self.line("assertFalse", &[&format!("{actual}.equals({expected})")])
            }
            Expected::Equal(_, have_one_hash) => {
                self.line("assertEquals", &[&expected, actual]);
                let hashes = [&expected, actual].map(|it| format!("{it}.hashCode()"));
                match have_one_hash {
                    true => self.line("assertEquals", &[&hashes[0], &hashes[1]]),
                    false => self.lines.push(UNEQUAL_HASHES.to_owned()),
                }
            }
            Expected::Sign(sign) => self.line(
                "assertTrue",
                &[&format!("{actual} {} 0", if *sign < 0 { "<" } else { ">" })],
            ),
            Expected::Length(_) => {
                self.line("assertEquals", &[&expected, &format!("{actual}.length")])
            }
            Expected::Array(element, _)
                if needs_delta && ["float", "double"].contains(&element.as_str()) =>
            {
                self.line("assertArrayEquals", &[&expected, actual, "0"]);
            }
            Expected::Array(..) => self.line("assertArrayEquals", &[&expected, actual]),
            Expected::Number(Primitive::Boolean, bits) if note.is_primitive => {
                self.line(if *bits == 0 { "assertFalse" } else { "assertTrue" }, &[actual]);
            }
            Expected::Number(kind, _) if !note.is_primitive => {
                let expected = self.boxed(*kind, &expected);
                self.line("assertEquals", &[&expected, actual]);
            }
            // With a delta, JUnit 4 treats -0.0 as equal to 0.0, so compare boxed values.
            Expected::Number(kind, i64::MIN) if needs_delta && kind.is_real() => {
                let (expected, actual) = (self.boxed(*kind, &expected), self.boxed(*kind, actual));
                self.line("assertEquals", &[&expected, &actual]);
            }
            Expected::Number(kind, _) if needs_delta && kind.is_real() => {
                self.line("assertEquals", &[&expected, actual, "0"]);
            }
            _ => self.line("assertEquals", &[&expected, actual]),
        }
    }

    fn boxed(&mut self, kind: Primitive, value: &str) -> String {
        format!("{}.valueOf({value})", self.imports.class(&self.api.classes[kind.wrapper()].name))
    }

    pub fn expected(&mut self, expected: &Expected) -> String {
        match expected {
            Expected::Null | Expected::Some | Expected::Called(_) => "null".to_owned(),
            Expected::Items(items) => {
                let items: Vec<_> = items.iter().map(|it| self.expected(it)).collect();
                self.list(&items)
            }
            Expected::Same(variable)
            | Expected::Equal(variable, _)
            | Expected::Unequal(variable) => self.values[*variable].clone(),
            Expected::Number(kind, bits) => literals::number(*kind, *bits),
            Expected::Text(text) => literals::text_literal(text),
            Expected::Constant(class, name) => format!("{}.{name}", self.imports.class(class)),
            Expected::Length(length) => length.to_string(),
            Expected::Sign(sign) => sign.to_string(),
            Expected::Array(ty, elements) if let Some(text) = self.as_text(ty, elements) => text,
            Expected::Array(ty, elements) => {
                let elements: Vec<_> = elements.iter().map(|it| self.expected(it)).collect();
                let elements = elements.join(", ");
                let elements =
                    if ty == "byte" { elements.replace("(byte) ", "") } else { elements };
                format!("new {ty}[] {{{elements}}}")
            }
        }
    }

    /// Writes bytes or characters as the text that they spell, if they do.
    pub fn as_text(&mut self, ty: &str, elements: &[Expected]) -> Option<String> {
        let letter = |element: &Expected| match element {
            Expected::Number(_, unit @ (10 | 13 | 32..127)) => Some(*unit as u8 as char),
            _ => None,
        };
        let text = elements.iter().map(letter).collect::<Option<String>>()?;
        let text = Some(literals::text_literal(&text))
            .filter(|_| text.len() > 1 && self.style.is_terse())?;
        match ty {
            "char" => Some(format!("{text}.toCharArray()")),
            "byte" if self.style.framework == Framework::Junit5 => {
                let charsets = self.imports.class("java.nio.charset.StandardCharsets");
                Some(format!("{text}.getBytes({charsets}.UTF_8)"))
            }
            _ => None,
        }
    }

    /// JUnit 4 gets `try` and `catch`, which need neither 4.13 nor lambdas.
    pub fn assert_throws(&mut self, class: &str, call: &str) {
        let exception = self.imports.class(class);
        let message = self.checked.message.as_deref().map(literals::text_literal);
        let variable = names::unused("thrown", &self.taken_names);
        let actual = format!("{variable}.getMessage()");
        if self.style.framework == Framework::Junit5 {
            if self.has_assertj() {
                return self.assert_that_thrown_by(call, &exception, message);
            }
            let assertion = self.imports.assertion("assertThrows");
            let assertion = format!("{assertion}({exception}.class, () -> {call})");
            let Some(message) = message else {
                return self.lines.push(assertion + ";");
            };
            if self.has_company {
                return self
                    .line("assertEquals", &[&message, &format!("{assertion}.getMessage()")]);
            }
            let assertion = assertion + ";";

            match self.style.is_terse() {
                true => self.lines.push(format!("{exception} {variable} = {assertion}")),
                false => self
                    .lines
                    .extend([format!("{exception} {variable} ="), format!("        {assertion}")]),
            }
            return self.line("assertEquals", &[&message, &actual]);
        }
        let fail = self.imports.assertion("fail");
        let handler = match message {
            Some(message) => {
                format!("{}({message}, {actual});", self.imports.assertion("assertEquals"))
            }
            None => "// As expected.".to_owned(),
        };
        self.lines.extend([
            "try {".to_owned(),
            format!("    {call};"),
            format!("    {fail}(\"expected {exception}\");"),
            format!("}} catch ({exception} {variable}) {{"),
            format!("    {handler}"),
            "}".to_owned(),
        ]);
    }

    /// Asserts only that a call does not throw, for a call with no stable result to check.
    pub fn assert_completes(&mut self, call: &str) {
        if self.style.framework == Framework::Junit5 {
            if self.has_assertj() {
                return self.assert_that_code_completes(call);
            }
            return self.line("assertDoesNotThrow", &[&format!("() -> {call}")]);
        }
        let (fail, variable) =
            (self.imports.assertion("fail"), names::unused("thrown", &self.taken_names));
        self.lines.extend([
            "try {".to_owned(),
            format!("    {call};"),
            format!("}} catch (RuntimeException {variable}) {{"),
            format!("    {fail}(\"unexpected \" + {variable});"),
            "}".to_owned(),
        ]);
    }
}
