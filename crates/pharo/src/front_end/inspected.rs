//! Methods that tests take as data, as in `(self class >> #example) sourceCode`.

use std::collections::BTreeMap;

use super::classes::{Classes, Home};
use super::sources::Source;
use crate::ast::{Body, Expr, ExprKind, is_global};

const LOOK_UPS: [&str; 5] =
    [">>", "compiledMethodAt:", "methodNamed:", "lookupSelector:", "sourceCodeAt:"];

/// Maps each inspected selector to the classes it is looked up in. `None` means any class.
#[derive(Default)]
pub struct Inspected(BTreeMap<String, Vec<Option<String>>>);

impl Inspected {
    pub fn by(sources: &[Source], bodies: &[Vec<Result<Body, String>>]) -> Self {
        let mut inspected = Self::default();
        for (source, bodies) in sources.iter().zip(bodies) {
            let Ok(outline) = &source.outline else { continue };
            // In a trait, `self class` can be any class that uses the trait.
            let own_class = outline.superclass.as_ref().map(|_| outline.name.as_str());
            for body in bodies.iter().flatten() {
                body.visit(&mut |expr| inspected.note(expr, own_class));
            }
        }
        inspected
    }

    pub fn contains<'a>(&'a self, home: &Home<'a>, classes: &Classes<'a>) -> bool {
        let holder = home.side.0;
        let is_related = |class: &'a str| {
            classes.descends_from(class, holder) || classes.descends_from(holder, class)
        };
        let mut asked = self.0.get(&home.selector).into_iter().flatten();
        asked.any(|class| class.as_deref().is_none_or(is_related))
    }

    fn note(&mut self, expr: &Expr, own_class: Option<&str>) {
        if let Some(send) = expr.send()
            && LOOK_UPS.contains(&send.selector.as_str())
            && let ExprKind::Symbol(selector) = &send.arguments[0].kind
        {
            let named = send.receiver.variable().filter(|name| is_global(name));
            let class = named.or(own_class.filter(|_| send.receiver.is_own_class()));
            self.0.entry(selector.clone()).or_default().push(class.map(str::to_owned));
        }
    }
}
