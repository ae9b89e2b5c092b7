//! Reads a configuration from TOML. An error names the line, and says what to write instead.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use globset::{GlobBuilder, GlobSet};
use greenrot_core::model::LineIndex;
use greenrot_core::verdict::Level;
use itertools::Itertools;
use serde::de::{Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::levels::{FailOn, Levels, rule_names};
use crate::spelling::{canonical, suggest};

const KEYS: [&str; 7] =
    ["command", "test-roots", "exclude", "assertions", "levels", "baseline", "fail-on"];
/// Globs are limited, because the matcher recurses for each brace and could overflow the stack.
const LONGEST_GLOB: usize = 4096;

/// The settings as they are written. `docs/configuration.md` describes them.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Configuration {
    /// The name of the configuration file, if the project has one.
    #[serde(skip)]
    pub source: Option<&'static str>,
    #[serde(skip)]
    pub warning: Option<String>,
    /// Empty if the project leaves the command to be detected.
    #[serde(deserialize_with = "command")]
    pub command: Vec<String>,
    #[serde(deserialize_with = "test_roots")]
    pub test_roots: Vec<String>,
    #[serde(deserialize_with = "globs")]
    pub exclude: GlobSet,
    #[serde(deserialize_with = "function_names")]
    pub assertions: Vec<String>,
    #[serde(deserialize_with = "levels")]
    pub levels: Levels,
    pub baseline: Option<PathBuf>,
    #[serde(deserialize_with = "fail_on")]
    pub fail_on: Option<FailOn>,
}

/// Reads `[tool.greenrot]`. With `own_file` (greenrot.toml), the keys may also be at the top level.
pub fn parse(name: &'static str, text: &str, own_file: bool) -> Result<Option<Configuration>> {
    let lines = LineIndex::new(text);
    let line_of = |span: Option<Range<usize>>| lines.line(span.unwrap_or_default().start as u32);
    // The message is truncated, because it may quote a line of any length.
    let error = |span, message: &str| anyhow!("{name}:{}: {message:.500}", line_of(span));
    let document = match DeTable::parse(text) {
        Ok(document) => Spanned::new(0..0, DeValue::Table(document.into_inner())),
        Err(_) if !own_file && !text.contains("tool.greenrot") => return Ok(None),
        Err(it) => {
            let line = lines.text_of(line_of(it.span())).trim();
            return Err(error(it.span(), &format!("{}{}\n  {line}", it.message(), hint(line))));
        }
    };
    let is_alone = document.get_ref().as_table().is_some_and(|it| it.len() == 1);
    let section = document.get_ref().get("tool").and_then(|it| it.get_ref().get("greenrot"));
    let mut settings = match section {
        Some(section) if is_alone || !own_file => section.clone(),
        _ if own_file => document,
        _ => return Ok(None),
    };
    let span = settings.span();
    let DeValue::Table(table) = settings.get_mut() else {
        return Err(error(Some(span), "`tool.greenrot` must be a table of settings"));
    };
    for (mut key, value) in std::mem::take(table) {
        let known = known_key(key.get_ref()).map_err(|it| error(Some(key.span()), &it))?;
        *key.get_mut() = known.into();
        if table.insert(key.clone(), value).is_some() {
            return Err(error(Some(key.span()), &format!("`{known}` is set twice")));
        }
    }
    let read = Configuration::deserialize(settings.into_deserializer());
    let configuration = read.map_err(|it| error(it.span(), it.message()))?;
    Ok(Some(Configuration { source: Some(name), ..configuration }))
}

/// The likely cause of a syntax error in this line.
fn hint(line: &str) -> &'static str {
    let hints: [(&[char], _); 3] = [
        (&['“', '”', '‘', '’'], "; use straight quotes"),
        (&['\u{a0}'], "; this line has a no-break space"),
        (&['\\'], "; write paths with `/`, or in 'single quotes'"),
    ];
    hints.into_iter().find(|(signs, _)| line.contains(*signs)).map_or("", |(_, hint)| hint)
}

fn known_key(written: &str) -> Result<&'static str, String> {
    let name = canonical(written).replace("excludes", "exclude");
    KEYS.into_iter().find(|key| *key == name).ok_or_else(|| match rule_names().contains(&name) {
        true => format!("unknown key `{written}`; it belongs in the table `levels`"),
        false => format!("unknown key `{written}`; {}", suggest(&name, &KEYS)),
    })
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "this takes text in quotes, or a list of such texts")]
enum Strings {
    One(String),
    Many(Vec<String>),
}

