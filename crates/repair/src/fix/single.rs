//! The edits for one finding, for an editor to offer. Nothing is written, and no test runs.

use std::slice::from_ref;

use greenrot_core::model::names::ALLOW_MARK;
use greenrot_core::verdict::{Applicability, Finding};
use greenrot_harness::run::Run;

use super::change::{Change, targets};
use super::offers::advise;
use super::rewrite::rewrite;
use crate::repair::Repair;
use crate::syntax::Languages;
use crate::text::Text;

/// A file's whole text after one edit.
pub struct Edited {
    /// What the edit does, as an imperative.
    pub summary: String,
    /// `None` for the comment, which repairs nothing.
    pub applicability: Option<Applicability>,
    pub text: String,
}

/// The finding's repair if it has one, and then the comment that allows it.
pub fn edits_for(languages: Languages, run: &Run, finding: &Finding) -> Vec<Edited> {
    let file = &run.model.files[finding.at.file as usize];
    let (text, advice) =
        (Text(&file.text), advise(languages, run, from_ref(finding), true).remove(0));
    let repair =
        advice.proposal.and_then(|(applicability, it)| Some((Some(applicability), it.ok()?)));
    let allow = languages.of(file).ok().zip(advice.comment_place).map(|(syntax, place)| {
        let comment =
            syntax.comment(&format!("{ALLOW_MARK} allow({}) TODO: say why", finding.kind()));
        let edit = text.insert_above(place, text.indent(place), &comment);
        (
            None,
            Repair::new(format!("allow this `{}` finding with a comment", finding.kind()), [edit]),
        )
    });
    let apply = |(applicability, repair): (_, Repair)| {
        let target = targets(run, from_ref(finding)).into_iter().next()?;
        let change = Change { target, applicability, repair, also_fixes: Vec::new() };
        let text = rewrite(languages, file, [&change]).ok()?.0;
        Some(Edited { summary: change.repair.summary, applicability, text })
    };
    repair.into_iter().chain(allow).filter_map(apply).collect()
}
