//! Finds the lines of the working tree that differ from an earlier revision, for `--since`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use greenrot_core::model::LineIndex;
use greenrot_core::model::names::words;
use itertools::Itertools;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::project::Project;
use crate::text::Encoding;

/// The changed, new and deleted files, by their paths from the project's root.
pub type Changes = BTreeMap<String, ChangedFile>;

pub struct ChangedFile {
    pub changes: Vec<Change>,
    /// The names that the file now has less often than before.
    pub lost_words: BTreeSet<String>,
}

/// Blank lines are never a change. Lines count from 1, in the file as it is now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// A line that is new or edited.
    Line(u32),
    /// Lines that are gone. The first of them was indented by `indent` characters.
    Deletion { after: u32, indent: usize },
}

impl Change {
    /// Whether the change is in the definition that has these lines, and this indentation.
    pub fn is_in(self, lines: &RangeInclusive<u32>, own_indent: usize) -> bool {
        match self {
            Self::Line(line) => lines.contains(&line),
            Self::Deletion { after, indent } if after == *lines.end() => indent > own_indent,
            Self::Deletion { after, .. } => lines.contains(&after),
        }
    }
}

/// The files of the working tree, untracked ones too, that differ from a merge base.
pub struct Comparison<'a> {
    project: &'a Project,
    base: String,
    /// Each path, and whether git tracks it. One outside the project starts with `../`.
    pub paths: BTreeMap<String, bool>,
}

impl<'a> Comparison<'a> {
    pub fn with_merge_base(project: &'a Project, revision: &str) -> Result<Self> {
        let root = &project.root;
        let base = merge_base(root, revision)?;
        let listed = |arguments: &[&str]| {
            git(root, arguments).map(|it| String::from_utf8_lossy(&it).into_owned())
        };
        let prefix = listed(&["rev-parse", "--show-prefix"])?;
        let tracked = listed(&[
            "-c",
            "diff.relative=false",
            "diff",
            "--name-only",
            "--no-renames",
            "-z",
            &base,
            "--",
        ])?;
        let untracked =
            listed(&["ls-files", "--others", "--exclude-standard", "--full-name", "-z", ":/"])?;
        let paths =
            [(untracked, false), (tracked, true)].into_iter().flat_map(|(list, is_tracked)| {
                let paths = list
                    .split_terminator('\0')
                    .map(|path| seen_from(prefix.trim_end_matches('\n'), path));
                paths.map(|path| (path, is_tracked)).collect_vec()
            });
        Ok(Self { project, paths: paths.collect(), base })
    }

    /// The old and the new text, unless they differ only in blank lines and line endings. A file
    /// that is missing or too large has an empty text.
    pub fn texts(&self, path: &str) -> Option<(String, String)> {
        let old =
            git(&self.project.root, &["cat-file", "blob", &format!("{}:./{path}", self.base)]);
        let new = self.project.read(path);
        let is_unread = new.is_err() && self.project.root.join(path).exists();
        let [old, new] = [old.unwrap_or_default(), new.unwrap_or_default()]
            .map(|it| Encoding::of(&it).decode(&it).0);
        (is_unread || filled_lines(&old).1 != filled_lines(&new).1).then_some((old, new))
    }
}

/// A path from the repository's root, as seen from its folder `prefix`, which is empty or ends in `/`.
fn seen_from(prefix: &str, path: &str) -> String {
    let folders = prefix.match_indices('/').map(|(at, _)| at + 1);
    let shared = folders.rev().find(|end| path.starts_with(&prefix[..*end])).unwrap_or(0);
    "../".repeat(prefix[shared..].matches('/').count()) + &path[shared..]
}

/// The changed lines of the project's files for which `matters` holds.
pub fn since(project: &Project, revision: &str, matters: impl Fn(&str) -> bool) -> Result<Changes> {
    let (comparison, mut changes) =
        (Comparison::with_merge_base(project, revision)?, Changes::new());
    for path in comparison.paths.keys().filter(|path| !path.starts_with("../") && matters(path)) {
        if let Some((old, new)) = comparison.texts(path) {
            let file =
                ChangedFile { changes: between(&old, &new), lost_words: lost_words(&old, &new) };
            changes.insert(path.clone(), file);
        }
    }
    changes.retain(|_, file| !file.changes.is_empty());
    Ok(changes)
}

