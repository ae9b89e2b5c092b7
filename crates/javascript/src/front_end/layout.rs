//! Decides which files are test code, and parses them.

use greenrot_core::model::content_hash;
use greenrot_core::model::names::words;
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;
use rayon::prelude::*;

use super::EXTENSIONS;
use crate::library::{OTHER_RUNNERS, TEST_LIBRARIES};
use crate::tree::{Kind, Tree};

const TEST_FOLDERS: [&str; 6] = ["test", "tests", "__tests__", "spec", "specs", "__test__"];
/// Code in one of these is test code if nothing but test code imports it.
#[rustfmt::skip]
const SUPPORT_WORDS: [&str; 8] = ["support", "helper", "helpers", "testing", "testutils", "testUtils", "testHelpers", "test"];

pub struct Source {
    pub path: String,
    pub hash: String,
    /// A file that has a problem has the tree of an empty text.
    pub tree: Tree,
    pub problem: Option<String>,
    /// The text of a file that has a problem.
    pub unparsed: String,
}

impl Source {
    pub fn of(path: &str, bytes: Result<Vec<u8>, String>) -> Self {
        let hash = content_hash(bytes.as_deref().unwrap_or_default());
        let text = Encoding::UTF_8.decode(bytes.as_deref().unwrap_or_default()).0;
        let (tree, problem, unparsed) =
            match bytes.and_then(|_| Tree::parse(text.clone(), extension(path))) {
                Ok(tree) => (tree, None, String::new()),
                Err(problem) => (
                    Tree::parse(String::new(), "js").expect("an empty text parses"),
                    Some(problem),
                    text,
                ),
            };
        Self { path: path.to_owned(), hash, tree, problem, unparsed }
    }

    pub fn imports(&self, modules: &[&str]) -> bool {
        let mut names = self.tree.nodes().filter(|it| {
            it.parent().is_some_and(|it| it.is(Kind::Import) || it.last_name() == "require")
        });
        names.any(|it| it.quoted().is_some_and(|it| modules.contains(&it)))
    }
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, it)| it)
}

/// `cart` for `src/cart.test.js`, and `support` for `support/index.js`.
pub fn stem(path: &str) -> &str {
    let mut names = path.rsplit('/').map(|it| it.split('.').next().unwrap_or(it));
    names.find(|it| *it != "index").unwrap_or_default()
}

/// Whether the name is `cart.test.js` or `cart.spec.ts`, which every runner takes for a test's.
pub fn is_named_like_a_test(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split(['.', '-', '_']).any(|it| matches!(it, "test" | "spec" | "tests" | "specs"))
}

/// Sorted by path.
pub fn test_code(project: &Project) -> Vec<Source> {
    let is_code = |path: &&String| {
        EXTENSIONS.contains(&extension(path)) && !path.contains(".d.") && !path.contains(".min.")
    };
    let is_placed = |path: &&String| {
        project.in_test_roots(path).unwrap_or_else(|| {
            is_named_like_a_test(path) || path.split('/').any(|it| TEST_FOLDERS.contains(&it))
        })
    };
    let (placed, others): (Vec<_>, Vec<_>) =
        project.files.iter().filter(is_code).partition(is_placed);
    let others = if project.settings.test_roots.is_empty() { others } else { Vec::new() };
    let text_of = |path: &String| {
        String::from_utf8_lossy(&project.read(path).unwrap_or_default()).into_owned()
    };
    let others: Vec<_> = others.into_par_iter().map(|path| (path, text_of(path))).collect();
    let is_support = |path: &str| {
        let import = format!("/{}", stem(path));
        words(path).any(|(_, word)| SUPPORT_WORDS.contains(&word))
            && !path.starts_with("src/")
            && !path.starts_with("lib/")
            && !others.iter().any(|(other, text)| *other != path && text.contains(&import))
    };
    let stray = |(path, text): &(&String, String)| {
        let names_a_library = TEST_LIBRARIES.iter().any(|it| text.contains(it));
        let source =
            (names_a_library || is_support(path)).then(|| Source::of(path, project.read(path)))?;
        (is_support(path) || source.imports(&TEST_LIBRARIES)).then_some(source)
    };
    let placed = placed.into_par_iter().map(|path| Source::of(path, project.read(path)));
    let mut sources: Vec<_> = placed.chain(others.par_iter().filter_map(stray)).collect();
    sources
        .retain(|it| !it.imports(&OTHER_RUNNERS) && !it.path.split('/').any(|it| it == "cypress"));
    sources.sort_by(|a, b| a.path.cmp(&b.path));
    sources
}
