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
