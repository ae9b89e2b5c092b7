//! Chooses names for the variables and tests that repairs introduce.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use greenrot_core::model::names;
use heck::ToSnakeCase;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::Text;

/// Loop variables that say nothing of what they hold.
const VAGUE: [&str; 8] = ["each", "elem", "elt", "obj", "val", "next", "current", "actual"];

/// Picks names that clash neither with the code in scope nor with another repair's names.
pub struct Names<'a> {
    text: Text<'a>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    words: FxHashMap<Range<usize>, FxHashSet<String>>,
    /// Maps each name to the ranges (start to end) in which a repair uses it.
    taken: FxHashMap<String, BTreeMap<usize, usize>>,
    numbers: FxHashMap<(String, usize), usize>,
}

impl<'a> Names<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Self { text, state: RefCell::default() }
    }

    /// Returns the first of `wishes` that is unused in `scope`, and by other repairs within `live`.
    /// If all are taken, the last one gets a number, as in `items2`.
    pub fn pick(&self, wishes: &[&str], scope: Range<usize>, live: Range<usize>) -> String {
        let State { words, taken, numbers } = &mut *self.state.borrow_mut();
        let words =
            words.entry(scope.clone()).or_insert_with(|| variables(self.text, scope.clone()));
        let is_free = |name: &str| {
            let nearest = taken.get(name).and_then(|it| it.range(..live.end).next_back());
            !words.contains(name)
                && nearest.is_none_or(|(start, end)| *end <= live.start || (*start..*end) == live)
        };
        let mut wishes = wishes.iter().copied().filter(|it| !it.is_empty());
        let last = wishes.clone().next_back().unwrap_or("value");
        let name = wishes.find(|it| is_free(it)).map(String::from).unwrap_or_else(|| {
            let number = numbers.entry((last.to_owned(), scope.start)).or_insert(2);
            while !is_free(&format!("{last}{number}")) {
                *number += 1;
            }
            format!("{last}{number}")
        });
        taken.entry(name.clone()).or_default().insert(live.start, live.end);
        name
    }

    /// Like `pick`, for a name that is live from `at` to the end of its scope.
    pub fn pick_for_scope(&self, wishes: &[&str], scope: Range<usize>, at: usize) -> String {
        self.pick(wishes, scope.clone(), at.min(scope.end - 1)..scope.end)
    }
}

/// The words in a range, except for members (`lines` in `cart.lines`) and plain message strings.
fn variables(Text(text): Text, range: Range<usize>) -> FxHashSet<String> {
    static MESSAGE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""\w[\w ]*[.!]?""#).expect("the pattern is valid"));
    let code = &*MESSAGE.replace_all(&text[range], " ");
    let is_member = |at: usize| code[..at].ends_with('.') && !code[..at].ends_with("..");
    names::words(code).filter(|(at, _)| !is_member(*at)).map(|(_, word)| word.to_owned()).collect()
}

/// The words of a name in `snake_case` or `camelCase`, in lower case.
pub fn words_of(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(String::from).collect()
}

/// The name of a loop's variable, if it says what the items are.
pub fn noun(variable: &str) -> Option<&str> {
    let is_a_word = variable.len() > 2 && variable.starts_with(|c: char| c.is_ascii_lowercase());
    (is_a_word && !VAGUE.contains(&variable)).then_some(variable)
}

pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "as", "x", "ch", "sh"].iter().any(|it| noun.ends_with(it)) => {
            format!("{noun}es")
        }
        None if noun.ends_with('s') => String::new(),
        None => format!("{noun}s"),
    }
}

/// Names a function's result, as `lines` for `get_lines`. Returns "" if that is not a plural.
pub fn result_of(function: &str) -> String {
    let last = words_of(function).pop().unwrap_or_default();
    let is_plural = last.len() > 3 && last.ends_with('s') && !last.ends_with("ss");
    if is_plural { last } else { String::new() }
}

pub fn capitalized(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::{Names, Text};

    #[test]
    fn a_word_of_a_message_takes_no_name() {
        let code = r#"fail("Unexpected failure"); log(error, f"{lines}")"#;
        let names = Names::new(Text(code));
        let pick = |wish| names.pick(&[wish, "other"], 0..code.len(), 0..1);
        assert_eq!(["failure", "error", "lines"].map(pick), ["failure", "other", "other"]);
    }
}
