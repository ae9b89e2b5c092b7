//! Applies changes to a file's text, adds the imports they need, and drops those they orphan.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use greenrot_core::model::{File, LineIndex};

use super::change::Change;
use crate::apply::{Moves, apply};
use crate::edit::Edit;
use crate::syntax::Languages;

/// Where a change is in the new text.
#[derive(Debug, Default, Clone)]
pub struct Placement {
    /// The code that the change wrote or moved.
    pub written: Vec<Range<usize>>,
    /// The new ranges of the target's `dormant` code.
    pub dormant: Vec<Range<usize>>,
    /// The new range of the target's `scope`.
    pub scope: Range<usize>,
    pub written_lines: Vec<RangeInclusive<u32>>,
    pub scope_lines: Range<u32>,
}

/// Returns the new text, and a placement for each change.
pub fn rewrite<'a>(
    languages: Languages,
    file: &File,
    changes: impl IntoIterator<Item = &'a Change>,
) -> Result<(String, Vec<Placement>), String> {
    let syntax = languages.of(file)?;
    let changes: Vec<_> = changes.into_iter().collect();
    let clash = || "the parts of its edit overlap".to_owned();

    let edits = changes.iter().flat_map(|change| &change.repair.edits);
    let (mut text, moves) = apply(&file.text, edits).ok_or_else(clash)?;
    let mut written = moves.written.iter();
    let mut placements: Vec<_> =
        changes.iter().map(|change| Placement::of(change, &moves, &mut written)).collect();
    let mut amend = |text: &str, edits: &[Edit]| {
        let (text, moves) = apply(text, edits).ok_or_else(clash)?;
        placements.iter_mut().for_each(|placement| placement.follow(&moves));
        Ok::<_, String>(text)
    };

    let imports = changes.iter().flat_map(|change| &change.repair.imports).map(String::as_str);
    let mut imports = Vec::from_iter(imports.collect::<BTreeSet<_>>());
    while !imports.is_empty() {
        text = amend(&text, &syntax.add_imports(&text, &mut imports))?;
    }
    // Keep imports that were already unused: they may be side effects or re-exports.
    let used_before = syntax.outline(&file.text)?.used;
    loop {
        let now = syntax.outline(&text).map_err(|why| format!("after its edit, {why}"))?;
        let mut imports = now.imports.iter();
        let orphan =
            imports.find(|(name, _)| used_before.contains(name) && !now.used.contains(name));
        let Some((_, span)) = orphan.filter(|(_, span)| span.start < span.end) else { break };
        text = amend(&text, &[Edit::delete(span.range())])?;
    }
    let lines = LineIndex::new(&text);
    placements.iter_mut().for_each(|placement| placement.count_lines(&text, &lines));
    Ok((text, placements))
}

impl Placement {
    /// `written` must be at the change's first edit. One range is consumed for each edit.
    fn of<'a>(
        change: &Change,
        moves: &Moves,
        written: &mut impl Iterator<Item = &'a Range<usize>>,
    ) -> Self {
        let edits = change.repair.edits.iter().zip(written);
        let code = edits.filter(|(edit, _)| !edit.new.trim().is_empty());
        let dormant = change.target.dormant.iter().map(|it| it.range());
        Self {
            written: code.map(|(_, range)| range.clone()).collect(),
            dormant: dormant
                .chain(change.repair.also_wakes.clone())
                .map(|it| moves.of(&it))
                .collect(),
            scope: moves.of(&change.target.scope.range()),
            ..Self::default()
        }
    }

    fn follow(&mut self, moves: &Moves) {
        for range in self.written.iter_mut().chain(&mut self.dormant).chain([&mut self.scope]) {
            *range = moves.of(range);
        }
    }

    fn count_lines(&mut self, text: &str, lines: &LineIndex) {
        let line = |at: usize| lines.line(at as u32);
        let lines_of = |range: &Range<usize>| {
            let code = text[range.clone()].trim_end();
            line(range.start + code.len() - code.trim_start().len())
                ..=line(range.start + code.len())
        };
        self.written_lines = self.written.iter().map(lines_of).collect();
        self.scope_lines = line(self.scope.start)..line(self.scope.end) + 1;
    }
}
