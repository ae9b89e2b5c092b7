//! What `fix` can do about each finding of a run.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Mode;
use crate::lang::LANGUAGES;
use crate::mend::{FileIndex, Fixer, Mend, Mender, Overview, Repair, Subject, Text};
use crate::model::{File, Helpers};
use crate::run::Run;
use crate::verdict::Finding;

/// The edit that a finding has.
#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    pub mode: Mode,
    /// What the edit does, as an imperative: "use `pytest.fail`".
    pub summary: String,
}

/// For each finding, its edit if it has one. Only files with a finding that may have one are parsed.
pub fn offers(run: &Run, findings: &[Finding]) -> Vec<Option<Offer>> {
    let offer = |advice: Advice| {
        let (mode, mend) = advice.mend?;
        Some(Offer { mode, summary: mend.ok()?.summary })
    };
    advise(run, findings, false).into_iter().map(offer).collect()
}

#[derive(Default, Clone)]
pub(super) struct Advice {
    /// `None` for a finding that only a person can mend.
    pub mend: Option<(Mode, Mend)>,
    /// Where a comment about it can stand, if its file was parsed.
    pub comment_place: Option<usize>,
}

/// `parse_all`: every finding is to have its `comment_place`.
pub(super) fn advise(run: &Run, findings: &[Finding], parse_all: bool) -> Vec<Advice> {
    let mut advice = vec![Advice::default(); findings.len()];
    if findings.is_empty() {
        return advice;
    }
    let (helpers, overview) = (Helpers::of(&run.model), &Overview::of(run));
    let mut by_file: BTreeMap<u32, Vec<(usize, Option<Mode>)>> = BTreeMap::new();
    for (position, finding) in findings.iter().enumerate() {
        let mode = Mode::of(finding, run, &helpers);
        by_file.entry(finding.at.file).or_default().push((position, mode));
    }
    by_file.retain(|_, own| parse_all || own.iter().any(|(_, mode)| mode.is_some()));
    let advise_file = |(file, own): (u32, Vec<(usize, Option<Mode>)>)| {
        let file = &run.model.files[file as usize];
        let index = &FileIndex::of(file);
        let subject = Subject { run, overview, file, index, text: Text(&file.text) };
        let mut mender = fixer_of(file).and_then(|fixer| fixer.open(subject));
        let advise_one = |(position, mode): (usize, Option<Mode>)| {
            let finding = &findings[position];
            let mender = match &mut mender {
                Ok(mender) => mender,
                Err(why) => {
                    let mend = mode.map(|mode| (mode, Err(why.clone())));
                    return (position, Advice { mend, comment_place: None });
                }
            };
            let place = mender.comment_place(finding.at.span.start as usize);
            let mend = mode.map(|mode| {
                let mend = mender.mend(finding).map(|it| keep_comments(file, &**mender, it));
                (if mend.as_ref().is_ok_and(|it| it.wakes) { Mode::Wake } else { mode }, mend)
            });
            (position, Advice { mend, comment_place: Some(place) })
        };
        own.into_iter().map(advise_one).collect::<Vec<_>>()
    };
    for (position, own) in by_file.into_par_iter().flat_map_iter(advise_file).collect::<Vec<_>>() {
        advice[position] = own;
    }
    advice
}

/// A comment inside code that a repair rewrites moves to the line above the statement.
fn keep_comments(file: &File, mender: &dyn Mender, mut repair: Repair) -> Repair {
    let text = Text(&file.text);
    let is_copied = |comment: &str| {
        comment.lines().all(|line| repair.edits.iter().any(|edit| edit.new.contains(line.trim())))
    };
    let mut rescues = Vec::new();
    for edit in repair.edits.iter().filter(|edit| !edit.range.is_empty()) {
        let first = file.comments.partition_point(|it| it.range().start < edit.range.start);
        let inside =
            file.comments[first..].iter().take_while(|it| it.range().end <= edit.range.end);
        for comment in inside.map(|it| &file.text[it.range()]).filter(|it| !is_copied(it)) {
            let place = mender.comment_place(edit.range.start);
            let indent = if comment.contains('\n') { "" } else { text.indent(place) };
            rescues.push(text.insert_above(place, indent, comment));
        }
    }
    repair.edits.splice(..0, rescues);
    repair.fallback = repair.fallback.map(|it| Box::new(keep_comments(file, mender, *it)));
    repair
}

pub(super) fn fixer_of(file: &File) -> Result<&'static dyn Fixer, String> {
    let language = LANGUAGES.iter().find(|language| language.name() == file.language);
    let fixer = language.and_then(|language| language.fixer());
    fixer.ok_or_else(|| format!("greenrot cannot edit {} code", file.language))
}
