//! Writes the arguments of Mockito's `when` and `verify`.

use super::statements::Body;
use crate::case::Statement;
use crate::fixtures::with_names;
use crate::oracle::{Argument, Called};

impl Body<'_> {
    fn mockito(&mut self, method: &str) -> String {
        self.imports.class(&format!("org.mockito.Mockito#{method}"))
    }

    pub fn verify(&mut self, mock: &str, called: &Called) {
        let mode = match called.times {
            0 => format!(", {}()", self.mockito("never")),
            1 => String::new(),
            times => format!(", {}({times})", self.mockito("times")),
        };
        let (verify, arguments) = (self.mockito("verify"), self.matched(&called.arguments));
        self.lines.push(format!("{verify}({mock}{mode}).{}({arguments});", called.method));
    }

    /// A stub names the arguments that it will get, as far as the test has them by then.
    pub fn stubbed_arguments(&mut self, statement: &Statement) -> String {
        let Some(answer) = statement.member().and_then(|id| self.api.members[id].answer()) else {
            return String::new();
        };
        let notes =
            self.checked.calls.iter().filter(|it| Some(it.variable) == statement.subject(self.api));
        let arguments = match notes.filter_map(|it| it.called()).find(|it| it.key == answer.key) {
            Some(called) => called.arguments.clone(),
            None => answer
                .matchers
                .iter()
                .map(|any| Argument { value: None, any: any.clone() })
                .collect(),
        };
        self.matched(&arguments)
    }

    /// Mockito takes either plain values for all arguments, or matchers for all.
    fn matched(&mut self, arguments: &[Argument]) -> String {
        let values: Vec<_> = arguments
            .iter()
            .map(|it| {
                it.value.as_ref().filter(|it| it.variables().iter().all(|at| self.is_named(*at)))
            })
            .collect();
        let are_plain = values.iter().all(Option::is_some);
        let mut written = Vec::new();
        for (argument, value) in arguments.iter().zip(values) {
            written.push(match value.map(|it| self.expected(it)) {
                Some(value) if are_plain => value,
                Some(value) => {
                    format!("{}({value})", self.imports.class("org.mockito.ArgumentMatchers#eq"))
                }
                None => with_names(&argument.any, |name| self.imports.class(name)),
            });
        }
        written.join(", ")
    }
}
