//! A file of test code, as a set of definitions before and after the changes.

use std::sync::OnceLock;

use greenrot_core::model::names::words;
use greenrot_core::model::{File, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::language::{Definition, FrontEnd, Symbols};

/// A file, with what it defines now and what it defined before the changes.
pub struct Unit<'a> {
    pub file: &'a File,
    pub symbols: Symbols,
    old: Option<(&'a str, Symbols)>,
    /// For each word, the innermost definitions that have it.
    mentions: OnceLock<FxHashMap<&'a str, Vec<usize>>>,
}

impl<'a> Unit<'a> {
    /// `old` is the earlier text of a file that has changed. The error says why it cannot be followed.
    pub fn of(
        file: &'a File,
        old: Option<&'a str>,
        front_ends: &[&dyn FrontEnd],
    ) -> Result<Self, String> {
        let symbols_of = |text: &str| match front_ends.iter().find(|it| it.reads(&file.path)) {
            Some(front_end) => front_end.symbols(&file.path, text),
            None => Err(file.problem.clone().unwrap_or_default()),
        };
        let now = file.problem.clone().map_or_else(|| symbols_of(&file.text), Err);
        let symbols = match now {
            Err(why) if old.is_some() => {
                return Err(format!("`{}` has changed, and {why}", file.path));
            }
            now => now.unwrap_or_default(),
        };
        // If the old text does not parse, all of the new one counts as changed.
        let old = old.map(|text| (text, symbols_of(text).unwrap_or_default()));
        Ok(Self { file, symbols, old, mentions: OnceLock::new() })
    }

    pub fn holds_tests(&self) -> bool {
        self.file.functions.iter().any(|it| it.test)
            || self.file.classes.iter().any(|it| it.runs_tests)
            || !self.file.lost_tests.is_empty()
            || self.symbols.definitions.iter().any(|it| it.declares_tests)
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.symbols.keys.iter().chain(self.old.iter().flat_map(|(_, it)| &it.keys))
    }

    pub fn has_changed(&self) -> bool {
        self.old.is_some()
    }

    pub fn is_new(&self) -> bool {
        self.old.as_ref().is_some_and(|(text, _)| text.is_empty())
    }

    pub fn outer(&self, index: usize) -> Option<usize> {
        outer(&self.symbols.definitions, index)
    }

    /// The positions of the definitions that are only in the new text, and those only in the old.
    pub fn differences(&self) -> (Vec<usize>, Vec<&Definition>) {
        let Some((old_text, old)) = &self.old else { return Default::default() };
        let (before, now) = (contents(old_text, old), contents(&self.file.text, &self.symbols));
        let (was_there, is_there) = (FxHashSet::from_iter(&before), FxHashSet::from_iter(&now));
        let gone = old.definitions.iter().zip(&before).filter(|(_, it)| !is_there.contains(it));
        (
            (0..now.len()).filter(|it| !was_there.contains(&now[*it])).collect(),
            gone.map(|it| it.0).collect(),
        )
    }

    pub fn mentions(&self, name: &str) -> &[usize] {
        let all = self.mentions.get_or_init(|| {
            let (file, mut all) = (self.file, FxHashMap::<_, Vec<_>>::default());

            for (index, pieces) in own_pieces(&self.symbols.definitions).into_iter().enumerate() {
                for piece in pieces.into_iter().map(Span::range) {
                    let own = words(&file.text[piece.clone()])
                        .filter(|(at, _)| !Span::any_holds(&file.comments, piece.start + at));
                    own.for_each(|(_, word)| all.entry(word).or_default().push(index));
                }
            }
            all.values_mut().for_each(Vec::dedup);
            all
        });
        all.get(name).map_or(&[], Vec::as_slice)
    }
}

/// For each definition, its text apart from the definitions inside it.
fn own_pieces(definitions: &[Definition]) -> Vec<Vec<Span>> {
    let mut pieces: Vec<Vec<Span>> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (index, Definition { span, .. }) in definitions.iter().enumerate() {
        while open.pop_if(|outer| !definitions[*outer].span.contains(*span)).is_some() {}
        if let Some(outer) = open.last().map(|it| &mut pieces[*it])
            && let Some(rest) = outer.pop_if(|rest| rest.contains(*span))
        {
            outer.extend([Span { end: span.start, ..rest }, Span { start: span.end, ..rest }]);
        }
        pieces.push(vec![*span]);
        open.push(index);
    }
    pieces
}

/// The position of the definition that this one is written in.
fn outer(definitions: &[Definition], index: usize) -> Option<usize> {
    definitions[..index].iter().rposition(|it| it.span.contains(definitions[index].span))
}

/// What is compared of each definition: where it is, and its lines that are not blank.
fn contents<'a>(
    text: &'a str,
    Symbols { definitions, .. }: &'a Symbols,
) -> Vec<(&'a [String], Vec<&'a str>)> {
    let content = |(index, pieces): (usize, Vec<Span>)| {
        let pieces = pieces.into_iter().chain([definitions[index].source]);
        let lines =
            pieces.flat_map(|piece| text[piece.range()].split(['\r', '\n'])).map(str::trim_end);
        let holder = outer(definitions, index).map_or(&[][..], |it| &definitions[it].names);
        (holder, lines.filter(|line| !line.is_empty()).collect())
    };
    own_pieces(definitions).into_iter().enumerate().map(content).collect()
}
