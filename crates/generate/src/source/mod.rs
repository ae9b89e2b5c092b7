//! Writes a suite as JUnit source.

mod assertions;
mod assertj;
mod behaviour;
mod imports;
mod inlining;
mod literals;
mod mockito;
mod names;
mod set_up;
mod statements;
mod statics;
mod wrapping;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::api::{Api, Member};
use crate::class_names::split_name;
use crate::conventions::{Conventions, USUAL_INDENT};
use crate::fixtures::with_names;
use crate::mutants::MutantId;
use crate::oracle::CheckedTest;
use crate::output::NOTICE;
use crate::settings::Framework;
use imports::Imports;
pub use literals::{shown, text_literal};
use set_up::SetUp;
use statements::Body;
pub use statics::restored_fields;

pub struct Style<'a> {
    pub framework: Framework,
    /// The project's ways, which a small suite follows. An exhaustive one needs nothing but JUnit.
    pub conventions: Option<&'a Conventions>,
    pub licence: Vec<String>,
}

impl Style<'_> {
    /// Whether values are inlined, set-up is shared, and names come from the code's own.
    fn is_terse(&self) -> bool {
        self.conventions.is_some()
    }

    fn visibility(&self) -> &'static str {
        if self.framework == Framework::Junit4 { "public " } else { "" }
    }
}

pub struct TestMethod {
    /// Independent cases, which are written one after another.
    pub cases: Vec<CheckedTest>,
    pub comment: Vec<String>,
    /// The mutants that the test is kept for.
    pub kills: Vec<MutantId>,
    /// Whether the test is written with raw types and JUnit's assertions, having failed to compile.
    pub is_raw: bool,
}

impl From<CheckedTest> for TestMethod {
    fn from(case: CheckedTest) -> Self {
        let comment = case.change.iter().map(|it| format!("Before: {} {}", it.subject, it.before));
        Self { comment: comment.collect(), cases: vec![case], kills: Vec::new(), is_raw: false }
    }
}

pub struct Written {
    pub text: String,
    /// The tests, in the order in which they were passed in.
    pub tests: Vec<WrittenTest>,
}

pub struct WrittenTest {
    pub name: String,
    pub lines: Range<usize>,
}

fn imports_for(api: &Api, style: &Style) -> Imports {
    let fixtures = api.fixtures.iter().map(|it| it.name.as_str());
    Imports::new(api.target_name(), &api.suite, fixtures, style.framework)
}

/// The source of a case that shares no set-up.
pub fn lines_of(api: &Api, style: &Style, case: &CheckedTest) -> Vec<String> {
    let mut imports = imports_for(api, style);
    let mut body = Body::new(api, &mut imports, style, case, false);
    body.has_company = true;
    body.write_all();
    body.lines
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
    if line.is_empty() { line } else { format!("{USUAL_INDENT}{line}") }
}

fn may_throw(api: &Api, style: &Style, case: &CheckedTest) -> bool {
    let in_lambda =
        style.framework == Framework::Junit5 && case.candidate.outcome.thrown().is_some();
    let statements = &case.candidate.test.statements;

    statements[..statements.len() - usize::from(in_lambda)]
        .iter()
        .any(|it| statements::may_throw(api, it))
        || case.notes.iter().any(|note| note.throws || note.called().is_some_and(|it| it.throws))
}

fn method(
    (api, style, set_up): (&Api, &Style, &SetUp),
    imports: &mut Imports,
    test: &TestMethod,
    name: &str,
) -> Vec<String> {
    let throws = match test.cases.iter().any(|case| may_throw(api, style, case)) {
        true if test.is_raw => " throws Throwable",
        true => " throws Exception",
        false => "",
    };
    let mut lines: Vec<_> = test.comment.iter().map(|line| format!("// {line}")).collect();
    lines.push(format!("@{}", imports.test_annotation()));
    if test.is_raw {
        lines.push("@SuppressWarnings({\"rawtypes\", \"unchecked\"})".to_owned());
    }
    lines.push(format!("{}void {name}(){throws} {{", style.visibility()));
    lines.extend(set_up.write_cases(api, imports, style, test).into_iter().map(indented));
    lines.push("}".to_owned());
    lines
}

pub fn write_suite(api: &Api, style: &Style, tests: &[TestMethod], shares_set_up: bool) -> Written {
    let mut imports = imports_for(api, style);
    let names = match style.is_terse() {
        true => behaviour::test_names(api, tests),
        false => names::test_names(api, tests),
    };
    let mut order: Vec<usize> = (0..tests.len()).collect();
    order.sort_by_key(|index| &names[*index]);
    let (set_up, set_up_members) =
        SetUp::write(api, &mut imports, style, if shares_set_up { tests } else { &[] });
    // Each member of the class, with its index if it is a test.
    let mut members: Vec<_> = set_up_members.into_iter().map(|lines| (None, lines)).collect();
    for index in order {
        let lines = method((api, style, &set_up), &mut imports, &tests[index], &names[index]);
        members.push((Some(index), lines));
    }
    let restored = restored_fields(tests);
    if !restored.is_empty() {
        members.push((None, statics::members(&restored, style.framework, &mut imports)));
    }
    members.extend(fixture_classes(api, &mut imports).into_iter().map(|lines| (None, lines)));

    let mut lines = [style.licence.clone(), imports.header()].concat();
    let subject = split_name(api.target_name()).1.replace('$', ".");
    lines.push(format!("/** Generated tests of {{@link {subject}}}. {NOTICE} */"));
    let statements =
        tests.iter().flat_map(|it| &it.cases).flat_map(|it| &it.candidate.test.statements);
    let mut mocks = statements.filter(|it| it.calls(api, Member::is_mock));
    if mocks.any(|it| it.result.as_ref().is_some_and(|ty| !ty.arguments().is_empty())) {
        lines.push("@SuppressWarnings(\"unchecked\")".to_owned());
    }
    lines.push(format!("{}class {} {{", style.visibility(), split_name(&api.suite).1));
    let mut written: Vec<_> =
        names.into_iter().map(|name| WrittenTest { name, lines: 0..0 }).collect();
    for (index, member) in members {
        lines.push(String::new());
        let first = lines.len() + 1;
        for line in member.into_iter().map(indented) {
            match style.conventions {
                Some(conventions) => lines.extend(wrapping::laid_out(&line, conventions)),
                None => lines.push(line),
            }
        }
        index.into_iter().for_each(|index| written[index].lines = first..lines.len() + 1);
    }
    lines.push("}\n".to_owned());
    Written { text: lines.join("\n"), tests: written }
}
