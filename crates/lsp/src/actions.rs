//! The code actions: a finding's repair, its `allow` comment, and a check of the test.

use gen_lsp_types::{CodeAction, CodeActionKind, Command, Range, Uri, WorkspaceEdit};
use greenrot_core::model::{Function, Span};
use greenrot_core::verdict::Applicability;
use greenrot_repair::Languages;
use greenrot_repair::fix::{Edited, edits_for};
use serde_json::json;

use crate::CHECK_TEST;
use crate::analysis::Analysis;
use crate::diagnostics::Shown;
use crate::positions::Positions;

/// Each costs a parse of the file, and a selection may hold hundreds of findings.
const MOST_FINDINGS: usize = 8;

/// The actions for the findings on the lines of the range. `shown` is what the analysis gave.
pub fn at(
    range: Range,
    uri: &Uri,
    analysis: &Analysis,
    shown: &[Shown],
    languages: Languages,
) -> Vec<CodeAction> {
    let positions = Positions::of(&analysis.file().text);
    let is_there =
        |it: &Shown| (range.start.line..=range.end.line).contains(&it.diagnostic.range.start.line);
    let findings = analysis.review.entries.iter().zip(shown).filter(|(_, it)| is_there(it));
    let mut actions = Vec::new();
    for (finding, shown) in
        findings.filter_map(|(entry, it)| Some((entry.finding()?, it))).take(MOST_FINDINGS)
    {
        for edited in edits_for(languages, &analysis.run, finding) {
            let changes = [(uri.clone(), positions.edits_to(&Positions::of(&edited.text)))];
            actions.push(CodeAction {
                title: title(&edited),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![shown.diagnostic.clone()]),
                // Editors apply preferred actions unasked, and one that wakes a check may turn a test red.
                is_preferred: Some(edited.applicability == Some(Applicability::Fix)),
                edit: Some(WorkspaceEdit {
                    changes: Some(changes.into()),
                    ..WorkspaceEdit::default()
                }),
                ..CodeAction::default()
            });
        }
    }
    let cursor = positions.offset(range.start);
    let is_a_test =
        |it: &Function| it.test && it.span.contains(Span { start: cursor, end: cursor });
    if analysis.file().functions.iter().any(is_a_test) {
        let title = "greenrot: check this test".to_owned();
        let arguments = Some(vec![json!({"textDocument": {"uri": uri}, "position": range.start})]);
        let command = Command {
            title: title.clone(),
            tooltip: None,
            command: CHECK_TEST.to_owned(),
            arguments,
        };
        actions.push(CodeAction { title, command: Some(command), ..CodeAction::default() });
    }
    actions
}

fn title(Edited { summary, applicability, .. }: &Edited) -> String {
    let risk =
        if *applicability == Some(Applicability::Wake) { " (the test may then fail)" } else { "" };
    format!("greenrot: {summary}{risk}")
}
