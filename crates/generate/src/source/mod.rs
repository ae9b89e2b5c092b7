//! Writes a suite as plain JUnit source.

mod assertions;
mod imports;
mod literals;
mod names;
mod statements;
mod statics;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::api::Api;
use crate::class_names::split_name;
use crate::fixtures::with_names;
use crate::oracle::CheckedTest;
use crate::output::NOTICE;
use crate::settings::Framework;
use imports::Imports;
pub use literals::{shown, text_literal};
use statements::Body;
pub use statics::restored_fields;

pub struct Written {
    pub text: String,
    /// The tests, in the order in which they were passed in.
    pub tests: Vec<WrittenTest>,
}

pub struct WrittenTest {
    pub name: String,
    pub lines: Range<usize>,
}

/// The source of the fixture classes that the tests use, directly or indirectly.
fn fixture_classes(api: &Api, imports: &mut Imports) -> Vec<Vec<String>> {
    let mut written = BTreeMap::new();
    while let Some(fixture) = api
        .fixtures
        .iter()
        .find(|it| imports.fixtures.contains(&it.name) && !written.contains_key(&it.name))
    {
        let lines = fixture.lines.iter().map(|line| with_names(line, |class| imports.class(class)));
        written.insert(&fixture.name, lines.collect());
    }
    written.into_values().collect()
}

fn indented(line: String) -> String {
    if line.is_empty() { line } else { format!("    {line}") }
}

pub fn write_suite(
    api: &Api,
    framework: Framework,
    tests: &[CheckedTest],
    is_raw: &[bool],
) -> Written {
    let class = api.target_name();
    let mut imports =
        Imports::new(class, &api.suite, api.fixtures.iter().map(|it| it.name.as_str()), framework);
    let names = names::test_names(api, tests);
    let mut order: Vec<usize> = (0..tests.len()).collect();
    order.sort_by_key(|index| &names[*index]);
    let visibility = if framework == Framework::Junit4 { "public " } else { "" };
    let annotation = imports.test_annotation();
    let (mut methods, restored) = (Vec::new(), restored_fields(tests));
    for index in &order {
        let test = &tests[*index];
        let mut members = test.candidate.test.statements.iter();
        let throws = members.any(|it| statements::may_throw(api, it))
            || test.notes.iter().any(|note| note.throws);
        let throws = if throws { " throws Exception" } else { "" };
        let throws = if is_raw[*index] {
            throws.replace("Exception", "Throwable")
        } else {
            throws.to_owned()
        };
        let change =
            test.change.iter().map(|it| format!("// Before: {} {}", it.subject, it.before));
        let mut lines: Vec<_> = change.chain([format!("@{annotation}")]).collect();
        if is_raw[*index] {
            lines.push("@SuppressWarnings({\"rawtypes\", \"unchecked\"})".to_owned());
        }
        lines.push(format!("{visibility}void {}(){throws} {{", names[*index]));
        let body = Body::write(api, &mut imports, framework, test, is_raw[*index]);
        lines.extend(body.into_iter().map(indented));
        lines.push("}".to_owned());
        methods.push(lines);
    }

    let mut fixtures = fixture_classes(api, &mut imports);
    if !restored.is_empty() {
        fixtures.insert(0, statics::members(&restored, framework, &mut imports));
    }
    let mut lines = imports.header();
    let subject = split_name(class).1.replace('$', ".");
    lines.push(format!("/** Generated tests of {{@link {subject}}}. {NOTICE} */"));
    lines.push(format!("{visibility}class {} {{", split_name(&api.suite).1));
    let mut written: Vec<_> =
        names.into_iter().map(|name| WrittenTest { name, lines: 0..0 }).collect();
    for (index, method) in order.into_iter().zip(methods) {
        lines.push(String::new());
        written[index].lines = lines.len() + 1..lines.len() + 1 + method.len();
        lines.extend(method.into_iter().map(indented));
    }
    for fixture in fixtures {
        lines.push(String::new());
        lines.extend(fixture.into_iter().map(indented));
    }
    lines.push("}\n".to_owned());
    Written { text: lines.join("\n"), tests: written }
}
