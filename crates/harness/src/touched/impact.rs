//! Follows changed definitions, by their names, to the code that depends on them.
//!
//! A definition depends on another if it mentions one of the other's names, and its file can use
//! the other's file. A namesake may so be taken for a user, but a user is never missed.

use std::sync::OnceLock;

use greenrot_core::graph::reachable;
use greenrot_core::model::names::words;
use greenrot_core::model::{File, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::language::{Definition, FrontEnd, Governs, Symbols};

/// A file, with what it defines now and what it defined before the changes.
pub struct Unit<'a> {
    file: &'a File,
    pub symbols: Symbols,
    old: Option<(&'a str, Symbols)>,
    /// For each word, the innermost definitions that have it.
    mentions: OnceLock<FxHashMap<&'a str, Vec<usize>>>,
}

pub struct Impact<'a> {
    units: &'a [Unit<'a>],
    /// For each key, the files that use it.
    users: FxHashMap<&'a str, Vec<usize>>,
    in_sight: FxHashMap<usize, Vec<usize>>,
    reached: FxHashSet<(usize, usize)>,
    pending: Vec<(usize, usize)>,
    /// For each file, the parts whose tests are touched.
    pub parts: Vec<Vec<Span>>,
    /// The files whose tests are all touched.
    pub whole: FxHashSet<usize>,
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

    fn holds_tests(&self) -> bool {
        self.file.functions.iter().any(|it| it.test)
            || self.file.classes.iter().any(|it| it.runs_tests)
            || !self.file.lost_tests.is_empty()
            || self.symbols.definitions.iter().any(|it| it.declares_tests)
    }

    fn keys(&self) -> impl Iterator<Item = &String> {
        self.symbols.keys.iter().chain(self.old.iter().flat_map(|(_, it)| &it.keys))
    }

    fn mentions(&self, name: &str) -> &[usize] {
        let all = self.mentions.get_or_init(|| {
            let (file, mut all) = (self.file, FxHashMap::<_, Vec<_>>::default());
            let is_code = |at: usize| {
                let next = file.comments.partition_point(|it| it.range().end <= at);
                file.comments.get(next).is_none_or(|it| at < it.range().start)
            };
            for (index, pieces) in own_pieces(&self.symbols.definitions).into_iter().enumerate() {
                for piece in pieces.into_iter().map(Span::range) {
                    let own = words(&file.text[piece.clone()])
                        .filter(|(at, _)| is_code(piece.start + at));
                    own.for_each(|(_, word)| all.entry(word).or_default().push(index));
                }
            }
            all.values_mut().for_each(Vec::dedup);
            all
        });
        all.get(name).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Impact<'a> {
    /// `whole` lists files whose tests are touched in some other way.
    pub fn of(units: &'a [Unit<'a>], whole: &[usize]) -> Self {
        let mut users: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (file, unit) in units.iter().enumerate() {
            unit.symbols
                .uses
                .iter()
                .for_each(|key| users.entry(key.as_str()).or_default().push(file));
        }
        let (in_sight, reached, pending) = Default::default();
        let (parts, whole) = (vec![Vec::new(); units.len()], whole.iter().copied().collect());
        let mut impact = Self { units, users, in_sight, reached, pending, parts, whole };
        (0..units.len()).for_each(|file| impact.compare(file));
        while let Some((file, index)) = impact.pending.pop() {
            impact.spread(file, index);
        }
        impact
    }

    /// The files that have changed or have new effects, though no file is seen to use them. A runner's
    /// configuration may load them.
    pub fn unused(&self) -> impl Iterator<Item = usize> {
        let is_unused = |unit: &Unit, file| {
            let mut users = unit.keys().filter_map(|key| self.users.get(&**key)).flatten();
            !unit.holds_tests() && users.all(|user| *user == file)
        };
        let units = self.units.iter().enumerate();
        let touched = units.filter(|(file, unit)| unit.old.is_some() || self.whole.contains(file));
        touched
            .filter(move |(file, unit)| {
                is_unused(unit, *file) && !unit.symbols.definitions.is_empty()
            })
            .map(|it| it.0)
    }

    /// Starts from the definitions that are in only one of the file's two versions.
    fn compare(&mut self, file: usize) {
        let unit = &self.units[file];
        let Some((old_text, old)) = &unit.old else { return };
        if unit.holds_tests() {
            self.whole.insert(file);
        }
        let (before, now) = (own_lines(old_text, old), own_lines(&unit.file.text, &unit.symbols));
        let (was_there, is_there) = (FxHashSet::from_iter(&before), FxHashSet::from_iter(&now));
        for index in (0..now.len()).filter(|it| !was_there.contains(&now[*it])) {
            self.reach(file, index);
        }
        for (gone, _) in
            old.definitions.iter().zip(&before).filter(|(_, it)| !is_there.contains(it))
        {
            self.reach_users(file, gone, None);
        }
    }

    fn reach(&mut self, file: usize, index: usize) {
        if self.reached.insert((file, index)) {
            self.pending.push((file, index));
        }
    }

    fn spread(&mut self, file: usize, index: usize) {
        let unit = &self.units[file];
        let (all, definition) = (&unit.symbols.definitions, &unit.symbols.definitions[index]);
        self.parts[file].push(if let Governs::Part(span) = definition.governs {
            span
        } else {
            definition.span
        });
        let is_named = self.reach_users(file, definition, Some(index));
        let is_a_test =
            || unit.file.functions.iter().any(|it| it.test && definition.span.contains(it.span));
        // A method that nothing names may override one that a framework calls.
        if !is_named
            && !definition.names.is_empty()
            && !definition.is_private
            && let Some(outer) =
                all[..index].iter().rposition(|it| it.span.contains(definition.span))
            && !is_a_test()
        {
            self.reach(file, outer);
        }
    }

    /// Returns whether any other definition mentions this one.
    fn reach_users(&mut self, file: usize, definition: &Definition, index: Option<usize>) -> bool {
        let (units, users) = (self.units, &self.users);
        let direct =
            |file: usize| units[file].keys().filter_map(|key| users.get(&**key)).flatten().copied();
        let in_sight = match definition.is_private {
            true => vec![file],
            false => self
                .in_sight
                .entry(file)
                .or_insert_with(|| reachable([file], direct).collect())
                .clone(),
        };
        if definition.governs == Governs::Users {
            self.whole.extend(&in_sight);
        }
        let mut is_named = false;
        for name in &definition.names {
            for &user in &in_sight {
                for &other in units[user].mentions(name) {
                    is_named |= (user, Some(other)) != (file, index);
                    self.reach(user, other);
                }
            }
        }
        is_named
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

/// What is compared of each definition. Blank lines and line endings are no change.
fn own_lines<'a>(text: &'a str, symbols: &Symbols) -> Vec<Vec<&'a str>> {
    let lines = |pieces: Vec<Span>| {
        let lines = pieces.into_iter().flat_map(|piece| text[piece.range()].split(['\r', '\n']));
        lines.map(str::trim_end).filter(|line| !line.is_empty()).collect()
    };
    own_pieces(&symbols.definitions).into_iter().map(lines).collect()
}
