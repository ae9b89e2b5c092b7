//! Writes a suite as plain JUnit source.

mod assertions;
mod imports;
mod literals;
mod names;
mod statements;

use std::ops::Range;
use std::path::PathBuf;

use self::imports::Imports;
use self::statements::Body;
use super::api::Api;
use super::oracle::CheckedTest;
use super::settings::Framework;

pub struct Written {
    pub text: String,
    /// In the order in which the tests were given.
    pub tests: Vec<WrittenTest>,
}

pub struct WrittenTest {
    pub name: String,
    pub lines: Range<usize>,
}

fn split_name(class: &str) -> (&str, &str) {
    class.rsplit_once('.').unwrap_or(("", class))
}

fn test_class(class: &str) -> String {
    format!("{}GeneratedTest", split_name(class).1.replace('$', ""))
}

/// Where a class's tests go, below a folder of test sources.
pub fn test_file(class: &str) -> PathBuf {
    let folders = split_name(class).0.split('.').filter(|part| !part.is_empty());
    folders.collect::<PathBuf>().join(test_class(class) + ".java")
}

pub fn write_suite(
    api: &Api,
    framework: Framework,
    tests: &[CheckedTest],
    is_raw: &[bool],
) -> Written {
    let class = api.target_name();
    let mut imports = Imports::new(class, framework);
    let names = names::test_names(api, tests);
    let mut order: Vec<usize> = (0..tests.len()).collect();
    order.sort_by_key(|index| &names[*index]);
    let visibility = if framework == Framework::Junit4 { "public " } else { "" };
    let annotation = imports.test_annotation();
    let mut methods = Vec::new();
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
        let mut lines = vec![format!("@{annotation}")];
        if is_raw[*index] {
            lines.push("@SuppressWarnings({\"rawtypes\", \"unchecked\"})".to_owned());
        }
        lines.push(format!("{visibility}void {}(){throws} {{", names[*index]));
        if test.candidate.outcome.changed_statics {
            lines.push("    // This changes static state, which later tests will see.".to_owned());
        }
        let body = Body::write(api, &mut imports, framework, test, is_raw[*index]);
        lines.extend(body.into_iter().map(|line| format!("    {line}")));
        lines.push("}".to_owned());
        methods.push(lines);
    }

    let mut lines = imports.header();
    let subject = split_name(class).1.replace('$', ".");
    lines.push(format!(
        "/** Generated tests of {{@link {subject}}}. They record what it does, right or wrong. */"
    ));
    lines.push(format!("{visibility}class {} {{", test_class(class)));
    let mut written: Vec<_> =
        names.into_iter().map(|name| WrittenTest { name, lines: 0..0 }).collect();
    for (index, method) in order.into_iter().zip(methods) {
        lines.push(String::new());
        written[index].lines = lines.len() + 1..lines.len() + 1 + method.len();
        lines.extend(method.into_iter().map(|line| format!("    {line}")));
    }
    lines.push("}\n".to_owned());
    Written { text: lines.join("\n"), tests: written }
}
