//! Markdown for a pull request's comment or a job's summary.

use std::cmp::Reverse;

use greenrot_core::verdict::Level;
use greenrot_harness::display::{count, legible_line, without_colour};

use super::report::{Report, Shown};
use super::{gaps, summary, terminal};

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 50_000;
const MOST_LISTED: usize = 20;
const LONGEST_ITEM: usize = 300;

/// All text from the project goes in a code span or a fenced block, so it cannot inject markup.
pub fn render(report: &Report) -> String {
    let folder = report.folder().map(|it| format!(" in {}", code(it))).unwrap_or_default();
    let mut parts =
        vec![format!("## greenrot{folder}"), without_colour(&summary::headline(report))];
    if let (Some(failure), Some(_)) = (&report.run.failure, &report.run.trace.mutation) {
        parts.push(format!("**This run was cut short:** {}.", code(failure)));
    } else if let Some(failure) = &report.run.failure {
        parts.push(format!(
            "**The test command failed:** {}. This report covers the tests that passed.",
            code(failure)
        ));
    }
    parts.extend(gaps::partial(report).map(|it| format!("**This is a partial run:** {it}.")));
    let unobserved = gaps::Unobserved::of(report);
    parts.extend(unobserved.in_all().map(|it| format!("**Not observed:** {it}.")));
    parts.extend(table(report));
    parts.extend(summary::accepted(report));

    let mut all = report.shown();
    all.sort_by_key(|shown| Reverse(shown.entry.level()));
    let mut size = 0;
    let groups = gaps::grouped(&all);
    let sections = groups.iter().map(|group| section(report, group)).take_while(|section| {
        size += section.len();
        size <= MOST_BYTES
    });
    let sections: Vec<_> = sections.collect();
    let hidden: usize = groups[sections.len()..].iter().map(Vec::len).sum();
    parts.extend(sections);
    if hidden > 0 {
        parts.push(format!(
            "And {}: `--format html` shows them all.",
            count(hidden, "more finding")
        ));
    }

    let notices = report.review.notices.iter().map(|notice| {
        format!(
            "{}: {}",
            notice.kind.name(),
            code(&format!("{}: {}", report.place_of(notice), notice.message))
        )
    });
    parts.extend(list("To tidy up", notices.collect()));
    let unobserved =
        unobserved.others.iter().map(|(cause, it)| format!("{} ({})", code(cause), it.len()));
    parts.extend(list("Not observed", unobserved.collect()));
    parts.join("\n\n") + "\n"
}

fn table(report: &Report) -> Option<String> {
    let rows = summary::kinds(report).into_iter().map(|kind| {
        let of_kind = || report.review.entries.iter().filter(|it| it.kind() == kind);
        let cells = [Level::Error, Level::Warning, Level::Note]
            .map(|level| of_kind().filter(|it| it.level() == level).count().to_string());
        format!("\n| {} | {} |", escape_markdown(kind), cells.join(" | "))
    });
    let rows: String = rows.collect();
    (!rows.is_empty())
        .then(|| format!("| kind | errors | warnings | notes |\n|---|--:|--:|--:|{rows}"))
}

fn section(report: &Report, group: &[&Shown]) -> String {
    let entry = group[0].entry;
    let body = without_colour(&terminal::of_group(report, group));
    let fence = "`".repeat(longest_run_of_backticks(&body).max(2) + 1);
    let place = report.short_place(entry.at()).filter(|_| group.len() == 1);
    let place = place.map(|it| format!(" at {}", code(&it))).unwrap_or_default();
    format!(
        "### {} {}{place}\n\n{fence}text\n{body}\n{fence}",
        entry.level(),
        escape_markdown(entry.kind())
    )
}

fn list(title: &str, items: Vec<String>) -> Option<String> {
    let hidden = items.len().saturating_sub(MOST_LISTED);
    let more = (hidden > 0).then(|| format!("and {hidden} more"));
    let lines: String =
        items.into_iter().take(MOST_LISTED).chain(more).map(|it| format!("\n- {it}")).collect();
    (!lines.is_empty()).then(|| format!("### {title}\n{lines}"))
}

fn code(text: &str) -> String {
    let text: String = legible_line(text).chars().take(LONGEST_ITEM).collect();
    let ticks = "`".repeat(longest_run_of_backticks(&text) + 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Escapes text for a table cell, where a `|` ends the cell even inside a code span.
pub fn escape_markdown(text: &str) -> String {
    let is_markup = |c: char| c.is_ascii_punctuation() && !"-.,/%".contains(c);
    legible_line(text)
        .chars()
        .flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c]))
        .collect()
}
