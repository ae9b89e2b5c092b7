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
/// With more wanted files, searching for their names takes as long as parsing.
const MOST_WANTED: usize = 30;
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
    if wanted.len() > MOST_WANTED || files.len() < FEWEST_FILES + wanted.len() {
        return None;
    }
    let index = Index::of(project, &files);
    let users = |file| {
        (0..files.len()).into_par_iter().filter(|it| index.may_use(*it, file)).collect::<Vec<_>>()
    };
    let start: Vec<_> = reachable(wanted, users).take(files.len() / 2 + 1).collect();
    if start.len() > files.len() / 2 {
        return None;
    }
    let related: FxHashSet<_> = reachable(start, |file| index.used_by(file)).collect();
    let mut unsaved: BTreeMap<_, _> = (*project.unsaved).clone();
    let unrelated = (0..files.len()).filter(|it| !related.contains(it));
    unsaved.extend(unrelated.map(|it| (files[it].to_owned(), Arc::from(""))));
    Some(Project { unsaved: Arc::new(unsaved), ..project.clone() })
}

struct Index<'a> {
    files: &'a [&'a str],
    texts: Vec<Vec<u8>>,
    /// For each file, the first word of its name, and the folder that it is in by that name.
    names: Vec<(&'a str, &'a Path)>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn of(project: &Project, files: &'a [&'a str]) -> Self {
        let texts = files.par_iter().map(|path| project.read(path).unwrap_or_default()).collect();
        let names: Vec<_> = files.iter().map(|it| name_of(Path::new(it))).collect();
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        names
            .iter()
            .enumerate()
            .for_each(|(file, (name, _))| by_name.entry(*name).or_default().push(file));
        Self { files, texts, names, by_name }
    }

    fn may_use(&self, user: usize, file: usize) -> bool {
        let has = |word: &str| memmem::find(&self.texts[user], word.as_bytes()).is_some();
        let ((name, folder), own) = (self.names[file], Path::new(self.files[user]));
        // Of many files that are called `utils`, a user is near the right one, or names its folder.
        let means_this_one =
            || self.by_name[name].len() == 1 || own.starts_with(folder) || has(first_word(folder));
        self.is_loaded_for(file, user) || (means_this_one() && has(name))
    }

    fn is_loaded_for(&self, file: usize, user: usize) -> bool {
        let path = Path::new(self.files[file]);
        OF_A_FOLDER.contains(&first_word(path))
            && path.parent().is_some_and(|it| Path::new(self.files[user]).starts_with(it))
    }

    fn used_by(&self, user: usize) -> Vec<usize> {
        let text = String::from_utf8_lossy(&self.texts[user]);
        let names: FxHashSet<_> = words(&text).map(|it| it.1).collect();
        let named = names.into_iter().filter_map(|it| self.by_name.get(it)).flatten().copied();
        let loaded = (0..self.files.len()).filter(|it| self.is_loaded_for(*it, user));
        named.filter(|it| self.may_use(user, *it)).chain(loaded).collect()
    }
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
