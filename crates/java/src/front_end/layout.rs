//! Which files of a project are Java test code.

use std::path::Path;

use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;
use memchr::memmem;

use super::builds::Builds;
use super::unread::other_language;

const FRAMEWORK_IMPORTS: [&str; 3] = [" org.junit.", " junit.framework.", " org.testng."];

pub struct Layout {
    /// Relative to the root, sorted. Those in other JVM languages are among them.
    pub files: Vec<String>,
    /// The encoding that the build declares for its sources.
    pub encoding: Option<Encoding>,
    /// Some source file of the project is no test code.
    pub has_production_code: bool,
}

#[derive(PartialEq)]
enum Place {
    Tests,
    Elsewhere,
    /// Its folders say nothing either way.
    Unclear,
}

impl Layout {
    pub fn of(project: &Project) -> Self {
        let is_source = |path: &&String| {
            (path.ends_with(".java") && !path.ends_with("-info.java"))
                || other_language(path).is_some()
        };
        if !project.files.iter().any(|path| is_source(&path)) {
            return Self { files: Vec::new(), encoding: None, has_production_code: false };
        }
        let builds = Builds::of(project);
        let place = |path: &str| match project.in_test_roots(path) {
            Some(true) => Place::Tests,
            Some(false) => Place::Elsewhere,
            None => place_of(path, &builds),
        };
        let is_test_code = |path: &&String| match place(path) {
            Place::Unclear => imports_a_framework(&project.read(path).unwrap_or_default()),
            place => place == Place::Tests,
        };
        let files: Vec<_> =
            project.files.iter().filter(is_source).filter(is_test_code).cloned().collect();
        let has_production_code = project.files.iter().filter(is_source).count() > files.len();
        Self { files, encoding: builds.encoding, has_production_code }
    }
}

/// The Java files that are neither test code nor a build's output.
pub fn production_files<'a>(project: &'a Project, layout: &Layout) -> Vec<&'a String> {
    let builds = Builds::of(project);
    let is_production = |path: &&String| {
        path.ends_with(".java")
            && !path.ends_with("-info.java")
            && layout.files.binary_search(path).is_err()
            && !is_output(path, &builds)
            && !["src/main/resources/", "src/test/resources/"].iter().any(|it| path.contains(it))
    };
    project.files.iter().filter(is_production).collect()
}

fn is_output(path: &str, builds: &Builds) -> bool {
    let folders: Vec<&str> =
        path.rsplit_once('/').map_or(Vec::new(), |it| it.0.split('/').collect());
    folders.iter().enumerate().any(|(at, folder)| {
        ["target", "build", "out"].contains(folder)
            && builds.modules.contains(&folders[..at].join("/"))
    })
}

fn place_of(path: &str, builds: &Builds) -> Place {
    if builds.test_folders.iter().any(|folder| Path::new(path).starts_with(folder)) {
        return Place::Tests;
    }
    let folders: Vec<&str> =
        path.rsplit_once('/').map_or(Vec::new(), |it| it.0.split('/').collect());
    if is_output(path, builds) {
        return Place::Elsewhere;
    }
    let source_set = folders.windows(3).find(|it| it[0] == "src" && is_source_kind(it[2]));
    if let Some(&[_, set, kind]) = source_set {
        return match set {
            _ if kind.starts_with("resources") => Place::Elsewhere,
            "main" => Place::Elsewhere,
            _ if names_tests(set) => Place::Tests,
            _ => Place::Unclear,
        };
    }
    // Below `src`, a folder called `test` may be a package of production code.
    let above_packages =
        folders.iter().position(|it| *it == "src").map_or(folders.len(), |at| at + 2);
    if folders.iter().take(above_packages).any(|folder| ["test", "tests"].contains(folder)) {
        Place::Tests
    } else {
        Place::Unclear
    }
}

fn is_source_kind(folder: &str) -> bool {
    ["java", "kotlin", "groovy", "scala", "resources"].iter().any(|kind| folder.starts_with(kind))
}

/// `test`, `testFixtures`, `integrationTest`, `integration-test`, `it` and the like.
fn names_tests(source_set: &str) -> bool {
    ["it", "itest"].contains(&source_set)
        || source_set.contains("Test")
        || source_set.split(['-', '_']).any(|word| word.starts_with("test"))
}

fn imports_a_framework(bytes: &[u8]) -> bool {
    FRAMEWORK_IMPORTS.iter().any(|package| {
        let imports =
            |start: &str| memmem::find(bytes, format!("{start}{package}").as_bytes()).is_some();
        imports("import") || imports("import static")
    })
}
