//! The set-up and tear-down that put static fields back after each test.

use std::collections::BTreeSet;

use super::TestMethod;
use super::imports::Imports;
use super::literals::text_literal;
use crate::fixtures::with_names;
use crate::settings::Framework;

const MEMBERS: &str = include_str!("statics.txt");

/// The classes and names of the fields that the tests change.
pub fn restored_fields(tests: &[TestMethod]) -> BTreeSet<&(String, String)> {
    tests
        .iter()
        .flat_map(|test| &test.cases)
        .filter_map(|test| test.static_fields.as_ref())
        .flatten()
        .collect()
}

pub fn members(
    fields: &BTreeSet<&(String, String)>,
    framework: Framework,
    imports: &mut Imports,
) -> Vec<String> {
    let (before, after) = match framework {
        Framework::Junit4 => ("org.junit.Before", "org.junit.After"),
        Framework::Junit5 => {
            ("org.junit.jupiter.api.BeforeEach", "org.junit.jupiter.api.AfterEach")
        }
    };
    let source = MEMBERS.replace("BEFORE", before).replace("AFTER", after);
    let saves = fields.iter().map(|(class, name)| {
        format!("    saveField({}, {});", text_literal(class), text_literal(name))
    });
    let source = with_names(&source, |class| imports.class(class));
    source
        .replace("SAVES", &saves.collect::<Vec<_>>().join("\n"))
        .lines()
        .map(str::to_owned)
        .collect()
}
