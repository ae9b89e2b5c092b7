//! Helper definition distance: the levels of inheritance between a call and its helper.

use greenrot_core::model::{ClassKey, FunctionId, Model};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    /// 0 for the caller's own class, 1 for its superclass, and so on.
    Levels(usize),
    /// Outside the caller's hierarchy, or in no class at all.
    Other,
}

pub struct Hierarchy<'a> {
    model: &'a Model,
    bases: FxHashMap<ClassKey<'a>, Vec<ClassKey<'a>>>,
}

impl<'a> Hierarchy<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut bases: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for file in &model.files {
            for class in &file.classes {
                let own = class.bases.iter().map(|it| file.class_key(it));
                bases.entry(file.class_key(&class.name)).or_default().extend(own);
            }
        }
        Self { model, bases }
    }

    /// The distance to the nearest target. An override in a subclass counts the levels down to it.
    pub fn distance(&self, caller: FunctionId, targets: &[FunctionId]) -> Distance {
        let from = self.class_of(caller);
        let levels = targets.iter().filter_map(|target| {
            let (from, to) = (from?, self.class_of(*target)?);
            self.levels_up(from, to).or_else(|| self.levels_up(to, from))
        });
        levels.min().map_or(Distance::Other, Distance::Levels)
    }

    /// A function that is nested in a method belongs to that method's class.
    fn class_of(&self, id: FunctionId) -> Option<ClassKey<'a>> {
        let span = self.model.function(self.model.enclosing(id).last()?).span;
        let file = &self.model.files[id.file as usize];
        let around = file.classes.iter().filter(|class| class.span.contains(span));
        around.min_by_key(|class| class.span.range().len()).map(|class| file.class_key(&class.name))
    }

    fn levels_up(&self, from: ClassKey<'a>, to: ClassKey<'a>) -> Option<usize> {
        let mut seen = FxHashSet::from_iter([from]);
        let generations = std::iter::successors(Some(vec![from]), |classes| {
            let bases = classes.iter().filter_map(|class| self.bases.get(class)).flatten();
            Some(bases.copied().filter(|base| seen.insert(*base)).collect::<Vec<_>>())
        });
        generations
            .take_while(|classes| !classes.is_empty())
            .position(|classes| classes.contains(&to))
    }
}

impl std::fmt::Display for Distance {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Levels(levels) => write!(out, "{levels}"),
            Self::Other => write!(out, "other"),
        }
    }
}
