//! Classpaths as users give them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::build::Module;

/// Absolute entries, with `folder/*` expanded as `java` does. Each must exist.
pub fn parse(text: &OsStr, relative_to: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for given in std::env::split_paths(text).filter(|entry| !entry.as_os_str().is_empty()) {
        let missing = || format!("`{}` on the classpath does not exist", given.display());
        let entry = relative_to.join(&given);
        if entry.ends_with("*") {
            let folder =
                dunce::canonicalize(entry.with_file_name("")).ok().with_context(missing)?;
            let mut jars: Vec<_> = folder.read_dir()?.flatten().map(|file| file.path()).collect();
            jars.retain(|jar| jar.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar")));
            jars.sort();
            entries.extend(jars);
        } else {
            ensure!(entry.exists(), missing());
            // A link keeps its name, which may say what the jar is.
            entries.push(std::path::absolute(entry)?);
        }
    }
    ensure!(!entries.is_empty(), "the classpath is empty");
    Ok(entries)
}

/// The name of the compiled class that this source declares, such as `src/a/B.java` does `a.B`.
pub fn class_of(source: &Path, modules: &[Module]) -> Option<String> {
    let file = source.with_extension("class");
    let parts: Vec<&str> = file.iter().filter_map(OsStr::to_str).collect();
    let is_compiled = |tail: &&[&str]| {
        let mut outputs = modules.iter().flat_map(|module| &module.outputs);
        outputs.any(|output| output.join(tail.join("/")).is_file())
    };
    let name = (0..parts.len()).map(|start| &parts[start..]).find(is_compiled)?.join(".");
    // A hyphen marks module-info and package-info.
    name.strip_suffix(".class").filter(|name| !name.contains('-')).map(str::to_owned)
}

/// The libraries, which another version needs too: all jars but those that hold the classes.
pub fn jars_beside(modules: &[Module], own: &[&PathBuf]) -> Vec<PathBuf> {
    let entries = modules.iter().flat_map(Module::classpath);
    entries.filter(|entry| entry.is_file() && !own.contains(&entry)).collect()
}

pub fn joined(classpath: &[PathBuf]) -> Result<OsString> {
    std::env::join_paths(classpath).context("a folder's name holds the classpath separator")
}
