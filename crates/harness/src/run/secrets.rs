//! Masks the secrets from the test command and the environment, because people share saved runs.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use greenrot_core::trace::{BlindSpot, LeftOut};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::Run;

const MASK: &str = "***";
/// A shorter value would match messages by chance, so it is masked only in the command.
const SHORTEST: usize = 6;
/// Runners truncate long values, so any substring of a key that is this long is masked too.
const PIECE: usize = 8;
const SHORTEST_KEY: usize = 16;

/// Matches the names of options and variables that hold a secret, such as `API_TOKEN`.
const NAME: &str = concat!(
    r"(?i:(?:[[:word:].-]*[_.-])?(?:token|secret|passw(?:or)?d)[_.-][[:word:].-]+",
    r"|(?:(?:[[:word:].-]*[_.-]|-?D)?(?:pass|pwd?|pat|keys?)",
    r"|[[:word:].-]*?(?:tokens?|secrets?|passw(?:or)?d|passphrase|credentials?|auth|authorization",
    r"|(?:api|access|private|secret|license|signing)keys?|cookie|dsn|webhook))",
    r"(?:[_.-](?:id|base|value|url|[0-9]+))?)",
);
const VALUE: &str = r#""([^"]*)"|'([^']*)'|([^\s"';&|]+)"#;

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| regex(&format!("^{NAME}$")));
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"([[:word:].-]+)=(?:{VALUE})")));
static OPTION: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"(?:^|\s)--?{NAME}\s+(?:{VALUE})")));
/// Matches secrets by their shape: a URL's user or password, a header's value, or a known token.
static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"://[^\s/:@]*:([^\s/]+)@|://[^\s/:@]*:([^\s@0-9][^\s@]*|[0-9]+[^\s@0-9/][^\s@]*)@|://([^\s/:@]{16,})@",
        r"|(?i:bearer|basic|authorization: *token) +([[:word:].~+/=-]{8,})",
        r#"|"(?i:[[:word:]-]*(?:token|secret|password|key))" *: *"([^"]+)""#,
        r"|(?-u:\b)((?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k_(?:live|test)_|sk-|pypi-|npm_|hf_|AKIA|AIza|eyJ)[[:word:].-]{16,})",
    ))
});

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The command with a mask in place of each secret.
pub fn masked(command: &[String]) -> Vec<String> {
    Secrets::of(command, inherited()).in_command(command)
}

fn inherited() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
}

impl Run {
    /// Masks secrets throughout the run. A failure's message may hold any value that the tests saw.
    pub fn hide_secrets(&mut self) {
        let secrets = Secrets::of(&self.command, inherited());
        self.command = secrets.in_command(&self.command);
        if secrets.values.is_empty() {
            return;
        }
        let keys: Vec<_> = secrets.keys().collect();
        let hide_keys = |text: &mut String| {
            for key in &keys {
                *text = text.replace(*key, MASK);
            }
        };
        for test in &mut self.trace.tests {
            let failures = test.failures.iter_mut().map(|failure| &mut failure.message);
            for message in failures.chain(&mut test.message) {
                *message = secrets.in_text(message);
            }
            hide_keys(&mut test.id);
        }
        self.trace.tests.sort_by(|a, b| a.key().cmp(&b.key()));
        for judgement in self.trace.mutation.iter_mut().flat_map(|it| &mut it.judgements) {
            judgement.tests.iter_mut().chain(&mut judgement.why).for_each(hide_keys);
        }
        let left_out = std::mem::take(&mut self.trace.left_out).into_iter();
        self.trace.left_out =
            left_out.map(|it| LeftOut { id: secrets.in_key_text(&it.id), ..it }).collect();
        let spots = std::mem::take(&mut self.trace.blind_spots).into_iter();
        let hide = |mut spot: BlindSpot| {
            (spot.cause, spot.subject) =
                (secrets.in_text(&spot.cause), secrets.in_key_text(&spot.subject));
            spot
        };
        self.trace.blind_spots = spots.map(hide).collect();
        for (cause, subjects) in std::mem::take(&mut self.trace.unobserved) {
            let subjects = subjects.iter().map(|subject| secrets.in_key_text(subject));
            self.trace.unobserved.entry(secrets.in_text(&cause)).or_default().extend(subjects);
        }
    }
}

struct Secrets {
    values: Vec<String>,
    pieces: FxHashSet<Vec<u8>>,
}

impl Secrets {
    fn of(command: &[String], variables: impl Iterator<Item = (String, String)>) -> Self {
        let mut values = Vec::new();
        for (position, word) in command.iter().enumerate() {
            values.extend(places_in(command, position).into_iter().map(|it| word[it].to_owned()));
        }
        for (name, value) in variables {
            if SECRET_NAME.is_match(&name) && !is_a_path(&value) {
                values.push(value.clone());
            }
            values.extend(groups(&SHAPE, &value).map(|it| value[it].to_owned()));
        }
        values.retain(|value| value.len() >= SHORTEST);
        let long =
            values.iter().filter(|value| value.len() >= SHORTEST_KEY && !value.contains("://"));
        let pieces =
            long.flat_map(|value| value.as_bytes().windows(PIECE)).map(Vec::from).collect();
        Self { values, pieces }
    }

