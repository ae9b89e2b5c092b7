//! Identifies a finding across edits of its file. The identity is its function, its kind and the
//! code of its cause, without anything that a formatter might change.

use greenrot_core::model::{File, Model, OutermostFunctions, Span, StepKind};
use greenrot_core::trace::WHOLE_PROJECT;
use greenrot_core::verdict::{Blocker, Reason};
use rustc_hash::FxHashMap;

use super::subject::Subject;

/// Enough to tell causes apart, and short enough for a line of a baseline.
const MOST_CHARACTERS: usize = 120;

#[derive(Debug, Clone)]
pub struct Identity {
    pub key: Key,
    /// The cause as a person would read it: on one line, without comments.
    pub code: String,
    /// How many findings with this key come before it.
    ordinal: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub path: String,
    /// The outermost function around the cause. Empty for a class or a whole file.
    pub function: String,
    pub kind: String,
    pub essence: String,
}

impl Identity {
    /// A hash that is unique in a report. Code hosts track findings by it, so it must never change.
    pub fn fingerprint(&self) -> String {
        let Key { path, function, kind, essence } = &self.key;
        let recipe = format!("{path}\0{function}\0{kind}\0{essence}\0{}", self.ordinal);
        format!("{:032x}", xxhash_rust::xxh3::xxh3_128(recipe.as_bytes()))
    }
}

/// The subjects must be in source order, which decides their ordinals.
pub fn identify(model: &Model, subjects: &[Subject]) -> Vec<Identity> {
    let mut seen: FxHashMap<Key, u32> = FxHashMap::default();
    let mut outermost: FxHashMap<u32, OutermostFunctions> = FxHashMap::default();
    let identities = subjects.iter().map(|subject| {
        let (file, span) = (&model.files[subject.at().file as usize], subject.at().span);
        let (function, code) = match file_wide_code(subject, file) {
            Some(code) => (None, code.to_owned()),
            None => {
                let functions = outermost
                    .entry(subject.at().file)
                    .or_insert_with(|| OutermostFunctions::of(file));
                let cause = whole_statement(model, subject).unwrap_or(span);
                (functions.around(span), on_one_line(file, cause))
            }
        };
        let key = Key {
            path: file.path.clone(),
            function: function.map(|function| function.name.clone()).unwrap_or_default(),
            kind: subject.kind(),
            essence: essence(&code),
        };
        let count = seen.entry(key.clone()).or_default();
        *count += 1;
        Identity { key, code, ordinal: *count - 1 }
    });
    identities.collect()
}

/// Widens a cause to its whole statement, because which call raises may differ from run to run.
fn whole_statement(model: &Model, subject: &Subject) -> Option<Span> {
    let Subject::Builtin(finding) = subject else { return None };
    let site = finding.sites.first().filter(|_| finding.blocker == Some(Blocker::Raise))?;
    let mut whole = finding.at.span;
    for function in model.enclosing(site.function).map(|id| model.function(id)) {
        function.body.visit(&mut |step| {
            let is_wider = step.span.contains(whole) && step.blocks().is_empty();
            whole = if is_wider && step.kind == StepKind::Plain { step.span } else { whole };
        });
        if function.span.contains(whole) {
            break;
        }
    }
    Some(whole)
}

/// The text that replaces the cause's code in the identity of a finding about a whole file.
fn file_wide_code<'a>(subject: &'a Subject, file: &File) -> Option<&'a str> {
    let Subject::Builtin(finding) = subject else { return None };
    match finding.reason {
        // This finding points at whichever assertion came first, so its code is not stable.
        Reason::Disabled => Some("assert"),
        Reason::UnwatchedFile if file.path == WHOLE_PROJECT => finding.detail.as_deref(),
        Reason::UnwatchedFile => Some(""),
        _ => None,
    }
}

/// Removes what formatters change: spaces, quotes, brackets, separators and letter case.
pub fn essence(code: &str) -> String {
    code.chars().filter(|c| is_essential(*c)).flat_map(char::to_lowercase).collect()
}

fn is_essential(c: char) -> bool {
    !c.is_whitespace() && !"'\"\\()[]{},;:".contains(c)
}

fn on_one_line(file: &File, span: Span) -> String {
    let first = file.comments.partition_point(|comment| comment.start < span.start);
    let comments = file.comments[first..].iter().take_while(|comment| span.contains(**comment));
    let (mut words, mut from) = (Vec::new(), span.start as usize);
    for gap in comments.copied().chain([Span { start: span.end, end: span.end }]) {
        words.extend(file.text.get(from..gap.start as usize).unwrap_or("").split_whitespace());
        from = gap.end as usize;
    }
    let mut left = MOST_CHARACTERS;
    let fits = |c: &char| !is_essential(*c) || left.checked_sub(1).map(|it| left = it).is_some();
    words.join(" ").chars().take_while(fits).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{essence, on_one_line};
    use greenrot_core::model::{File, Span};

    fn essence_of(text: String, comments: Vec<Span>) -> String {
        let span = Span::new(0, text.len());
        essence(&on_one_line(&File { text, comments, ..File::default() }, span))
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), ..Config::default() })]

        #[test]
        fn rewrapping_a_call_keeps_its_essence(arguments in prop::collection::vec("[a-zé0-9]{1,12}", 1..30)) {
            let flat = format!("check('{}')", arguments.join("','"));
            let (mut wrapped, mut comments) = ("check(\r\n".to_owned(), Vec::new());
            for argument in &arguments {
                wrapped += &format!("    \"{argument}\",  # why");
                comments.push(Span::new(wrapped.len() - "# why".len(), wrapped.len()));
                wrapped += "\r\n";
            }
            let other = essence_of(flat.replacen("check", "verify", 1), Vec::new());
            let wrapped = essence_of(wrapped + ")", comments);
            prop_assert_eq!(&essence_of(flat, Vec::new()), &wrapped);
            prop_assert_ne!(other, wrapped);
        }
    }
}
