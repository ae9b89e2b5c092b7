//! The TODO comments that `fix --todo` writes, and that a later repair removes.

use std::ops::Range;

use greenrot_core::verdict::{Finding, wording};

use crate::edit::Edit;
use crate::syntax::Syntax;
use crate::text::Text;

/// Inserts a TODO comment above the statement at `place`, unless the finding already has one.
pub fn add(syntax: &dyn Syntax, text: Text, place: usize, finding: &Finding) -> Option<Edit> {
    if find(syntax, text, place, finding).is_some() {
        return None;
    }
    // Use plain ASCII, which fits any encoding, and no `\`: javac reads escapes in comments.
    let is_safe = |c: &char| (' '..='~').contains(c) && *c != '\\';
    let words = format!("{}: {}", mark(finding), wording::cause_label(finding));
    let comment = syntax.comment(&words.chars().filter(is_safe).collect::<String>());
    // Insert above any `greenrot: allow` directive, which applies to the line right below it.
    let directives = comments_above(syntax, text, place);
    let top = directives.take_while(|line| text.0[line.clone()].contains("greenrot:")).last();
    Some(text.insert_above(top.map_or(place, |line| line.start), text.indent(place), &comment))
}

pub fn remove(syntax: &dyn Syntax, text: Text, place: usize, finding: &Finding) -> Option<Edit> {
    find(syntax, text, place, finding).map(Edit::delete)
}

fn mark(finding: &Finding) -> String {
    format!("TODO(greenrot): {} ({})", finding.kind(), finding.reason)
}

fn find(syntax: &dyn Syntax, text: Text, place: usize, finding: &Finding) -> Option<Range<usize>> {
    comments_above(syntax, text, place).find(|line| text.0[line.clone()].contains(&mark(finding)))
}

/// The comment lines directly above, nearest first.
fn comments_above(
    syntax: &dyn Syntax,
    text: Text,
    place: usize,
) -> impl Iterator<Item = Range<usize>> {
    let opening = syntax.comment("\0").split('\0').next().unwrap_or_default().trim().to_owned();
    std::iter::successors(text.previous_line(place), move |at| text.previous_line(*at))
        .take_while(move |at| text.line(*at).trim_start().starts_with(&opening))
        .map(move |at| text.lines(at..at))
}
