//! One finding in one parsed file, and the questions that several recipes ask about it.

use greenrot_core::model::Span;
use greenrot_core::verdict::Finding;

use crate::refusal;
use crate::structure::{Callable, Node, Signal};
use crate::syntax::{FileContext, ParsedFile, Terms};

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub finding: &'a Finding,
    pub file: &'a dyn ParsedFile,
    pub context: FileContext<'a>,
    pub terms: Terms,
}

/// A statement or function, followed by those that enclose it. The list is never empty.
pub struct Ancestry(pub Vec<Node>);

impl Case<'_> {
    pub fn ancestry(self, signal: Signal) -> Result<Ancestry, &'static str> {
        self.ancestry_of(self.finding.at.span, signal).ok_or(refusal::IN_NO_STATEMENT)
    }

    pub fn ancestry_of(self, at: Span, signal: Signal) -> Option<Ancestry> {
        Some(self.file.enclosing(at, signal)).filter(|nodes| !nodes.is_empty()).map(Ancestry)
    }

    pub fn holds_a_site(self, span: Span) -> bool {
        self.finding.sites.iter().any(|site| span.contains(site.span))
    }

    /// Returns the test's top-level statement that holds the place, and its last statement.
    pub fn ends_of_test(self, ancestry: &Ancestry) -> Result<(Span, Span), String> {
        let levels = ancestry.0.windows(2).rfind(|pair| pair[1].as_function().is_some());
        let Some([first, test]) = levels else {
            return Err("a decorator, a rule or the runner never calls the test's body".into());
        };
        if !self.context.is_test_of(self.finding, test.span) {
            return Err(
                "it is written in a helper, so its call may come after the helper has ended".into(),
            );
        }
        Ok((first.span, self.file.last_statement(test.span)?))
    }
}

impl Ancestry {
    pub fn first(&self) -> &Node {
        &self.0[0]
    }

    /// The statements around the first one within its function, innermost first.
    pub fn around(&self) -> impl Iterator<Item = &Node> {
        self.0[1..].iter().take_while(|node| node.as_function().is_none())
    }

    pub fn functions(&self) -> impl Iterator<Item = (Span, &Callable)> {
        self.0.iter().filter_map(|node| Some((node.span, node.as_function()?)))
    }
}
