//! Decides what a changed file has to do with the tests.

use std::path::Path;

use greenrot_core::model::Model;
use greenrot_core::model::names::words;

use super::Suite;
use crate::text::read_text;

#[rustfmt::skip]
const OUTPUT_FOLDERS: [&str; 10] = ["target", "build", "dist", "coverage", "htmlcov", ".pytest_cache", ".tox", ".nox", ".gradle", ".nyc_output"];
const INSTALLED_FOLDERS: [&str; 4] = ["node_modules", "site-packages", "__pycache__", ".venv"];
#[rustfmt::skip]
const OUTPUT_ENDINGS: [&str; 8] = [".log", ".orig", ".swp", "~", ".coverage", "coverage.xml", "junit.xml", ".DS_Store"];
const PROSE_FOLDERS: [&str; 7] =
    ["docs", "doc", "website", ".github", ".vscode", ".idea", ".changeset"];
const PROSE_EXTENSIONS: [&str; 9] = ["md", "mdx", "rst", "adoc", "png", "jpg", "gif", "svg", "ico"];
#[rustfmt::skip]
const PROSE_NAMES: [&str; 18] = [
    "README", "LICENSE", "LICENCE", "COPYING", "NOTICE", "AUTHORS", "CHANGE", "HISTORY", "CODEOWNERS",
    ".gitignore", ".gitattributes", ".editorconfig", ".pre-commit-config", ".gitlab-ci", ".readthedocs", "renovate", "codecov", "mkdocs",
];
/// Outside the test folders, these are production code.
#[rustfmt::skip]
const OTHER_SOURCES: [&str; 16] = ["c", "h", "cc", "cpp", "hpp", "rs", "go", "pyi", "pyx", "kt", "scala", "groovy", "vue", "svelte", "css", "scss"];

const TEST_WORDS: [&str; 7] = ["conftest", "spec", "specs", "fixtures", "mocks", "fakes", "stubs"];

pub enum Role {
    TestCode,
    /// Source that tests may use, though it is not among the test code, or is there no longer.
    Support,
    /// The snapshots of the test file at this position of the model.
    DataOf(usize),
    /// Configuration, or data that any test may read.
    Unknown,
}

pub struct Roles<'a> {
    suite: &'a Suite<'a>,
    model: &'a Model,
    /// The parts of the command and of the runners' settings that name files to load first.
    preloads: String,
}

impl<'a> Roles<'a> {
    pub fn of(suite: &'a Suite<'a>, model: &'a Model) -> Self {
        let entries = suite.project.root.read_dir().into_iter().flatten().flatten();
        let names = entries.filter_map(|it| it.file_name().into_string().ok());
        let is_settings = |name: &String| {
            name.contains("rc.")
                || suite
                    .tested
                    .iter()
                    .any(|it| it.manifests().contains(&&**name) || it.configures(name))
        };
        let texts = names
            .filter(is_settings)
            .filter_map(|name| read_text(&suite.project.root.join(name)).ok());
        let mut preloads = String::new();
        for text in texts.chain([suite.command.join(" ")]) {
            for (at, _) in suite
                .tested
                .iter()
                .flat_map(|it| it.preload_options())
                .flat_map(|it| text.match_indices(it))
            {
                let (rest, line) = (&text[at..], text[at..].lines().next().unwrap_or_default());
                preloads +=
                    if line.contains('[') { rest.split(']').next().unwrap_or(line) } else { line };
                preloads.push('\n');
            }
        }
        Self { suite, model, preloads }
    }

    pub fn is_preloaded(&self, path: &str) -> bool {
        let module = path.rsplit_once('.').map_or(path, |it| it.0);
        let is_whole = |(at, found): (usize, &str)| {
            !self.preloads[at + found.len()..]
                .starts_with(|c: char| c.is_alphanumeric() || "_-".contains(c))
        };
        [module, &module.replace('/', ".")]
            .iter()
            .any(|it| self.preloads.match_indices(it).any(is_whole))
    }

