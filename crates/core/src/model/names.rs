//! Splits names and source text into words, in any language.

/// `test_total` for `tests/test_cart.py::Cart::test_total[1]` and for `Cart#test_total(int)`.
pub fn last_name(name: &str) -> &str {
    let bare = name.split(['(', '[']).next().unwrap_or(name);
    words(bare).last().map_or(bare, |(_, word)| word)
}

/// Each run of letters, digits and underscores, with its offset.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// The start of a comment that is addressed to greenrot, such as `greenrot: allow(smoke) why`.
pub const ALLOW_MARK: &str = "greenrot:";

/// Whether a name starts with a slip for `test`, as `tets_total` and `TestTotal` do.
pub fn is_misspelt_test(name: &str) -> bool {
    ["tets", "tset", "tes", "tst", "est", "etst", "teest", "ttest", "test"]
        .contains(&&*first_word(name).to_lowercase())
}

/// `tets` for `tets_total` and for `tetsTotal`.
pub fn first_word(name: &str) -> &str {
    let ends = |&(at, letter): &(usize, char)| at > 0 && !letter.is_lowercase();
    &name[..name.char_indices().find(ends).map_or(name.len(), |(at, _)| at)]
}

/// Whether a name says that its function was switched off on purpose, or is no ordinary test.
pub fn is_set_aside(name: &str) -> bool {
    #[rustfmt::skip]
    let marks = [
        "xtest", "xx", "notest", "no_test", "dont", "do_not", "donot", "skip", "disable", "ignore", "todo", "fixme",
        "broken", "failing", "pending", "bench", "perf", "manual", "demo", "debug", "slow", "setup", "teardown",
    ];
    let lower = name.to_lowercase();
    name.starts_with('_')
        || ["x", "no", "off"].contains(&first_word(&lower))
        || marks.iter().any(|it| lower.contains(it))
}
