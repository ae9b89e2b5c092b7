use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use regex::Regex;

use super::*;

fn is_obeyed(log: &str) -> bool {
    static COMMAND: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r"(^|[\n\r\x0b\x0c\x85\u2028\u2029])\s*::|##(vso|teamcity)?\[|\r\x1b\[0K")
            .unwrap()
    });
    COMMAND.is_match(log) || COMMAND.is_match(&anstream::adapter::strip_str(log).to_string())
}

fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = "::error::|:|#|##|[|vso|teamcity|\n|\r|\r\n|\x0b|\x0c|\u{85}|\u{2028}| |\t|\u{a0}|é\
                  |\\|\x1b[31m|\x1b[0K|\x1b|\x1b(B|\x1b]8;;|\x07|\0|section_start:1:a";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(14), cases: 2000, ..Config::default() })]

    #[test]
    fn printed_text_holds_no_command(text in hostile_text()) {
        let printed = printable(&text);
        prop_assert!(!is_obeyed(&printed) && !is_obeyed(&one_line(&text)), "{printed:?}");
        prop_assert_eq!(&printable(&printed), &printed);
    }

    #[test]
    fn json_holds_no_command_and_parses_to_the_same_text(text in hostile_text()) {
        let json = log_safe_json(&serde_json::to_string_pretty(&[&text]).unwrap());
        prop_assert!(!is_obeyed(&json), "{json}");
        prop_assert_eq!(serde_json::from_str::<[String; 1]>(&json).unwrap(), [text]);
    }

    #[test]
    fn xml_holds_no_command_and_parses_to_the_same_text(text in hostile_text()) {
        let text = legible(&text);
        let xml = log_safe_xml(&format!("<a>{text}</a>"));
        prop_assert!(!is_obeyed(&xml), "{xml}");
        let document = roxmltree::Document::parse(&xml).unwrap();
        prop_assert_eq!(document.root_element().text().unwrap_or_default(), text);
    }
}

#[test]
fn ordinary_text_stays_as_it_is() {
    let text = "tests/test_a.py::test_b[1]\n## Title [link]\n\tList::of";
    assert_eq!(printable(text), text);
    assert_eq!(log_safe("\x1b[1ma\x1b[0m\n  \x1b[1m::error::x"), "\x1b[1ma\x1b[0m\n  \\::error::x");
}

#[test]
fn colour_codes_go_and_other_control_characters_are_spelled() {
    assert_eq!(legible("\x1b[1;31mred\x1b[39;49;00m\0\r\nb\r\x1b[3"), "red\\u{0}\nb\\r");
    assert_eq!(legible("\x1b[38:5:9ma\x1b(B\x1b[m \x1b]8;;file:b\x1b\\b\x1b]8;;\x07"), "a b");
    assert_eq!(legible("\x1b]8;;cut \x1bc"), "\\u{1b}]8;;cut \\u{1b}c");
}

#[test]
fn only_a_patch_with_a_command_is_wrapped() {
    assert_eq!(*log_safe_patch(b" a::b\n-\xff\n").unwrap(), *b" a::b\n-\xff\n");
    let wrapped = log_safe_patch(b" ::error::x\n").unwrap();
    let lines: Vec<_> = str::from_utf8(&wrapped).unwrap().lines().collect();
    let token = lines[0].strip_prefix("::stop-commands::").unwrap();
    assert_eq!(lines[1..], [" ::error::x", &format!("::{token}::")]);
}
