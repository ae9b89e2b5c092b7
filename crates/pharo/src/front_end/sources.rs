//! Finds the project's Tonel files, and among them its test code.

use std::collections::BTreeSet;

use greenrot_core::model::content_hash;
use greenrot_core::model::names::words;
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::ast::SyntaxError;
use crate::ast::tonel::{self, Kind, Outline};
use crate::sunit;

pub struct Source {
    pub path: String,
    pub package: String,
    pub hash: String,
    pub text: String,
    /// The file's outline, or why the file could not be read.
    pub outline: Result<Outline, String>,
    /// Whether `self` understands SUnit's assertions in this file's methods.
    pub asserts: bool,
}

/// The package of a Tonel file, which is its folder's name. Returns `None` for other files.
pub fn package_of(path: &str) -> Option<&str> {
    let is_code = [".class.st", ".trait.st", ".extension.st"].iter().any(|it| path.ends_with(it));
    is_code.then(|| path.rsplit('/').nth(1).unwrap_or_default())
}

pub fn test_code(project: &Project) -> Vec<Source> {
    let paths: Vec<_> = project.files.iter().filter(|path| package_of(path).is_some()).collect();
    let read = |path: &&String| Source::new(path, project.read(path));
    let mut sources: Vec<Source> = paths.par_iter().map(read).collect();
    let asserters = asserters(&sources);
    for source in &mut sources {
        source.asserts = source.outline.as_ref().is_ok_and(|it| asserters.contains(&it.name));
    }
    sources.retain(|source| is_test_code(source, project));
    sources
}

impl Source {
    pub fn new(path: &str, bytes: Result<Vec<u8>, String>) -> Self {
        let hash = content_hash(bytes.as_deref().unwrap_or_default());
        let text = bytes.and_then(decode);
        let outline = text.as_ref().map_err(String::clone).and_then(|text| {
            let problem = |error: SyntaxError| {
                format!("the file does not parse as Tonel: {}", error.describe(text))
            };
            tonel::parse(text).map_err(problem)
        });
        let package = package_of(path).unwrap_or_default().to_owned();
        let text = text.unwrap_or_default();
        Self { path: path.to_owned(), package, hash, text, outline, asserts: false }
    }
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let (text, malformed) = Encoding::UTF_8.decode(&bytes);
    if malformed { Err("the file is not UTF-8, as Tonel must be".into()) } else { Ok(text) }
}

fn is_test_code(source: &Source, project: &Project) -> bool {
    let in_roots = project.in_test_roots(&source.path);
    let among_tests = in_roots.unwrap_or_else(|| source.package.contains("Test"));
    let Ok(outline) = &source.outline else {
        let name = source.path.rsplit('/').next().unwrap_or_default();
        return among_tests || (in_roots.is_none() && name.contains("Test"));
    };
    // SUnit's own classes, as in Pharo's repository, stay uninstrumented: the driver uses them.
    if outline.kind == Kind::Class && sunit::parent_of(&outline.name).is_some() {
        return false;
    }
    let configured = project
        .settings
        .assertions
        .iter()
        .filter_map(|name| name.rsplit(['>', '#']).next()?.split_inclusive(':').next());
    let mut words = ["assert", "deny", "should"].into_iter().chain(configured);
    (source.asserts && in_roots != Some(false))
        || (among_tests && words.any(|word| source.text.contains(word)))
}

/// The classes that descend from `TestAsserter`, as far as the sources tell, and their traits.
fn asserters(sources: &[Source]) -> BTreeSet<String> {
    let outlines = || sources.iter().filter_map(|it| Some((it, it.outline.as_ref().ok()?)));
    let definitions: FxHashMap<&str, &Outline> = outlines()
        .filter(|(_, outline)| outline.kind != Kind::Extension)
        .map(|(_, outline)| (outline.name.as_str(), outline))
        .collect();
    let mut seeds: BTreeSet<&str> = BTreeSet::new();
    for (source, outline) in outlines() {
        let parent = outline.superclass.as_deref();
        let foreign_parent = parent.filter(|parent| !definitions.contains_key(parent));
        if sunit::parent_of(&outline.name).is_some()
            || traits_of(outline).any(|name| name == "TAssertable")
            || foreign_parent.is_some_and(|parent| is_a_test_class(parent, source, outline))
        {
            seeds.insert(&outline.name);
        }
    }
    let descends_from_a_seed = |name: &&str| {
        let parent = |name: &&str| definitions.get(name)?.superclass.as_deref();
        let mut line = std::iter::successors(Some(*name), parent).take(definitions.len() + 1);
        line.any(|name| seeds.contains(name))
    };
    let names = outlines().map(|(_, outline)| outline.name.as_str());
    let mut pending: Vec<&str> = names.filter(descends_from_a_seed).collect();
    let mut found = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if name != "TAssertable" && found.insert(name.to_owned()) {
            pending.extend(definitions.get(name).into_iter().flat_map(|it| traits_of(it)));
        }
    }
    found
}

/// Guesses whether a class with an unknown superclass is a test class. The image checks it later.
fn is_a_test_class(parent: &str, source: &Source, outline: &Outline) -> bool {
    let endings = ["Test", "Tests", "TestCase", "TestResource"];
    let has_tests = || outline.methods.iter().any(|method| sunit::is_test(&method.selector));
    let named_so = |name: &str| endings.iter().any(|ending| name.ends_with(ending));
    sunit::parent_of(parent).is_some()
        || named_so(parent)
        || (parent != "Object"
            && (named_so(&outline.name) || (has_tests() && source.text.contains("self assert"))))
}

/// The words in a class's trait composition, which include the names of its traits.
pub fn traits_of(outline: &Outline) -> impl Iterator<Item = &str> {
    words(outline.traits.as_deref().unwrap_or_default()).map(|(_, word)| word)
}