    fn keys(&self) -> impl Iterator<Item = &String> {
        self.values.iter().filter(|value| is_like_a_key(value))
    }

    fn in_command(&self, command: &[String]) -> Vec<String> {
        let hide = |(position, word): (usize, &String)| {
            mask(
                word,
                places_in(command, position).into_iter().chain(occurrences(word, self.keys())),
            )
        };
        command.iter().enumerate().map(hide).collect()
    }

    fn in_text(&self, text: &str) -> String {
        let windows = text.as_bytes().windows(PIECE).enumerate();
        let pieces =
            windows.filter(|(_, it)| self.pieces.contains(*it)).map(|(at, _)| at..at + PIECE);
        mask(text, occurrences(text, self.values.iter()).chain(pieces))
    }

    /// Masks only key-like secrets, because a password like `postgres` may be in a name by chance.
    fn in_key_text(&self, text: &str) -> String {
        mask(text, occurrences(text, self.keys()))
    }
}

/// Where the secrets are in one word of a command, which may be a whole script.
fn places_in(command: &[String], position: usize) -> Vec<Range<usize>> {
    let word = command[position].as_str();
    let option = position.checked_sub(1).and_then(|before| command[before].strip_prefix('-'));
    if option.is_some_and(|name| SECRET_NAME.is_match(name)) && !word.starts_with('-') {
        return vec![Range { start: 0, end: word.len() }];
    }
    let mut places: Vec<_> = groups(&SHAPE, word).collect();
    places.extend(groups(&OPTION, word).filter(|it| !word[it.clone()].starts_with('-')));
    let is_a_script =
        command[..position].last().is_some_and(|it| it.starts_with('-') && it.ends_with('c'));
    let mut from = 0;
    while let Some(found) = ASSIGNMENT.captures_at(word, from) {
        let (name, value) = (found.get(1), found.iter().skip(2).flatten().next());
        let Some((name, value)) = name.zip(value) else { break };
        // A value may hold more assignments, as `-DargLine=-Dtoken=x` and a URL's query do.
        from = value.start();
        let is_whole_word = name.start() == 0 && value.start() == name.end() + 1;
        let is_quoted = value.start() > name.end() + 1;
        let end = match &word[..name.start()] {
            _ if is_a_script || is_quoted => value.end(),
            _ if is_whole_word => word.len(),
            // A URL's query or a connection string goes on after the value.
            before if before.ends_with(['?', '&', ';']) => value.end(),
            _ => word[value.end()..].find(' ').map_or(word.len(), |it| value.end() + it),
        };
        let is_a_variable = !name.as_str().contains(char::is_lowercase);
        if SECRET_NAME.is_match(name.as_str()) || (is_a_variable && is_like_a_key(value.as_str())) {
            places.push(value.start()..end);
        }
    }
    places.retain(|it| {
        let is_a_reference = is_a_script && word[it.clone()].starts_with('$');
        !is_a_reference && !["", "true", "false"].contains(&&word[it.clone()])
    });
    places
}

/// Yields, for each match, the range of the one capture group that took part in it.
fn groups<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = Range<usize>> {
    pattern
        .captures_iter(text)
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.range()))
}

fn occurrences<'a>(
    text: &str,
    values: impl Iterator<Item = &'a String>,
) -> impl Iterator<Item = Range<usize>> {
    values
        .flat_map(move |value| text.match_indices(value.as_str()).map(|(at, it)| at..at + it.len()))
}

/// Recognises a path, as in `PWD` or `SSH_KEY`. A leading slash is not enough, as Base64 has those.
fn is_a_path(value: &str) -> bool {
    let top = Path::new(value).ancestors().filter(|it| it.parent().is_some()).last();
    value.starts_with("~/") || top.is_some_and(|it| it.is_absolute() && it.exists())
}

fn is_like_a_key(value: &str) -> bool {
    value.len() >= SHORTEST_KEY
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && value.chars().all(|c| c.is_ascii_alphanumeric() || "_-+=".contains(c))
}

fn mask(text: &str, places: impl Iterator<Item = Range<usize>>) -> String {
    let mut hidden = vec![false; text.len()];
    places.for_each(|place| hidden[place].fill(true));
    let mut masked = String::new();
    for (at, character) in text.char_indices() {
        match (hidden[at], at.checked_sub(1).is_some_and(|before| hidden[before])) {
            (false, _) => masked.push(character),
            (true, false) => masked += MASK,
            (true, true) => {}
        }
    }
    masked
}

#[cfg(test)]
mod tests;
