//! Finds which of a file's definitions have been edited, without parsing it again.

use greenrot_core::model::names::words;
use greenrot_core::model::{File, Function, LineIndex, OutermostFunctions, Span};
use greenrot_harness::changes::indent_of;
use rustc_hash::FxHashSet;

use crate::positions::Positions;

#[derive(Default)]
pub struct Edits<'a> {
    /// The edited functions and variables, and the functions that use them.
    names: FxHashSet<&'a str>,
    /// Some code that runs before tests, without being named, is among them.
    reaches_set_up: bool,
}

impl<'a> Edits<'a> {
    pub fn between(old: &'a File, new: &'a File) -> Self {
        let mut edits = Self::default();
        let (gone, added) = Positions::of(&old.text).changed_lines(&Positions::of(&new.text));
        edits.note(old, &gone);
        edits.note(new, &added);
        let mut helpers: Vec<_> =
            new.functions.iter().filter(|it| it.parent.is_none() && !it.test).collect();
        while let Some(user) =
            helpers.iter().position(|it| edits.are_named_in(&new.text[it.span.range()]))
        {
            edits.add(helpers.swap_remove(user));
        }
        edits
    }

    /// Whether a function with this text may now run differently.
    pub fn affect(&self, text: &str) -> bool {
        self.reaches_set_up || self.are_named_in(text)
    }

    fn are_named_in(&self, text: &str) -> bool {
        !self.names.is_empty() && words(text).any(|(_, word)| self.names.contains(word))
    }

    fn add(&mut self, function: &'a Function) {
        self.reaches_set_up |= function.is_set_up();
        self.names.extend(function.callable_name());
    }

    fn note(&mut self, file: &'a File, changed: &[u32]) {
        let (lines, outermost) = (LineIndex::new(&file.text), OutermostFunctions::of(file));
        for &line in changed {
            let text = lines.text_of(line);
            let start = lines.start_of(line) as usize + indent_of(text);
            if text.trim().is_empty() || Span::any_holds(&file.comments, start) {
                continue;
            }
            // A class's initializer spans the whole class, and has no name of its own.
            match outermost.around(Span::new(start, start + 1)).filter(|it| !it.name.ends_with('>'))
            {
                Some(function) => self.add(function),
                None => self.names.extend(names_above(&lines, line)),
            }
        }
    }
}

/// What this line and those that it is indented under define: `ITEMS` for `ITEMS = [`.
fn names_above<'a>(lines: &LineIndex<'a>, line: u32) -> Vec<&'a str> {
    let (mut names, mut depth) = (Vec::new(), usize::MAX);
    for text in (1..=line).rev().map(|it| lines.text_of(it)).filter(|it| !it.trim().is_empty()) {
        if indent_of(text) < depth {
            depth = indent_of(text);
            let head = text.split_once(['=', '(']).map_or("", |it| it.0);
            names.extend(words(head.split(": ").next().unwrap_or(head)).last().map(|it| it.1));
        }
        if depth == 0 {
            break;
        }
    }
    // These start a new test, and define nothing.
    names.retain(|it| !["it", "test", "describe"].contains(it));
    names
}
