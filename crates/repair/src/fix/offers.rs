//! What `fix` can do about each finding of a run.

use std::collections::BTreeMap;

use greenrot_core::model::{File, Helpers};
use greenrot_core::verdict::{Applicability, Finding, Offer};
use greenrot_harness::run::Run;
use rayon::prelude::*;

use super::applicability::applicability_of;
use crate::index::FileIndex;
use crate::overview::Overview;
use crate::recipes::{Case, propose};
use crate::repair::{Proposal, Repair};
use crate::syntax::{FileContext, Languages, ParsedFile};
use crate::text::Text;

/// The repair on offer for each finding, if any. Only files with a repairable finding are parsed.
pub fn offers(languages: Languages, run: &Run, findings: &[Finding]) -> Vec<Option<Offer>> {
    let offer = |advice: Advice| {
        let (applicability, proposal) = advice.proposal?;
        Some(Offer { applicability, summary: proposal.ok()?.summary })
    };
    advise(languages, run, findings, false).into_iter().map(offer).collect()
}

#[derive(Default, Clone)]
pub(super) struct Advice {
    /// `None` for a finding that only a person can repair.
    pub proposal: Option<(Applicability, Proposal)>,
    /// Where a comment about the finding can go, if its file was parsed.
    pub comment_place: Option<usize>,
}

/// With `parse_all`, every file with a finding is parsed, to give each finding a `comment_place`.
pub(super) fn advise(
    languages: Languages,
    run: &Run,
    findings: &[Finding],
    parse_all: bool,
) -> Vec<Advice> {
    let mut advice = vec![Advice::default(); findings.len()];
    if findings.is_empty() {
        return advice;
    }
    let (helpers, overview) = (Helpers::of(&run.model), &Overview::of(run));
    let mut by_file: BTreeMap<u32, Vec<(usize, Option<Applicability>)>> = BTreeMap::new();
    for (position, finding) in findings.iter().enumerate() {
        by_file
            .entry(finding.at.file)
            .or_default()
            .push((position, applicability_of(finding, run, &helpers)));
    }
    by_file
        .retain(|_, own| parse_all || own.iter().any(|(_, applicability)| applicability.is_some()));
    let advise_file = |(file, own): (u32, Vec<(usize, Option<Applicability>)>)| {
        let file = &run.model.files[file as usize];
        let index = &FileIndex::of(file);
        let context = FileContext { run, overview, file, index, text: Text(&file.text) };
        let parsed = languages.of(file).and_then(|it| Ok((it.parse(context)?, it.terms())));
        let advise_one = |(position, applicability): (usize, Option<Applicability>)| {
            let (finding, parsed) = (&findings[position], parsed.as_ref());
            let proposal = applicability.map(|usual| {
                let proposal = parsed.map_err(String::clone).and_then(|(parsed, terms)| {
                    let repair =
                        propose(Case { finding, file: &**parsed, context, terms: *terms })?;
                    Ok(keep_comments(file, &**parsed, repair))
                });
                (
                    if proposal.as_ref().is_ok_and(|it| it.wakes) {
                        Applicability::Wake
                    } else {
                        usual
                    },
                    proposal,
                )
            });
            let comment_place =
                parsed.ok().map(|(it, _)| it.comment_place(finding.at.span.range().start));
            (position, Advice { proposal, comment_place })
        };
        own.into_iter().map(advise_one).collect::<Vec<_>>()
    };
    for (position, own) in by_file.into_par_iter().flat_map_iter(advise_file).collect::<Vec<_>>() {
        advice[position] = own;
    }
    advice
}

/// Moves any comment that a repair would overwrite to the line above the statement.
fn keep_comments(file: &File, parsed: &dyn ParsedFile, mut repair: Repair) -> Repair {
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
            let place = parsed.comment_place(edit.range.start);
            let indent = if comment.contains('\n') { "" } else { text.indent(place) };
            rescues.push(text.insert_above(place, indent, comment));
        }
    }
    repair.edits.splice(..0, rescues);
    repair.fallback = repair.fallback.map(|it| Box::new(keep_comments(file, parsed, *it)));
    repair
}
