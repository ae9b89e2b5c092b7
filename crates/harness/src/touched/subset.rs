//! Lists the tests that are written in, or inherited by, some parts of the test code.

use greenrot_core::model::{File, Function, Model, Role, Span};
use greenrot_core::trace::{ChosenTest, Subset};
use greenrot_core::verdict::{Expected, expected_tests};

use super::impact::Impact;
use super::unit::Unit;
use crate::language::Symbols;

pub fn of(model: &Model, units: &[Unit], impact: &Impact) -> Subset {
    let is_touched = |file: u32, span: Span| {
        impact.whole.contains(&(file as usize))
            || impact.parts[file as usize].iter().any(|it| it.contains(span))
    };
    let mut subset = Subset::default();
    for test in expected_tests(model) {
        let is_by_class = test.class.is_some_and(|(file, class)| is_touched(file, class.span));
        if is_by_class || is_touched(test.function.file, model.function(test.function).span) {
            add(&mut subset, model, &test);
        }
    }
    for (position, (file, unit)) in (0..).zip(model.files.iter().zip(units)) {
        add_declared(&mut subset, file, &unit.symbols, |span| is_touched(position, span));
        if impact.whole.contains(&(position as usize)) {
            subset.whole.insert(file.path.clone());
            subset.files.extend((!file.lost_tests.is_empty()).then(|| file.path.clone()));
        }
    }
    subset
}

/// The test that is written at this offset of a file, in every class that runs it.
pub fn test_at(model: &Model, file: u32, symbols: &Symbols, offset: u32) -> Subset {
    let (mut subset, at) = (Subset::default(), Span { start: offset, end: offset });
    for test in expected_tests(model) {
        if test.function.file == file && model.function(test.function).span.contains(at) {
            add(&mut subset, model, &test);
        }
    }
    add_declared(&mut subset, &model.files[file as usize], symbols, |span| span.contains(at));
    subset
}

fn add(subset: &mut Subset, model: &Model, test: &Expected) {
    subset.files.insert(model.files[test.home() as usize].path.clone());
    subset.tests.insert(ChosenTest {
        path: model.files[test.function.file as usize].path.clone(),
        function: model.function(test.function).name.clone(),
        class: test.class_name().to_owned(),
        label: test.label(model),
    });
}

/// Adds the tests that the file declares only as it runs.
fn add_declared(
    subset: &mut Subset,
    file: &File,
    symbols: &Symbols,
    is_touched: impl Fn(Span) -> bool,
) {
    let declaring = || symbols.definitions.iter().filter(|it| it.declares_tests).map(|it| it.span);
    subset.files.extend(declaring().any(&is_touched).then(|| file.path.clone()));
    let may_be_one = |it: &&Function| !it.test && it.parent.is_none() && it.role == Role::Ordinary;
    for function in file.functions.iter().filter(may_be_one).filter(|it| is_touched(it.span)) {
        if declaring().any(|it| it.contains(function.span)) {
            let (path, function) = (file.path.clone(), function.name.clone());
            subset.tests.insert(ChosenTest { path, function, ..ChosenTest::default() });
        }
    }
}