/// Converts each string of a list. One string stands for a list of one.
fn each<'de, D: Deserializer<'de>, T>(
    from: D,
    convert: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, D::Error> {
    let all = match Strings::deserialize(from)? {
        Strings::One(one) => vec![one],
        Strings::Many(all) => all,
    };
    all.iter().map(|it| convert(it).map_err(D::Error::custom)).collect()
}

fn command<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let fail = |why: &str| D::Error::custom(format!("`command` {why}"));
    let words = match Strings::deserialize(from)? {
        Strings::Many(words) => words,
        Strings::One(line) => {
            let line = if cfg!(windows) { line.replace('\\', "\\\\") } else { line };
            let words = shlex::split(&line).ok_or_else(|| fail("has an unclosed quote"))?;
            let is_operator = |word: &String| ["&&", "||", "|", ";", ">", "<"].contains(&&**word);
            if words.iter().any(is_operator) || words.first().is_some_and(|it| it.contains('=')) {
                return Err(fail("is not run by a shell; write [\"sh\", \"-c\", \"...\"]"));
            }
            words
        }
    };
    if words.first().is_none_or(String::is_empty) { Err(fail("is empty")) } else { Ok(words) }
}

/// Makes a path relative, with `/`, and with no `.` except for the root itself.
fn tidy(key: &str, path: &str) -> Result<String, String> {
    let parts = path.trim().split(['/', '\\']).filter(|it| !["", "."].contains(it)).collect_vec();
    if path.trim().is_empty() {
        Err(format!("`{key}`: `{path}` is empty"))
    } else if parts.contains(&"..") || parts.first().is_some_and(|it| it.ends_with(':')) {
        Err(format!("`{key}`: `{path}` is not a path inside the project"))
    } else {
        Ok(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
    }
}

fn test_roots<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    each(from, |path| tidy("test-roots", path))
}

/// As in `.gitignore`, a folder matches everything in it, and a bare name matches at any depth.
fn globs<'de, D: Deserializer<'de>>(from: D) -> Result<GlobSet, D::Error> {
    let pairs = each(from, |written| {
        if written.starts_with('!') {
            return Err(format!("`{written}`: `exclude` takes no exceptions"));
        } else if written.len() > LONGEST_GLOB {
            return Err(format!("`exclude` takes patterns of up to {LONGEST_GLOB} bytes"));
        }
        let is_bare = !written.trim_end_matches(['/', '\\']).contains(['/', '\\']);
        let path = format!("{}{}", if is_bare { "**/" } else { "" }, tidy("exclude", written)?);
        let glob = |pattern: &str| {
            let glob = GlobBuilder::new(pattern).literal_separator(true).build();
            glob.map_err(|error| format!("`{written}`: {}", error.kind()))
        };
        Ok([glob(&format!("{path}/**"))?, glob(&path)?])
    })?;
    GlobSet::new(pairs.into_iter().flatten())
        .map_err(|it| D::Error::custom(format!("`exclude`: {it}")))
}

fn function_names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    each(from, |written| {
        let name = written.trim().trim_end_matches("()");
        match name.is_empty() || name.contains(['*', '?', ',', ' ', '(']) {
            true => Err(format!("`assertions`: `{written}` is not the name of one function")),
            false => Ok(name.to_owned()),
        }
    })
}

/// A kind or a reason.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Rule(String);

impl TryFrom<String> for Rule {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let (name, names) = (canonical(&written), rule_names());
        let advice = match KEYS.contains(&name.as_str()) {
            _ if names.contains(&name) => return Ok(Self(name)),
            true => "move it above the heading of `levels`".to_owned(),
            false => suggest(&name, &names),
        };
        Err(format!("`{written}` is no kind or reason; {advice}"))
    }
}

#[derive(Deserialize)]
struct LevelOrOff(#[serde(deserialize_with = "level")] Option<Level>);

fn levels<'de, D: Deserializer<'de>>(from: D) -> Result<Levels, D::Error> {
    let levels = BTreeMap::<Rule, LevelOrOff>::deserialize(from)?.into_iter();
    Ok(Levels(levels.map(|(rule, level)| (rule.0, level.0)).collect()))
}

fn level<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Level>, D::Error> {
    Ok(Level::from_str(&level_or("off", from)?, false).ok())
}

fn fail_on<'de, D: Deserializer<'de>>(from: D) -> Result<Option<FailOn>, D::Error> {
    Ok(FailOn::from_str(&level_or("never", from)?, false).ok())
}

fn level_or<'de, D: Deserializer<'de>>(other: &str, from: D) -> Result<String, D::Error> {
    let (written, words) = (String::deserialize(from)?, ["error", "warning", "note", other]);
    let unknown =
        || D::Error::custom(format!("`{written}` is no level; {}", suggest(&written, &words)));
    Some(canonical(&written)).filter(|word| words.contains(&word.as_str())).ok_or_else(unknown)
}

#[cfg(test)]
mod tests;
