//! Parses and joins classpaths.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::build::Module;

/// Returns absolute entries, with `folder/*` expanded as `java` does. Every entry must exist.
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
            // Symlinks are not resolved, because the link's name may identify the library.
            entries.push(std::path::absolute(entry)?);
        }
    }
    ensure!(!entries.is_empty(), "the classpath is empty");
    Ok(entries)
}

/// The name of the compiled class for a source file: `a.B` for `src/a/B.java`.
pub fn class_of(source: &Path, modules: &[Module]) -> Option<String> {
    let file = source.with_extension("class");
    let parts: Vec<&str> = file.iter().filter_map(OsStr::to_str).collect();
    let is_compiled = |tail: &&[&str]| {
        let mut outputs = modules.iter().flat_map(|module| &module.outputs);
        outputs.any(|output| output.join(tail.join("/")).is_file())
    };
    let name = (0..parts.len()).map(|start| &parts[start..]).find(is_compiled)?.join(".");
    // Skip `module-info` and `package-info`, the only names with a hyphen.
    name.strip_suffix(".class").filter(|name| !name.contains('-')).map(str::to_owned)
}

/// The library jars, which another revision also needs: every jar on the classpath except `own`.
pub fn jars_beside(modules: &[Module], own: &[&PathBuf]) -> Vec<PathBuf> {
    let entries = modules.iter().flat_map(Module::classpath);
    entries.filter(|entry| entry.is_file() && !own.contains(&entry)).collect()
}

/// The first entry whose file name starts so, such as `junit-4.`.
pub fn jar_in<'a>(classpath: &'a [PathBuf], start: &str) -> Option<&'a PathBuf> {
    let starts_so = |name: &std::ffi::OsStr| name.to_string_lossy().starts_with(start);
    classpath.iter().find(|entry| entry.file_name().is_some_and(starts_so))
}

pub fn joined(classpath: &[PathBuf]) -> Result<OsString> {
    std::env::join_paths(classpath).context("a folder's name holds the classpath separator")
}
