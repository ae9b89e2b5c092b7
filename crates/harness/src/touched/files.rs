//! Decides what a changed file has to do with the tests.

use std::path::Path;

use greenrot_core::model::Model;

use super::Languages;
use crate::project::Project;

#[rustfmt::skip]
const OUTPUT_FOLDERS: [&str; 10] = ["target", "build", "dist", "coverage", "htmlcov", ".pytest_cache", ".tox", ".nox", ".gradle", ".nyc_output"];
const INSTALLED_FOLDERS: [&str; 4] = ["node_modules", "site-packages", "__pycache__", ".venv"];
#[rustfmt::skip]
const OUTPUT_ENDINGS: [&str; 8] = [".log", ".orig", ".swp", "~", ".coverage", "coverage.xml", "junit.xml", ".DS_Store"];
const PROSE_FOLDERS: [&str; 6] = ["docs", "doc", ".github", ".vscode", ".idea", ".changeset"];
const PROSE_EXTENSIONS: [&str; 3] = ["md", "rst", "adoc"];
#[rustfmt::skip]
const PROSE_NAMES: [&str; 15] = [
    "README", "LICENSE", "LICENCE", "COPYING", "NOTICE", "AUTHORS", "CHANGE", "HISTORY", "CODEOWNERS",
    ".gitignore", ".gitattributes", ".editorconfig", ".pre-commit-config", ".gitlab-ci", ".readthedocs",
];
/// Outside the test folders, these are production code.
#[rustfmt::skip]
const OTHER_SOURCES: [&str; 16] = ["c", "h", "cc", "cpp", "hpp", "rs", "go", "pyi", "pyx", "kt", "scala", "groovy", "vue", "svelte", "css", "scss"];

pub enum Role {
    /// Production code, prose, or the tests of another command.
    Unrelated,
    TestCode,
    /// Source that tests may use, though it is not among the test code, or is there no longer.
    Support,
    /// Data of the test file at this position of the model, such as its snapshots.
    DataOf(usize),
    /// Configuration, or data that any test may read.
    Unknown,
}

/// Whether a tool wrote the file. Such files are usually ignored by git, but need not be.
pub fn is_output(path: &str, project: &Project) -> bool {
    let mut folders = Path::new(path).ancestors().skip(1);
    let is_made = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let is_beside_sources = || {
            folder.parent().is_some_and(|it| it == "" || project.root.join(it).join("src").is_dir())
        };
        INSTALLED_FOLDERS.contains(&&*name)
            || name.ends_with(".egg-info")
            || project.root.join(folder).join("pyvenv.cfg").exists()
            || (OUTPUT_FOLDERS.contains(&&*name) && is_beside_sources())
    };
    folders.any(is_made) || OUTPUT_ENDINGS.iter().any(|it| path.ends_with(it))
}

pub fn role(path: &str, model: &Model, languages: &Languages) -> Role {
    let name = path.rsplit('/').next().unwrap_or(path);
    if model.files.iter().any(|file| file.path == path) {
        return Role::TestCode;
    } else if let Some(language) = languages.tested.iter().find(|it| it.reads(path)) {
        return match is_named_for_tests(path) {
            _ if language.configures(path) => Role::Unknown,
            true => Role::Support,
            false => Role::Unrelated,
        };
    } else if languages.all.iter().any(|it| it.reads(path)) {
        return Role::Unrelated;
    }
    let extension = name.rsplit_once('.').map_or("", |(_, it)| it);
    let is_unrelated = PROSE_EXTENSIONS.contains(&extension)
        || OTHER_SOURCES.contains(&extension)
        || PROSE_NAMES.iter().any(|it| name.starts_with(it))
        || path.split('/').next().is_some_and(|it| PROSE_FOLDERS.contains(&it))
        || path.contains("src/main/");
    let is_among_tests = is_named_for_tests(path.strip_suffix(name).unwrap_or_default())
        && !name.starts_with("README");
    match owner(path, model) {
        Some(file) => Role::DataOf(file),
        None if is_unrelated && !is_among_tests => Role::Unrelated,
        None => Role::Unknown,
    }
}

fn is_named_for_tests(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut words = path.split(|c: char| !c.is_alphanumeric());
    words.any(|word| {
        word.starts_with("test")
            || word.ends_with("tests")
            || ["conftest", "spec", "specs"].contains(&word)
    }) || path.contains("test.")
}

/// The test file that a data file is named after: `cart.test.js` for `__snapshots__/cart.test.js.snap`.
fn owner(path: &str, model: &Model) -> Option<usize> {
    let path = Path::new(path);
    let (stem, folder) = (path.file_stem()?, path.parent()?);
    model.files.iter().position(|file| {
        let own = Path::new(&file.path);
        [own.file_name(), own.file_stem()].contains(&Some(stem))
            && [Some(folder), folder.parent()].contains(&own.parent())
            && file.functions.iter().any(|it| it.test)
    })
}