/// The absolute paths of the files that git tracks. Outside a repository there are none.
pub fn tracked_files(root: &Path) -> BTreeSet<PathBuf> {
    let listed = git(root, &["ls-files", "-z"]).unwrap_or_default();
    String::from_utf8_lossy(&listed).split_terminator('\0').map(|it| root.join(it)).collect()
}

pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn merge_base(root: &Path, revision: &str) -> Result<String> {
    let shallow = git(root, &["rev-parse", "--is-shallow-repository"])
        .context("`--since` needs the project to be in a git repository")?;
    if let Ok(base) = git(root, &["merge-base", "--end-of-options", revision, "HEAD"]) {
        return Ok(String::from_utf8_lossy(&base).trim().to_owned());
    }
    ensure!(
        !shallow.starts_with(b"true"),
        "this clone is shallow, and lacks `{revision}` or the history that it shares with HEAD; \
         fetch that, as `git fetch --unshallow` or a checkout with `fetch-depth: 0` does"
    );
    bail!("git knows no revision `{revision}` that shares history with HEAD")
}

fn git(root: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output =
        Command::new("git").args(arguments).current_dir(root).stdin(Stdio::null()).output();
    let output = output.context("cannot start git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

fn lost_words(old: &str, new: &str) -> BTreeSet<String> {
    let (old, new) = (words(old).counts_by(|it| it.1), words(new).counts_by(|it| it.1));
    let lost = old.into_iter().filter(|(word, count)| new.get(word) < Some(count));
    lost.map(|(word, _)| word.to_owned()).collect()
}

fn between(old: &str, new: &str) -> Vec<Change> {
    let ((_, old), (numbers, new)) = (filled_lines(old), filled_lines(new));
    let mut changes = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, &old, &new) {
        let (tag, gone, added) = operation.as_tag_tuple();
        if tag != DiffTag::Equal {
            changes.extend(numbers[added.clone()].iter().copied().map(Change::Line));
        }
        if tag == DiffTag::Delete
            || (tag == DiffTag::Replace && indent_of(old[gone.start]) > indent_of(new[added.start]))
        {
            let after = numbers[..added.start].last().copied().unwrap_or(0);
            changes.push(Change::Deletion { after, indent: indent_of(old[gone.start]) });
        }
    }
    changes
}

/// The numbers and the texts of the lines that are not blank.
fn filled_lines(text: &str) -> (Vec<u32>, Vec<&str>) {
    let index = LineIndex::new(text);
    let lines = (1..=index.line(text.len() as u32)).map(|it| (it, index.text_of(it).trim_end()));
    lines.filter(|(_, line)| !line.is_empty()).unzip()
}

#[cfg(test)]
mod tests {
    use super::{Change, between, seen_from};

    const OLD: &str = "def a():\n    one()\n    two()\n\ndef b():\n    three()\n";

    #[test]
    fn blank_lines_and_line_ends_are_no_change() {
        assert_eq!(between(OLD, &OLD.replace('\n', " \r\n\r\n")), []);
    }

    #[test]
    fn paths_are_seen_from_the_projects_folder() {
        let seen = ["a/b/x", "a/bc/x", "x"].map(|path| seen_from("a/b/", path));
        assert_eq!(
            (seen_from("", "a/x"), seen),
            ("a/x".into(), ["x", "../bc/x", "../../x"].map(String::from))
        );
    }

    #[test]
    fn an_edit_is_at_its_new_line() {
        assert_eq!(between(OLD, &format!("\n{}", OLD.replace("three", "3"))), [Change::Line(7)]);
    }

    #[test]
    fn a_deleted_last_statement_changes_its_function_and_a_deleted_neighbour_does_not() {
        assert!(between(OLD, &OLD.replace("    two()\n", ""))[0].is_in(&(1..=2), 0));
        assert!(!between(OLD, "def a():\n    one()\n    two()\n")[0].is_in(&(1..=3), 0));
    }
}
