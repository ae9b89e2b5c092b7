//! Recognises a report that greenrot wrote, in any format.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::format::Format;

/// How each format starts, in this release and in earlier ones.
const STARTS: [&str; 8] = [
    r"(?:(?:error|warning|note)\[[a-z-]+\]: (?s:.*)^)?greenrot: [^\n]*; (?:[\d,]+ (?:test|function|file)s?\b|.*the changes since)",
    r#"\{\s*"schema": ?1,\s*"command""#,
    r"<!(?i:doctype) html>(?s:.{0,600})<title>greenrot",
    r"## greenrot(?: in `.*)?\n\n[^\n]*; (?:[\d,]+ (?:test|function|file)s?\b|.*the changes since)",
    r#"\{\s*"\$schema": ?"[^"]*sarif(?s:.*)"name": ?"greenrot""#,
    r"::(?:error|warning|notice) [^\n]*title=greenrot",
    r#"\[\s*\{\s*"check_name": ?"greenrot/"#,
    r#"<\?xml[^>]*>\s*<testsuites name="greenrot""#,
];

/// An empty GitLab report is just `[]`, so that counts only if the `next` report is GitLab's too.
pub fn is_a_report(bytes: &[u8], next: Format) -> bool {
    static REPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?m-u)\A\s*(?:{})", STARTS.join("|")))
            .expect("the patterns are valid")
    });
    REPORT.is_match(bytes) || (next == Format::Gitlab && bytes == b"[]\n")
}
