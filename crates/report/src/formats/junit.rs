//! JUnit XML: a test case for each finding, which fails if the finding fails the check.

use std::io;

use anyhow::Result;
use greenrot_core::trace::WHOLE_PROJECT;
use greenrot_harness::display::{legible, legible_line, without_colour};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::report::Report;
use super::{summary, terminal};

struct Case {
    class: String,
    name: String,
    place: Option<(String, u32)>,
    result: Option<Complaint>,
}

struct Complaint {
    /// `failure`, `error` or `skipped`.
    element: &'static str,
    message: String,
    text: String,
}

pub fn render(report: &Report) -> Result<String> {
    let cases = cases(report);
    let number = |element: &str| {
        cases.iter().filter_map(|it| it.result.as_ref()).filter(|it| it.element == element).count()
    };
    let counts = [
        ("tests", cases.len()),
        ("failures", number("failure")),
        ("errors", number("error")),
        ("skipped", number("skipped")),
    ];
    let counts = counts.map(|(name, number)| (name, number.to_string()));
    let attributes =
        || [("name", "greenrot")].into_iter().chain(counts.iter().map(|(name, it)| (*name, &**it)));
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let suites = writer.create_element("testsuites").with_attributes(attributes().take(4));
    suites.write_inner_content(|writer| {
        let suite = writer.create_element("testsuite").with_attributes(attributes());
        suite.write_inner_content(|writer| {
            cases.iter().try_for_each(|it| write_case(writer, it))?;
            let summary = xml(summary::render(report, &[]).trim_start());
            let output = writer.create_element("system-out");
            output.write_text_content(BytesText::new(&summary)).map(drop)
        })?;
        Ok(())
    })?;
    Ok(String::from_utf8(writer.into_inner())? + "\n")
}

/// The test command is always the first case, because CI servers treat an empty report as broken.
fn cases(report: &Report) -> Vec<Case> {
    let failure = summary::command_failure(report).map(|it| without_colour(&it));
    let result = failure.map(|it| Complaint { element: "error", message: it.clone(), text: it });
    let name = if report.run.trace.scope.is_source() { "lint" } else { "test command" };
    let name = report.folder().map_or(name.into(), |it| format!("{name} in {it}"));
    let command = Case { class: "greenrot".into(), name, place: None, result };
    let findings = report.shown().into_iter().map(|shown| {
        let (entry, start) = (shown.entry, report.start(shown.entry.at()));
        let fails = report.fail_on.is_some_and(|level| entry.level() >= level);
        // CI servers track a case by its name, so the name must not hold a line number.
        let (function, fingerprint) =
            (&entry.identity.key.function, report.repository_fingerprint(entry));
        let names = [function, &entry.identity.code];
        let subject = names.into_iter().find(|it| !it.is_empty()).map_or(start.path, |it| it);
        Case {
            class: start.path.to_owned(),
            name: format!("{} in {subject} ({})", entry.kind(), &fingerprint[..8]),
            place: (start.path != WHOLE_PROJECT)
                .then(|| (report.repository_path(start.path), start.line)),
            result: Some(Complaint {
                element: if fails { "failure" } else { "skipped" },
                message: format!("{}: {}", entry.level(), entry.title()),
                text: without_colour(&terminal::with_source(report, &shown)),
            }),
        }
    });
    [command].into_iter().chain(findings).collect()
}

fn write_case(writer: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let mut attributes = vec![("classname", case.class.clone()), ("name", case.name.clone())];
    if let Some((path, line)) = &case.place {
        attributes.extend([("file", path.clone()), ("line", line.to_string())]);
    }
    let attributes: Vec<_> =
        attributes.iter().map(|(key, it)| (*key, xml(&legible_line(it)))).collect();
    let element = writer
        .create_element("testcase")
        .with_attributes(attributes.iter().map(|(key, value)| (*key, value.as_str())));
    match &case.result {
        None => element.write_empty()?,
        Some(Complaint { element: name, message, text }) => {
            element.write_inner_content(|writer| {
                let message = xml(&legible_line(message));
                let complaint = writer.create_element(*name).with_attribute(("message", &*message));
                complaint.write_text_content(BytesText::new(&xml(text))).map(drop)
            })?
        }
    };
    Ok(())
}

/// XML cannot represent control characters, U+FFFE or U+FFFF.
fn xml(text: &str) -> String {
    legible(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
