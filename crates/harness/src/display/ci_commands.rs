//! Keeps a project's text from being obeyed by the CI runner that reads greenrot's output.
//!
//! GitHub obeys `::command::` after a line's leading blanks, and `##[command]` anywhere in a line.
//! Azure Pipelines obeys `##vso[`, and TeamCity `##teamcity[`. GitLab's section markers end in
//! control characters, which greenrot prints unescaped only in a patch.

use std::borrow::Cow;

use anyhow::{Result, bail};

use super::control_codes::{is_line_break, without_colour};

/// The CI runners whose commands cannot be paused for a part of the log. Each has its name, an
/// environment variable that it sets, and the text that marks its commands.
const UNSTOPPABLE: [(&str, &str, &str); 3] = [
    ("Azure Pipelines", "TF_BUILD", "##vso["),
    ("TeamCity", "TEAMCITY_VERSION", "##teamcity["),
    ("GitLab", "GITLAB_CI", "\r\x1b[0k"),
];

/// Disarms each CI command with a backslash. The text may hold greenrot's own colour codes.
pub fn log_safe(text: &str) -> Cow<'_, str> {
    if !text.split(is_line_break).any(has_command) {
        return text.into();
    }
    // A colour code can stand in the middle of a command, and be stripped later.
    let escape_line = |line: &str| match has_command(line) {
        true => escape(&without_colour(line), "\\:", "\\["),
        false => line.to_owned(),
    };
    text.split_inclusive(is_line_break).map(escape_line).collect::<String>().into()
}

/// Escapes the CI commands in a JSON document, without changing what it parses to.
pub fn log_safe_json(json: &str) -> String {
    let breaks = [('\u{85}', "\\u0085"), ('\u{2028}', "\\u2028"), ('\u{2029}', "\\u2029")];
    let json = breaks.iter().fold(json.to_owned(), |json, (c, name)| json.replace(*c, name));
    escape(&json, "\\u003a", "\\u005b")
}

/// Escapes the CI commands in an XML document, which must have no CDATA section.
pub fn log_safe_xml(xml: &str) -> String {
    escape(xml, "&#58;", "&#91;")
}

/// Makes a patch safe for standard output. A patch cannot be escaped, so one that holds a CI
/// command is wrapped in GitHub's `stop-commands` lines, which `git apply` and `patch` skip. If
/// another runner would obey the command, this fails instead.
pub fn log_safe_patch(patch: &[u8]) -> Result<Cow<'_, [u8]>> {
    let text = String::from_utf8_lossy(patch).to_ascii_lowercase();
    for (runner, variable, command) in UNSTOPPABLE {
        if text.contains(command) && std::env::var_os(variable).is_some() && !stdout_is_a_file()? {
            bail!("{runner} would obey text in this patch as a command; redirect it to a file");
        }
    }
    if !text.split(is_line_break).any(has_command) {
        return Ok(patch.into());
    }
    let token = format!("{:032x}", fastrand::u128(..));
    let (stop, resume) = (format!("::stop-commands::{token}\n"), format!("::{token}::\n"));
    Ok([stop.as_bytes(), patch, resume.as_bytes()].concat().into())
}

fn stdout_is_a_file() -> std::io::Result<bool> {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let copy =
        std::os::windows::io::AsHandle::as_handle(&std::io::stdout()).try_clone_to_owned()?;
    Ok(std::fs::File::from(copy).metadata()?.is_file())
}

fn has_command(line: &str) -> bool {
    let holds = |line: &str| leading_colon(line).is_some() || brackets(line).next().is_some();
    holds(line) || (line.contains('\x1b') && holds(&without_colour(line)))
}

/// Replaces the first colon or the opening bracket of each command with `colon` or `bracket`.
fn escape(text: &str, colon: &str, bracket: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive(is_line_break) {
        let colons = leading_colon(line).map(|at| (at, colon));
        let mut from = 0;
        for (at, spelling) in colons.into_iter().chain(brackets(line).map(|at| (at, bracket))) {
            out.extend([&line[from..at], spelling]);
            from = at + 1;
        }
        out += &line[from..];
    }
    out
}

fn leading_colon(line: &str) -> Option<usize> {
    let rest = line.trim_start();
    rest.starts_with("::").then_some(line.len() - rest.len())
}

/// The offsets of the `[` in each `##[` and `##word[`.
fn brackets(line: &str) -> impl Iterator<Item = usize> {
    let opens = |at: &usize| {
        line[..*at].trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with("##")
    };
    memchr::memchr_iter(b'[', line.as_bytes()).filter(opens)
}
