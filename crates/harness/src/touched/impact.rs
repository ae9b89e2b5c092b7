//! Follows changed definitions, by their names, to the code that depends on them.
//!
//! A definition depends on another if it mentions one of the other's names, and its file can use
//! the other's file. So a namesake may be taken for a user.

use std::rc::Rc;

use greenrot_core::graph::reachable;
use greenrot_core::model::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::unit::Unit;
use crate::language::{Definition, Governs};

pub struct Impact<'a> {
    units: &'a [Unit<'a>],
    /// For each file, those that use it directly, and those that it uses.
    users: Vec<Vec<usize>>,
    used: Vec<Vec<usize>>,
    circles: FxHashMap<(usize, bool), Rc<Circle>>,
    reached: FxHashSet<(usize, usize)>,
    pending: Vec<(usize, usize)>,
    /// For each file, the parts whose tests are touched.
    pub parts: Vec<Vec<Span>>,
    /// The files whose tests are all touched.
    pub whole: FxHashSet<usize>,
}

/// The files around a definition.
struct Circle {
    /// Those that can use it.
    users: Vec<usize>,
    /// The other files that these use.
    behind: Vec<usize>,
}

impl<'a> Impact<'a> {
    /// `whole` lists files whose tests are touched in some other way.
    pub fn of(units: &'a [Unit<'a>], whole: &[usize]) -> Self {
        let mut by_key: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (file, unit) in units.iter().enumerate() {
            unit.keys().for_each(|key| by_key.entry(key).or_default().push(file));
        }
        let [mut users, mut used] = [(); 2].map(|()| vec![Vec::new(); units.len()]);
        for (user, unit) in units.iter().enumerate() {
            for &file in unit
                .symbols
                .uses
                .iter()
                .filter_map(|key| by_key.get(key))
                .flatten()
                .filter(|it| **it != user)
            {
                users[file].push(user);
                used[user].push(file);
            }
        }
        let (circles, reached, pending) = Default::default();
        let (parts, whole) = (vec![Vec::new(); units.len()], whole.iter().copied().collect());
        let mut impact = Self { units, users, used, circles, reached, pending, parts, whole };
        for (file, unit) in units.iter().enumerate().filter(|(_, it)| it.has_changed()) {
            impact.whole.extend(unit.holds_tests().then_some(file));
            let (added, gone) = unit.differences();
            added.into_iter().for_each(|index| impact.reach(file, index));
            gone.into_iter().for_each(|definition| _ = impact.reach_users(file, definition, None));
        }
        while let Some((file, index)) = impact.pending.pop() {
            impact.spread(file, index);
        }
        impact
    }

    pub fn reaches(&self, file: usize) -> bool {
        self.units[file].has_changed() || !self.parts[file].is_empty() || self.whole.contains(&file)
    }

    /// Whether the file has changed or has new effects, though no file is seen to use it. It may be
    /// loaded by a name in a string. A new file that only defines things is just not in use yet.
    pub fn is_a_dead_end(&self, file: usize) -> bool {
        let unit = &self.units[file];
        let matters = self.whole.contains(&file) || (unit.has_changed() && !unit.is_new());
        matters
            && self.users[file].is_empty()
            && !unit.holds_tests()
            && !unit.symbols.definitions.is_empty()
    }

    fn reach(&mut self, file: usize, index: usize) {
        if self.reached.insert((file, index)) {
            self.pending.push((file, index));
        }
    }

    fn spread(&mut self, file: usize, index: usize) {
        let unit = &self.units[file];
        let definition = &unit.symbols.definitions[index];
        self.parts[file].push(if let Governs::Part(span) = definition.governs {
            span
        } else {
            definition.span
        });
        let is_named = self.reach_users(file, definition, Some(index));
        // A method that nothing names may override one that a framework calls.
        if let Some(outer) = unit.outer(index).filter(|_| definition.overrides && !is_named) {
            self.reach(file, outer);
        }
    }

    /// Returns whether any other definition mentions this one.
    fn reach_users(
        &mut self,
        file: usize,
        definition: &'a Definition,
        index: Option<usize>,
    ) -> bool {
        let (units, circle) = (self.units, self.circle(file, definition.is_private));
        let mut governs_all = definition.governs == Governs::Users;
        // An inherited test or an outer fixture that names it depends on it, for its users alone.
        let behind = if definition.overrides { &circle.behind[..] } else { &[] };
        let names = reachable(definition.names.iter().map(String::as_str), |name| {
            let mut names = Vec::new();
            for unit in behind.iter().map(|it| &units[*it]) {
                for &other in unit.mentions(name) {
                    let all = &unit.symbols.definitions;
                    governs_all |= all[other].governs == Governs::Users;
                    let holders = [other].into_iter().chain(unit.outer(other));
                    names.extend(holders.flat_map(|it| &all[it].names).map(String::as_str));
                }
            }
            names
        });
        let mut is_named = false;
        for name in names.collect::<Vec<_>>() {
            for &user in &circle.users {
                for &other in units[user].mentions(name) {
                    is_named |= (user, Some(other)) != (file, index);
                    self.reach(user, other);
                }
            }
        }
        self.whole.extend(circle.users.iter().filter(|_| governs_all));
        is_named
    }

    fn circle(&mut self, file: usize, is_private: bool) -> Rc<Circle> {
        let circle = self.circles.entry((file, is_private)).or_insert_with(|| {
            let users: Vec<_> =
                reachable([file], |it| self.users[it].iter().copied().filter(|_| !is_private))
                    .collect();
            let behind =
                reachable(users.clone(), |it| self.used[it].iter().copied()).skip(users.len());
            Rc::new(Circle { behind: behind.collect(), users })
        });
        Rc::clone(circle)
    }
}
