//! Finds, without parsing, the test files that have nothing to do with a few wanted ones.
//!
//! In every language, a file that uses another one has the other's name in its text.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use greenrot_core::graph::reachable;
use greenrot_core::model::names::words;
use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::language::FrontEnd;
use crate::project::Project;

/// Reading fewer files than this is quick enough.
const FEWEST_FILES: usize = 50;
/// A runner loads these for the files below them, and others know them by their folders' names.
const OF_A_FOLDER: [&str; 3] = ["conftest", "__init__", "index"];

/// The project with its unrelated test files emptied, if that saves time.
pub fn narrowed(
    project: &Project,
    front_ends: &[&dyn FrontEnd],
    is_wanted: impl Fn(&str) -> bool,
) -> Option<Project> {
    let language = |path: &str| front_ends.iter().position(|it| it.reads(path));
    let wanted = project.files.iter().filter(|it| is_wanted(it));
    let languages: FxHashSet<_> = wanted.filter_map(|it| language(it)).collect();
    let is_for_tests = |path: &str| ["test", "Test", "spec"].iter().any(|it| path.contains(it));
    let files = project.files.iter().map(String::as_str);
    let files: Vec<_> = files
        .filter(|it| {
            language(it).is_some_and(|own| languages.contains(&own))
                && (is_for_tests(it) || is_wanted(it))
        })
        .collect();
    let wanted: Vec<_> = (0..files.len()).filter(|it| is_wanted(files[*it])).collect();
    if files.len() < FEWEST_FILES + 4 * wanted.len() {
        return None;
    }
    let used = Index::of(&files).uses(project);
    let mut users = vec![Vec::new(); files.len()];
    for (user, own) in used.iter().enumerate() {
        own.iter().for_each(|file| users[*file].push(user));
    }
    let start = reachable(wanted, |file| users[file].clone());
    let related: FxHashSet<_> = reachable(start, |file| used[file].clone()).collect();
    if related.len() > files.len() / 2 {
        return None;
    }
    let mut unsaved: BTreeMap<_, _> = (*project.unsaved).clone();
    let unrelated = (0..files.len()).filter(|it| !related.contains(it));
    unsaved.extend(unrelated.map(|it| (files[it].to_owned(), Arc::from(""))));
    Some(Project { unsaved: Arc::new(unsaved), ..project.clone() })
}

struct Index<'a> {
    files: &'a [&'a str],
    /// By the first word of its name, each file and the folder that it is in by that name.
    by_name: FxHashMap<&'a str, Vec<(usize, &'a Path)>>,
    by_folder: FxHashMap<&'a Path, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn of(files: &'a [&'a str]) -> Self {
        let mut index =
            Self { files, by_name: FxHashMap::default(), by_folder: FxHashMap::default() };
        for (file, path) in files.iter().map(Path::new).enumerate() {
            let (name, folder) = name_of(path);
            index.by_name.entry(name).or_default().push((file, folder));
            if let Some(own) = path.parent().filter(|_| OF_A_FOLDER.contains(&first_word(path))) {
                index.by_folder.entry(own).or_default().push(file);
            }
        }
        index
    }

    /// For each file, those that it may use.
    fn uses(&self, project: &Project) -> Vec<Vec<usize>> {
        let used_by = |path: &&str| {
            let (bytes, own) = (project.read(path).unwrap_or_default(), Path::new(path));
            let text = String::from_utf8_lossy(&bytes);
            let names = names_in(&text, first_word(own).starts_with(char::is_uppercase));
            // Of many files that are called `utils`, a user is near the right one, or names its folder.
            let is_meant =
                |folder: &Path| own.starts_with(folder) || names.contains(first_word(folder));
            let named = names.iter().filter_map(|name| self.by_name.get(name)).flat_map(|all| {
                all.iter().filter(|(_, folder)| all.len() == 1 || is_meant(folder)).map(|it| it.0)
            });
            named
                .chain(own.ancestors().filter_map(|it| self.by_folder.get(it)).flatten().copied())
                .collect()
        };
        self.files.par_iter().map(used_by).collect()
    }
}

/// The words that may name another file. A class needs no import to name another class.
fn names_in(text: &str, is_a_class: bool) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    if is_a_class {
        names.extend(words(text).map(|it| it.1));
    }
    for keyword in ["import", "from ", "require", "pytest_plugins"] {
        for at in memmem::find_iter(text.as_bytes(), keyword) {
            let line = text[at..].lines().next().unwrap_or_default().trim_end();
            let rest = &text[at + line.len()..];
            let more =
                if line.ends_with(['(', '[']) { rest.find([')', ']']).unwrap_or(0) } else { 0 };
            names.extend(words(&text[at..at + line.len() + more]).map(|it| it.1));
        }
    }
    names
}

fn name_of(path: &Path) -> (&str, &Path) {
    let folder = path.parent().unwrap_or(path);
    match first_word(path) {
        "__init__" | "index" => (first_word(folder), folder.parent().unwrap_or(folder)),
        name => (name, folder),
    }
}

/// `cart` for `test/cart.test.js`.
fn first_word(path: &Path) -> &str {
    let name = path.file_name().and_then(|it| it.to_str()).unwrap_or_default();
    words(name).next().map_or("", |it| it.1)
}
