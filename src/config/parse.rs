//! From TOML to a configuration, with errors that name the line and the way out.

use std::ops::Range;

use anyhow::{Error, Result, anyhow};
use clap::ValueEnum;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Configuration, FailOn, Levels, rule_names};
use crate::model::LineIndex;
use crate::user_text::{canonical, suggest};
use crate::verdict::Level;

const KEYS: [&str; 7] =
    ["command", "test-roots", "exclude", "assertions", "levels", "baseline", "fail-on"];

/// The matcher recurses for each brace.
const LONGEST_GLOB: usize = 4096;

type Value<'a> = Spanned<DeValue<'a>>;

pub fn whole_file(name: &'static str, text: &str) -> Result<Configuration> {
    let document = Document { name, text };
    let table = document.parse()?;
    // Settings that were moved here from pyproject.toml may have brought their heading along.
    match own_table(&table).filter(|_| table.len() == 1) {
        Some(own) => document.configuration(document.table("tool.greenrot", own)?),
        None => document.configuration(&table),
    }
}

pub fn tool_table(name: &'static str, text: &str) -> Result<Option<Configuration>> {
    let document = Document { name, text };
    let table = match document.parse() {
        Err(_) if !text.contains("tool.greenrot") => return Ok(None),
        table => table?,
    };
    let own = own_table(&table).map(|own| document.table("tool.greenrot", own)).transpose()?;
    own.map(|own| document.configuration(own)).transpose()
}

fn own_table<'a>(table: &'a DeTable<'a>) -> Option<&'a Value<'a>> {
    table.get("tool")?.get_ref().get("greenrot")
}

struct Document<'a> {
    name: &'static str,
    text: &'a str,
}