    /// `None` for production code, prose, a tool's output, or the tests of another command.
    pub fn of_file(&self, path: &str, is_tracked: bool) -> Option<Role> {
        let Suite { tested, all, .. } = self.suite;
        let language = tested.iter().find(|it| it.reads(path));
        if self.model.files.iter().any(|file| file.path == path) {
            return Some(Role::TestCode);
        } else if self.is_output(path, is_tracked)
            || (language.is_none() && all.iter().any(|it| it.reads(path)))
        {
            return None;
        } else if path.starts_with("../") {
            return self.matters_from_outside(path).then_some(Role::Unknown);
        }
        match language {
            Some(language) if language.configures(path) || self.is_preloaded(path) => {
                Some(Role::Unknown)
            }
            Some(_) => is_named_for_tests(path).then_some(Role::Support),
            None if let Some(file) = self.owner(path) => Some(Role::DataOf(file)),
            None => (!is_unrelated(path)).then_some(Role::Unknown),
        }
    }

    /// Another project of the repository matters only through test code that this one's names.
    fn matters_from_outside(&self, path: &str) -> bool {
        let (own, stem) =
            (path.trim_start_matches("../"), Path::new(path).file_stem().unwrap_or_default());
        let is_a_project = |folder: &Path| {
            let mut manifests = self.suite.all.iter().flat_map(|it| it.manifests());
            manifests.any(|name| self.suite.project.root.join(folder).join(name).is_file())
        };
        let mut folders = Path::new(path).ancestors().skip(1).take(own.matches('/').count());
        let is_named =
            || self.model.files.iter().any(|file| words(&file.text).any(|it| stem == it.1));
        match self.suite.tested.iter().any(|it| it.reads(path)) {
            _ if !own.contains('/') => !is_unrelated(own),
            true => (is_named_for_tests(own) || !folders.any(is_a_project)) && is_named(),
            false => false,
        }
    }

    /// Whether a tool wrote the file. Such files are usually ignored by git, but need not be.
    fn is_output(&self, path: &str, is_tracked: bool) -> bool {
        let root = &self.suite.project.root;
        let is_made = |folder: &Path| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let is_beside_sources =
                || folder.parent().is_some_and(|it| it == "" || root.join(it).join("src").is_dir());
            INSTALLED_FOLDERS.contains(&&*name)
                || name.ends_with(".egg-info")
                || root.join(folder).join("pyvenv.cfg").exists()
                || (OUTPUT_FOLDERS.contains(&&*name) && is_beside_sources())
        };
        Path::new(path).ancestors().skip(1).any(is_made)
            || (!is_tracked && OUTPUT_ENDINGS.iter().any(|it| path.ends_with(it)))
    }

    /// `cart.test.js` for `__snapshots__/cart.test.js.snap`.
    fn owner(&self, path: &str) -> Option<usize> {
        let (stem, folder) = (
            Path::new(path).file_stem()?,
            Path::new(path).parent().filter(|it| it.ends_with("__snapshots__"))?,
        );
        self.model.files.iter().map(|file| Path::new(&file.path)).position(|own| {
            [own.file_name(), own.file_stem()].contains(&Some(stem))
                && own.parent() == folder.parent()
        })
    }
}

/// Whether a file that no front end reads is prose or production code.
fn is_unrelated(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let extension = name.rsplit_once('.').map_or("", |(_, it)| it);
    let is_usually_so = PROSE_EXTENSIONS.contains(&extension)
        || OTHER_SOURCES.contains(&extension)
        || PROSE_NAMES.iter().any(|it| name.starts_with(it))
        || folder.split('/').any(|it| PROSE_FOLDERS.contains(&it))
        || path.contains("src/main/");
    is_usually_so && (!is_named_for_tests(folder) || name.starts_with("README"))
}

fn is_named_for_tests(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut words = path.split(|c: char| !c.is_alphanumeric());
    words.any(|word| {
        word.starts_with("test") || word.ends_with("tests") || TEST_WORDS.contains(&word)
    }) || path.contains("test.")
}
