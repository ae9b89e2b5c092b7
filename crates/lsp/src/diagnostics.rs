//! Words findings for an editor, and keeps them in place while their file does not parse.

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Range, Uri,
};
use greenrot_core::model::{OutermostFunctions, Span};
use greenrot_core::verdict::{Kind, Level};
use greenrot_harness::display::legible;
use greenrot_report::review::Entry;

use crate::analysis::Analysis;
use crate::positions::Positions;

#[derive(Clone)]
pub struct Shown {
    pub diagnostic: Diagnostic,
    pub kind: Option<Kind>,
    /// The function that it is in. A change there outdates it.
    holder: Range,
}

/// One for each entry of the review in its order, and then one for each faulty `allow` comment.
pub fn of(analysis: &Analysis, uri: &Uri) -> Vec<Shown> {
    let (positions, outermost) =
        (Positions::of(&analysis.file().text), OutermostFunctions::of(analysis.file()));
    let shown = |span: Span, level, code: &str, message: &str| Shown {
        diagnostic: Diagnostic {
            range: positions.first_line(span),
            severity: Some(severity(level)),
            code: Some(Code::String(code.to_owned())),
            source: Some("greenrot".to_owned()),
            message: legible(message).into_owned().into(),
            ..Diagnostic::default()
        },
        kind: None,
        holder: positions.range(outermost.around(span).map_or(span, |it| it.span)),
    };
    let of_entry = |entry: &Entry| {
        let mut own = shown(entry.at().span, entry.level(), entry.kind(), &message(entry));
        let sites = entry.sites().iter().filter(|site| site.span != entry.at().span);
        let related = sites.map(|site| DiagnosticRelatedInformation {
            location: Location { uri: uri.clone(), range: positions.first_line(site.span) },
            message: entry.site_label().to_owned(),
        });
        own.diagnostic.related_information = Some(related.collect());
        Shown { kind: entry.finding().map(|it| it.kind()), ..own }
    };
    let notices = analysis.review.notices.iter();
    let notices = notices
        .filter_map(|it| Some(shown(it.at?.span, Level::Warning, it.kind.name(), &it.message)));
    analysis.review.entries.iter().map(of_entry).chain(notices).collect()
}

/// Those whose functions are unchanged in the new text, at their new lines.
pub fn moved(all: &[Shown], old: &str, new: &str) -> Vec<Shown> {
    let distance = Positions::of(old).moves_to(&Positions::of(new));
    let moved = |shown: &Shown| {
        let (lines, mut shown) = (distance(shown.holder)?, shown.clone());
        let related = shown.diagnostic.related_information.iter_mut().flatten();
        for range in related.map(|it| &mut it.location.range).chain([&mut shown.diagnostic.range]) {
            [&mut range.start, &mut range.end]
                .into_iter()
                .for_each(|it| it.line = it.line.saturating_add_signed(lines));
        }
        Some(shown)
    };
    all.iter().filter_map(moved).collect()
}

fn message(entry: &Entry) -> String {
    let mut lines = vec![match entry.cause_label() {
        "" => entry.title(),
        cause => format!("{}: {cause}", entry.title()),
    }];
    lines.extend(
        entry.failure().and_then(|it| it.lines().next()).map(|it| format!("failure: {it}")),
    );
    lines.push(format!("help: {}", entry.help()));
    lines.join("\n")
}

fn severity(level: Level) -> DiagnosticSeverity {
    match level {
        Level::Error => DiagnosticSeverity::Error,
        Level::Warning => DiagnosticSeverity::Warning,
        Level::Note => DiagnosticSeverity::Information,
    }
}
