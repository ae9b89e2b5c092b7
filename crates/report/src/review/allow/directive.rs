//! Parses a `greenrot: allow(KIND) why` comment, in any language's comment syntax.

use greenrot_core::model::names::ALLOW_MARK;
use greenrot_harness::spelling::canonical;

const FORM: &str = "write `greenrot: allow(KIND) why`";

#[derive(Debug, PartialEq)]
pub struct Directive {
    /// Kinds and reasons, not yet checked.
    pub names: Vec<String>,
    pub why: String,
}

/// The directives in one comment, or what is wrong with them.
pub fn parse(comment: &str) -> impl Iterator<Item = Result<Directive, String>> {
    comment.match_indices(ALLOW_MARK).filter_map(|(at, _)| {
        // A directive starts a comment or follows another tool's marker. In prose it is ignored.
        let before = comment[..at].trim_end_matches([' ', '\t', '\u{a0}']);
        let starts = before.is_empty() || before.ends_with(['#', '/', '*', '"', ';', '\n', '\r']);
        let rest = comment[at + ALLOW_MARK.len()..].trim_start();
        let (verb, rest) =
            rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        let is_attempt = ["allow", "ignore", "disable", "skip"].contains(&canonical(verb).as_str())
            || rest.starts_with('(');
        (starts && is_attempt).then(|| directive(verb, rest))
    })
}

fn directive(verb: &str, rest: &str) -> Result<Directive, String> {
    if !verb.eq_ignore_ascii_case("allow") {
        return Err(format!("`{verb}` is no directive; {FORM}"));
    }
    let list = rest.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let (list, rest) = list.unwrap_or_default();
    let names = list.split(|c: char| c == ',' || c.is_whitespace());
    let names = names.map(|name| canonical(name.trim_matches(['"', '\''])));
    let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    if names.is_empty() {
        return Err(format!("this comment names no kind; {FORM}"));
    }
    let own = rest.split(ALLOW_MARK).next().unwrap_or(rest);
    let is_trim = |c: char| c.is_whitespace() || "#/*\":-–—".contains(c);
    let lines = own.lines().map(|line| line.trim_matches(is_trim)).filter(|it| !it.is_empty());
    Ok(Directive { names, why: lines.collect::<Vec<_>>().join(" ") })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Directive, parse};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), ..Config::default() })]

        #[test]
        fn every_comment_syntax_gives_the_same_directive(
            names in prop::collection::vec("[a-z]{1,5}-[a-z]{1,5}", 1..4),
            why in "[a-zé]{1,6}( [a-z()]{1,6}){0,3}",
        ) {
            let words = format!("greenrot: allow({}) {why}", names.join(", "));
            let syntaxes = [("#", ""), ("# noqa  # ", ""), ("// ", ""), ("/**\r\n * ", "\r\n */"), ("\"", "\"")];
            for (open, close) in syntaxes {
                let found: Vec<_> = parse(&format!("{open}{words}{close}")).collect();
                prop_assert_eq!(found, [Ok(Directive { names: names.clone(), why: why.clone() })]);
            }
        }

        #[test]
        fn no_text_gives_a_directive_without_a_name(tail in "(allow|[(), é\n]|greenrot:|x){0,8}") {
            let comment = format!("# greenrot:{tail}");
            prop_assert!(parse(&comment).flatten().all(|it| !it.names.is_empty()));
        }
    }

    #[test]
    fn prose_is_no_directive() {
        for comment in
            ["# see `greenrot: allow(smoke)`", "# TODO greenrot: allow(smoke)", "# greenrot: fine"]
        {
            assert_eq!(parse(comment).count(), 0, "{comment}");
        }
    }
}
