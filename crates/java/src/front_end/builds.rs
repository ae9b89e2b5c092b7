//! What the Maven and Gradle files of a project say about its test code.

use greenrot_harness::project::Project;
use greenrot_harness::text::{Encoding, read_text};
use greenrot_jvm::build_tool::{GRADLE_BUILDS, POM};
use greenrot_jvm::pom::Pom;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Builds {
    /// The folders that have a build file; the root is "".
    pub modules: FxHashSet<String>,
    /// Folders of test code that cannot be recognized by their names.
    pub test_folders: Vec<String>,
    pub encoding: Option<Encoding>,
    /// The folder of each module, by the name under which others depend on it.
    folders: FxHashMap<String, String>,
    /// For each such name, whether only tests depend on it.
    serves_only_tests: FxHashMap<String, bool>,
}

impl Builds {
    /// Ignores a build file that cannot be read, as the build tool will report it.
    pub fn of(project: &Project) -> Self {
        let mut builds = Self::default();
        for path in &project.files {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            if name == POM {
                builds.read_pom(folder, &Pom::in_folder(&project.root.join(folder)));
            } else if GRADLE_BUILDS.contains(&name) {
                builds
                    .read_gradle(folder, &read_text(&project.root.join(path)).unwrap_or_default());
            } else {
                continue;
            }
            builds.modules.insert(folder.to_owned());
        }
        builds.add_support_modules(project);
        builds
    }

    fn read_pom(&mut self, folder: &str, pom: &Pom) {
        self.folders.extend(pom.artifact.clone().map(|name| (name, folder.to_owned())));
        let label = pom.source_encoding.as_ref().map(String::as_bytes);
        let declared = label.and_then(encoding_rs::Encoding::for_label).map(Encoding::Other);
        self.encoding = self.encoding.or(declared);
        // If tests and production code share a folder, only a file's imports tell them apart.
        let tests = pom
            .folder("testSourceDirectory")
            .filter(|it| Some(*it) != pom.folder("sourceDirectory"));
        self.test_folders.extend(tests.map(|tests| joined(folder, tests)));
        for (name, for_tests) in &pom.dependencies {
            self.depends_on(name, *for_tests);
        }
    }

    /// Reads only plain lines like `testImplementation project(":x")`, as Gradle files are code.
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
