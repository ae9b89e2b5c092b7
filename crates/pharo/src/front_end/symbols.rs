//! What a Tonel file defines and names, for `--since`.

use greenrot_core::model::Span;
use greenrot_core::model::names::words;
use greenrot_harness::language::{Definition, Symbols};
use itertools::Itertools;

use crate::ast::tonel::{Method, Outline};
use crate::sunit::is_test;

/// SUnit sends these to every test case, so they are part of the class itself.
const SET_UP: [&str; 5] = ["setUp", "tearDown", "runCase", "performTest", "initialize"];

/// A file's key is the name of its class. A method is named by the first word of its selector.
pub fn of(outline: &Outline, text: &str) -> Symbols {
    let classes = words(text).map(|it| it.1).filter(|word| word.starts_with(char::is_uppercase));
    let class = Definition::new(Span::new(0, text.len()), [&outline.name]);
    let stands_alone = |it: &&Method| !it.class_side && !SET_UP.contains(&&*it.selector);
    let define = |it: &Method| Definition {
        overrides: !is_test(&it.selector),
        ..Definition::new(it.span, words(&it.selector).take(1).map(|it| it.1))
    };
    let methods = outline.methods.iter().filter(stands_alone).map(define);
    Symbols {
        keys: vec![outline.name.clone()],
        uses: classes.unique().map(String::from).collect(),
        definitions: [class].into_iter().chain(methods.filter(|it| !it.names.is_empty())).collect(),
    }
}
