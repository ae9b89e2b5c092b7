//! What the Maven and Gradle files of a project say about its test code.

use encoding_rs::Encoding;
use roxmltree::{Document, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::limits::read_source;
use crate::project::Project;

#[derive(Default)]
pub struct Builds {
    /// The folders that have a build file; the root is "".
    pub modules: FxHashSet<String>,
    /// Folders of test code that their names may not give away.
    pub test_folders: Vec<String>,
    pub encoding: Option<&'static Encoding>,
    /// The folder of each module, by the name under which others depend on it.
    folders: FxHashMap<String, String>,
    /// For each such name, whether only tests depend on it.
    serves_only_tests: FxHashMap<String, bool>,
}

impl Builds {
    /// A build file that cannot be read says nothing here: the build tool will report it.
    pub fn of(project: &Project) -> Self {
        let mut builds = Self::default();
        for path in &project.files {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            if !["pom.xml", "build.gradle", "build.gradle.kts"].contains(&name) {
                continue;
            }
            builds.modules.insert(folder.to_owned());
            let bytes = read_source(&project.root.join(path)).unwrap_or_default();
            let text = super::syntax::decode(&bytes, None).0;
            if name == "pom.xml" {
                builds.read_pom(folder, &text);
            } else {
                builds.read_gradle(folder, &text);
            }
        }
        builds.add_support_modules(project);
        builds
    }

    fn read_pom(&mut self, folder: &str, text: &str) {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let Ok(document) = Document::parse_with_options(text, options) else { return };
        let project = document.root_element();
        if let Some(name) = value(project, &["artifactId"]) {
            self.folders.insert(name.to_owned(), folder.to_owned());
        }
        let encoding = value(project, &["properties", "project.build.sourceEncoding"]);
        self.encoding =
            self.encoding.or(encoding.and_then(|it| Encoding::for_label(it.as_bytes())));
        // Where tests and product share a folder, only a file's imports tell them apart.
        let own_folder = |it: &&str| Some(*it) != value(project, &["build", "sourceDirectory"]);
        if let Some(tests) = value(project, &["build", "testSourceDirectory"]).filter(own_folder) {
            let tests = ["${project.basedir}/", "${basedir}/", "./"]
                .iter()
                .fold(tests, |it, start| it.trim_start_matches(start));
            self.test_folders.push(joined(folder, tests));
        }
        let dependencies = child(project, "dependencies").into_iter().flat_map(|it| it.children());
        for dependency in dependencies {
            if let Some(name) = value(dependency, &["artifactId"]) {
                self.depends_on(name, value(dependency, &["scope"]) == Some("test"));
            }
        }
    }

    /// A Gradle file is a program, so this reads only its plainest lines: `testImplementation project(":x")`.
    fn read_gradle(&mut self, folder: &str, text: &str) {
        self.folders.insert(format!(":{}", folder.replace('/', ":")), folder.to_owned());
        for line in text.lines() {
            let Some((configuration, rest)) = line.split_once("project(") else { continue };
            if let Some(name) = rest.split(['"', '\'']).nth(1) {
                let name = format!(":{}", name.trim_start_matches(':'));
                self.depends_on(&name, configuration.to_lowercase().contains("test"));
            }
        }
    }

    fn depends_on(&mut self, module: &str, for_tests: bool) {
        *self.serves_only_tests.entry(module.to_owned()).or_insert(true) &= for_tests;
    }

    /// A module that only tests use, and that has no tests itself, is test code.
    fn add_support_modules(&mut self, project: &Project) {
        for (name, _) in self.serves_only_tests.iter().filter(|(_, only)| **only) {
            let Some(folder) = self.folders.get(name) else { continue };
            let own_tests = joined(folder, "src/test/");
            if !project.files.iter().any(|path| path.starts_with(&own_tests)) {
                self.test_folders.push(joined(folder, "src/main/java"));
            }
        }
    }
}

fn joined(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in path.split('/') {
        match part {
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn child<'a, 'x>(parent: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    parent.children().find(|child| child.tag_name().name() == name)
}

fn value<'a>(parent: Node<'a, '_>, path: &[&str]) -> Option<&'a str> {
    path.iter().try_fold(parent, |node, name| child(node, name))?.text().map(str::trim)
}