impl<'a> Document<'a> {
    fn parse(&self) -> Result<DeTable<'a>> {
        DeTable::parse(self.text).map(Spanned::into_inner).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let lines = LineIndex::new(self.text);
            let line = lines.text_of(lines.line(span.start as u32)).trim();
            let hint = if line.contains(['“', '”', '‘', '’']) {
                "; use straight quotes"
            } else if line.contains('\u{a0}') {
                "; this line has a no-break space"
            } else if line.contains('\\') {
                "; write paths with `/`, or in 'single quotes'"
            } else {
                ""
            };
            self.error(span, format!("{}{hint}\n  {line}", error.message()))
        })
    }

    fn error(&self, span: Range<usize>, message: String) -> Error {
        let line = LineIndex::new(self.text).line(span.start as u32);
        // It may quote a line, which may be any length.
        anyhow!("{}:{line}: {message:.500}", self.name)
    }

    fn configuration(&self, table: &DeTable) -> Result<Configuration> {
        let mut it = Configuration { source: Some(self.name), ..Configuration::default() };
        let mut seen = Vec::new();
        for (key, value) in table {
            let name = canonical(key.get_ref());
            let name = if name == "excludes" { "exclude".to_owned() } else { name };
            if seen.contains(&name) {
                return Err(self.error(key.span(), format!("`{name}` is set twice")));
            }
            match name.as_str() {
                "command" => it.command = self.command(value)?,
                "test-roots" => it.settings.test_roots = self.paths(&name, value)?,
                "exclude" => it.settings.excludes = self.globs(value)?,
                "assertions" => it.settings.assertions = self.function_names(value)?,
                "levels" => it.levels = self.levels(value)?,
                "baseline" => {
                    it.baseline = Some(self.string(&name, value)?.replace('\\', "/").into())
                }
                "fail-on" => it.fail_on = Some(self.fail_on(value)?),
                _ => {
                    let advice = if rule_names().contains(&name) {
                        "it belongs in the table `levels`".to_owned()
                    } else {
                        suggest(&name, &KEYS)
                    };
                    let message = format!("unknown key `{}`; {advice}", key.get_ref());
                    return Err(self.error(key.span(), message));
                }
            }
            seen.push(name);
        }
        Ok(it)
    }

    fn mismatch(&self, key: &str, wanted: &str, value: &Value) -> Error {
        let found = value.get_ref().type_str();
        self.error(value.span(), format!("`{key}` takes {wanted}, and this is of type {found}"))
    }

    fn table<'v>(&self, key: &str, value: &'v Value<'v>) -> Result<&'v DeTable<'v>> {
        value.get_ref().as_table().ok_or_else(|| self.mismatch(key, "a table", value))
    }

    fn string<'v>(&self, key: &str, value: &'v Value) -> Result<&'v str> {
        value.get_ref().as_str().ok_or_else(|| self.mismatch(key, "text in quotes", value))
    }

    /// One string stands for a list of one.
    fn strings<'v>(&self, key: &str, value: &'v Value) -> Result<Vec<&'v str>> {
        match value.get_ref() {
            DeValue::Array(items) => items.iter().map(|item| self.string(key, item)).collect(),
            DeValue::String(text) => Ok(vec![text]),
            _ => Err(self.mismatch(key, "a list of strings", value)),
        }
    }

    fn command(&self, value: &Value) -> Result<Vec<String>> {
        let fail = |message: &str| self.error(value.span(), format!("`command` {message}"));
        let words = match value.get_ref().as_str() {
            None => self.strings("command", value)?.into_iter().map(String::from).collect(),
            Some(line) => {
                let line = if cfg!(windows) { line.replace('\\', "\\\\") } else { line.into() };
                let words = shlex::split(&line).ok_or_else(|| fail("has an unclosed quote"))?;
                let is_operator =
                    |word: &String| ["&&", "||", "|", ";", ">", "<"].contains(&&**word);
                if words.iter().any(is_operator) || words.first().is_some_and(|it| it.contains('='))
                {
                    return Err(fail("is not run by a shell; write [\"sh\", \"-c\", \"...\"]"));
                }
                words
            }
        };
        if words.first().is_none_or(String::is_empty) { Err(fail("is empty")) } else { Ok(words) }
    }

    /// Relative, with `/`, and with no `.` but for the root itself.
    fn paths(&self, key: &str, value: &Value) -> Result<Vec<String>> {
        let tidy = |path: &str| {
            let parts = path.trim().split(['/', '\\']).filter(|it| !["", "."].contains(it));
            let parts: Vec<_> = parts.collect();
            let problem = if path.trim().is_empty() {
                "is empty"
            } else if parts.contains(&"..") || parts.first().is_some_and(|it| it.ends_with(':')) {
                "is not a path inside the project"
            } else {
                return Ok(if parts.is_empty() { ".".to_owned() } else { parts.join("/") });
            };
            Err(self.error(value.span(), format!("`{key}`: `{path}` {problem}")))
        };
        self.strings(key, value)?.into_iter().map(tidy).collect()
    }

    /// As in `.gitignore`, a folder takes its files along, and a bare name matches at any depth.
    fn globs(&self, value: &Value) -> Result<GlobSet> {
        let mut globs = GlobSetBuilder::new();
        let written = self.strings("exclude", value)?;
        for (written, path) in written.into_iter().zip(self.paths("exclude", value)?) {
            let fail = |why: String| self.error(value.span(), format!("`{written}`: {why}"));
            if written.starts_with('!') {
                return Err(fail("`exclude` takes no exceptions".to_owned()));
            }
            if written.len() > LONGEST_GLOB {
                let message = format!("`exclude` takes patterns of up to {LONGEST_GLOB} bytes");
                return Err(self.error(value.span(), message));
            }
            let is_bare = !written.trim_end_matches(['/', '\\']).contains(['/', '\\']);
            let path = if is_bare { format!("**/{path}") } else { path };
            for pattern in [format!("{path}/**"), path] {
                let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
                globs.add(glob.map_err(|error| fail(error.kind().to_string()))?);
            }
        }
        globs.build().map_err(|error| self.error(value.span(), format!("`exclude`: {error}")))
    }

    fn function_names(&self, value: &Value) -> Result<Vec<String>> {
        let name = |written: &str| {
            let name = written.trim().trim_end_matches("()");
            if name.is_empty() || name.contains(['*', '?', ',', ' ', '(']) {
                let message = format!("`assertions`: `{written}` is not the name of one function");
                return Err(self.error(value.span(), message));
            }
            Ok(name.to_owned())
        };
        self.strings("assertions", value)?.into_iter().map(name).collect()
    }

    fn levels(&self, value: &Value) -> Result<Levels> {
        let (mut levels, names) = (Levels::default(), rule_names());
        for (key, value) in self.table("levels", value)? {
            let name = canonical(key.get_ref());
            if !names.contains(&name) {
                let advice = if KEYS.contains(&name.as_str()) {
                    "move it above the heading of `levels`".to_owned()
                } else {
                    suggest(&name, &names)
                };
                let message = format!("`{}` is no kind or reason; {advice}", key.get_ref());
                return Err(self.error(key.span(), message));
            }
            let level = self.word(&name, value, &["error", "warning", "note", "off"])?;
            levels.set(name, Level::from_str(&level, false).ok());
        }
        Ok(levels)
    }

    fn fail_on(&self, value: &Value) -> Result<FailOn> {
        let word = self.word("fail-on", value, &["error", "warning", "note", "never"])?;
        FailOn::from_str(&word, false).map_err(|error| anyhow!(error))
    }

    fn word(&self, key: &str, value: &Value, words: &[&str]) -> Result<String> {
        let written = self.string(key, value)?;
        let word = canonical(written);
        if words.contains(&word.as_str()) {
            return Ok(word);
        }
        let message = format!("`{written}` is no level for `{key}`; {}", suggest(&word, words));
        Err(self.error(value.span(), message))
    }
}

#[cfg(test)]
#[path = "parse_tests.rs"]
mod tests;
