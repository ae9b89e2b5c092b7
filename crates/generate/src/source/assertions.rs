//! Writes assertions for JUnit 4 and 5.

use super::statements::Body;
use super::{literals, names};
use crate::oracle::{Expected, Note};
use crate::settings::Framework;
use crate::types::Primitive;

impl Body<'_> {
    fn line(&mut self, assertion: &'static str, arguments: &[&str]) {
        let assertion = self.imports.assertion(assertion);
        self.lines.push(format!("{assertion}({});", arguments.join(", ")));
    }

    pub fn assert(&mut self, note: &Note, actual: &str) {
        let needs_delta = self.framework == Framework::Junit4;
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
                    false => self
                        .lines
                        .push("// These are equal, but their hash codes are not.".to_owned()),
                }
            }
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

    fn expected(&mut self, expected: &Expected) -> String {
        match expected {
            Expected::Null | Expected::Some => "null".to_owned(),
            Expected::Same(variable)
            | Expected::Equal(variable, _)
            | Expected::Unequal(variable) => self.values[*variable].clone(),
            Expected::Number(kind, bits) => literals::number(*kind, *bits),
            Expected::Text(text) => literals::text_literal(text),
            Expected::Constant(class, name) => format!("{}.{name}", self.imports.class(class)),
            Expected::Length(length) => length.to_string(),
            Expected::Array(ty, elements) => {
                let elements: Vec<_> = elements.iter().map(|it| self.expected(it)).collect();
                let elements = elements.join(", ");
                let elements =
                    if ty == "byte" { elements.replace("(byte) ", "") } else { elements };
                format!("new {ty}[] {{{elements}}}")
            }
        }
    }

    /// JUnit 4 gets `try` and `catch`, which need neither 4.13 nor lambdas.
    pub fn assert_throws(&mut self, class: &str, call: &str) {
        let exception = self.imports.class(class);
        let message = self.checked.message.as_deref().map(literals::text_literal);
        let variable = names::unused("thrown", &self.taken_names);
        let actual = format!("{variable}.getMessage()");
        if self.framework == Framework::Junit5 {
            let assertion = self.imports.assertion("assertThrows");
            let assertion = format!("{assertion}({exception}.class, () -> {call});");
            let Some(message) = message else {
                return self.lines.push(assertion);
            };
            self.lines.push(format!("{exception} {variable} ="));
            self.lines.push(format!("        {assertion}"));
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
        if self.framework == Framework::Junit5 {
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
