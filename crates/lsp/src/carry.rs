//! Moves the findings of an earlier text of a file into its present one.
//!
//! A finding moves with the function that holds it. It goes when that function changes, or when
//! all of its tests do. A change to test code that they name counts as theirs.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::mem::discriminant;
use std::sync::Arc;

use greenrot_core::model::{File, Function, FunctionId, Loss, LostTest, OutermostFunctions, Span};
use greenrot_core::trace::Test;
use greenrot_core::verdict::{Finding, Kind, Location, Site};
use greenrot_harness::run::Run;

use crate::edits::Edits;
use crate::snapshot::{Judged, Snapshot};

/// `text_of` gives the present text of another file. The findings of `superseded` tests stay behind.
/// The others' tests are added to the trace of `now`.
pub fn carry(
    earlier: &Judged,
    now: &mut Run,
    file: u32,
    superseded: &BTreeSet<&str>,
    snapshot: &Snapshot,
    text_of: &mut dyn FnMut(&str) -> Arc<str>,
) -> Vec<Finding> {
    let (model, new) = (&earlier.run.model, &now.model.files[file as usize]);
    let Some(old_position) = model.files.iter().position(|it| it.path == new.path) else {
        return Vec::new();
    };
    let (old, old_position) = (&model.files[old_position], old_position as u32);
    let mover = Mover { old, new, file, outermost: OutermostFunctions::of(old) };
    let mut carried = Vec::new();
    let edits = LazyCell::new(|| Edits::between(old, new));
    for finding in earlier.findings.iter().filter(|it| it.at.file == old_position) {
        let Some(mut moved) = mover.finding(finding, snapshot) else { continue };
        let tests = finding.tests.iter().map(|it| &earlier.run.trace.tests[*it as usize]);
        let tests: Vec<_> = tests.filter(|it| !superseded.contains(&*it.id)).collect();
        let mut is_as_it_was = |id: FunctionId| {
            let (home, function) = (&model.files[id.file as usize], model.function(id));
            let text = &home.text[function.span.range()];
            match id.file == old_position {
                true => {
                    mover.twin(function).is_some() && (finding.from_source || !edits.affect(text))
                }
                false => text_of(&home.path).contains(text),
            }
        };
        let mut is_unchanged =
            |id: &FunctionId| model.reachable([*id], true).all(&mut is_as_it_was);
        let holder = finding.sites.first().and_then(|it| model.enclosing(it.function).last());
        if finding.kind() != Kind::NeverRun
            && !(holder.iter().all(&mut is_unchanged)
                && (finding.tests.is_empty()
                    || tests.iter().any(|it| it.bodies.iter().all(&mut is_unchanged))))
        {
            continue;
        }
        moved.tests = (now.trace.tests.len() as u32..).take(tests.len()).collect();
        now.trace.tests.extend(tests.into_iter().map(|test| {
            let own = test.bodies.iter().filter(|it| it.file == old_position);
            let bodies = own.filter_map(|it| mover.twin(model.function(*it))).collect();
            Test { id: test.id.clone(), outcomes: test.outcomes.clone(), bodies, ..Test::default() }
        }));
        carried.push(moved);
    }
    carried
}

pub fn is_alike(one: &LostTest, other: &LostTest) -> bool {
    one.name == other.name && discriminant(&one.loss) == discriminant(&other.loss)
}

struct Mover<'a> {
    old: &'a File,
    new: &'a File,
    /// The position of the new file in its model.
    file: u32,
    outermost: OutermostFunctions<'a>,
}

impl Mover<'_> {
    /// The new function that has the name and the text of this old one.
    fn twin(&self, function: &Function) -> Option<FunctionId> {
        let text = &self.old.text[function.span.range()];
        let is_like_it = |file: &File, it: &Function| {
            it.name == function.name && file.text[it.span.range()] == *text
        };
        let earlier = self
            .old
            .functions
            .iter()
            .filter(|it| it.span < function.span && is_like_it(self.old, it));
        let mut twins = (0..).zip(&self.new.functions).filter(|(_, it)| is_like_it(self.new, it));
        twins.nth(earlier.count()).map(|(index, _)| FunctionId { file: self.file, index })
    }

    fn finding(&self, finding: &Finding, snapshot: &Snapshot) -> Option<Finding> {
        let at = |span| Location { file: self.file, span };
        let bare = |span| Finding { at: at(span), sites: Vec::new(), ..finding.clone() };
        let holder = self.outermost.around(finding.at.span);
        if finding.at.span == Span::default() {
            return Some(bare(Span::default()));
        } else if finding.kind() == Kind::NeverRun {
            // An edit elsewhere, such as of a namesake, may have brought the test back.
            let lost = self.old.lost_tests.iter().find(|it| it.name_span == finding.at.span)?;
            let namesakes = self
                .old
                .lost_tests
                .iter()
                .filter(|it| is_alike(it, lost))
                .take_while(|it| it.name_span != lost.name_span);
            let still =
                self.new.lost_tests.iter().filter(|it| is_alike(it, lost)).nth(namesakes.count());
            // A file's name is suspect only beside its neighbours, which are not read at each keystroke.
            if !snapshot.is_still_lost(&self.new.path, lost)
                || (still.is_none() && lost.loss != Loss::Suspected)
            {
                return None;
            } else if holder.is_none() {
                return Some(Finding { replaced_by: None, ..bare(still?.name_span) });
            }
        }
        let (holder, twin) = holder.and_then(|it| Some((it, self.twin(it)?)))?;
        let start = self.new.functions[twin.index as usize].span.start;
        let moved = |span: Span| {
            let shift = |offset: u32| offset - holder.span.start + start;
            holder
                .span
                .contains(span)
                .then(|| Span { start: shift(span.start), end: shift(span.end) })
        };
        let site = |site: &Site| {
            let own = moved(self.old.functions[site.function.index as usize].span);
            let index = self.new.functions.iter().position(|it| Some(it.span) == own);
            let function = index.map_or(twin, |index| twin.sibling(index as u32));
            Some(Site { span: moved(site.span)?, function, ..*site })
        };
        Some(Finding {
            sites: finding.sites.iter().filter_map(site).collect(),
            replaced_by: None,
            sign: finding.sign.and_then(|(sign, subject)| Some((sign, moved(subject)?))),
            ..bare(moved(finding.at.span)?)
        })
    }
}
