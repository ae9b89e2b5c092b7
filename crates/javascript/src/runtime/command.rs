//! Finds a project's test script and its package manager.

use anyhow::Result;
use greenrot_harness::process::{Launch, program_name};
use greenrot_harness::project::Project;
use greenrot_harness::text::read_text;
use serde::Deserialize;

const RUNNERS: [&str; 3] = ["jest", "vitest", "mocha"];
const PACKAGE_MANAGERS: [&str; 5] = ["npm", "npx", "pnpm", "yarn", "corepack"];
const LOCK_FILES: [(&str, &str); 3] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("package-lock.json", "npm")];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Package {
    scripts: Scripts,
    package_manager: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scripts {
    test: String,
}

/// `npm test`, or the same for the project's own package manager.
pub fn usual(project: &Project) -> Option<Vec<String>> {
    // A manifest that does not parse is left to the package manager, which says what is wrong with it.
    let text = read_text(&project.root.join("package.json")).ok()?;
    let package = serde_json::from_str::<Package>(&text).ok();
    // `npm init` writes a script that only says so.
    if package.as_ref().is_some_and(|it| {
        it.scripts.test.is_empty() || it.scripts.test.contains("no test specified")
    }) {
        return None;
    }
    let declared = package
        .as_ref()
        .and_then(|it| it.package_manager.split('@').next())
        .filter(|it| PACKAGE_MANAGERS.contains(it));
    // A package of a workspace has its lock file further up.
    let locked = || {
        project
            .root
            .ancestors()
            .find_map(|folder| LOCK_FILES.iter().find(|(name, _)| folder.join(name).is_file()))
            .map(|it| it.1)
    };
    Some(vec![declared.or_else(locked).unwrap_or("npm").to_owned(), "test".to_owned()])
}

/// A package manager's script may run the tests of any language, so it is not claimed.
pub fn is_a_runner(command: &[String]) -> bool {
    let program = program_name(command);
    RUNNERS.contains(&program)
        || program == "node"
        || (program == "npx" && command.iter().any(|it| RUNNERS.contains(&&**it)))
}

pub fn is_a_package_manager(command: &[String]) -> bool {
    PACKAGE_MANAGERS.contains(&program_name(command))
}

/// Lets `greenrot check -- jest` find the project's own Jest, as a script would.
pub fn reach_into_project(project: &Project, launch: &mut Launch) -> Result<()> {
    let tools = project.root.join("node_modules").join(".bin");
    if tools.is_dir() && RUNNERS.iter().any(|it| launch.command[0] == **it) {
        launch.prepend_path("PATH", &tools)?;
    }
    Ok(())
}
