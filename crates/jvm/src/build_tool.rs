//! Tells whether a project is built with Maven or Gradle, and how to start that tool.

use std::path::Path;

pub const POM: &str = "pom.xml";
pub const GRADLE_BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
pub const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuildTool {
    Maven,
    Gradle,
}

pub fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}

impl BuildTool {
    /// The tool whose build file is in this folder.
    pub fn of_folder(folder: &Path) -> Option<Self> {
        let is_gradle = has_any(folder, &GRADLE_BUILDS) || has_any(folder, &GRADLE_SETTINGS);
        has_any(folder, &[POM]).then_some(Self::Maven).or(is_gradle.then_some(Self::Gradle))
    }

    pub fn of_program(name: &str) -> Option<Self> {
        match name {
            "mvn" | "mvnw" | "mvnDebug" => Some(Self::Maven),
            "gradle" | "gradlew" => Some(Self::Gradle),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Maven { "Maven" } else { "Gradle" }
    }

    /// The command that starts the tool in `root`. A wrapper such as `mvnw` is preferred.
    pub fn command(self, root: &Path) -> Vec<String> {
        let (program, ending) =
            if self == Self::Maven { ("mvn", ".cmd") } else { ("gradle", ".bat") };
        let ending = if cfg!(windows) { ending } else { "" };
        let wrapper = format!("./{program}w{ending}");
        match which::which_in(&wrapper, None::<&str>, root) {
            Ok(_) => vec![wrapper],
            // The wrapper may have lost its executable bit in an archive or a Windows checkout.
            Err(_) if root.join(&wrapper).is_file() => vec!["sh".to_owned(), wrapper],
            Err(_) => vec![format!("{program}{ending}")],
        }
    }
}
