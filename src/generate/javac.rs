//! Runs the Java compiler, and reads its errors.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::jvm::Jdk;

pub struct CompileError {
    /// Its position in the list of sources.
    pub file: usize,
    pub line: usize,
    pub message: String,
}

/// No errors means that the classes are in `out`.
pub fn compile(
    jdk: &Jdk,
    classpath: &[PathBuf],
    sources: &[PathBuf],
    out: &Path,
) -> Result<Vec<CompileError>> {
    let scratch = jdk.scratch()?;
    let names: Vec<String> = sources.iter().map(|path| path.display().to_string()).collect();
    let quoted =
        |name: &String| format!("\"{}\"\n", name.replace('\\', "\\\\").replace('"', "\\\""));
    let list = scratch.path().join("sources");
    std::fs::write(&list, names.iter().map(quoted).collect::<String>())?;
    let mut command = jdk.javac(classpath)?;
    // With no source path of its own, javac would compile sources that it finds in jars.
    command.arg("-sourcepath").arg(scratch.folder("none")?).arg("-d").arg(out);
    let output =
        command.arg(format!("@{}", list.display())).output().context("cannot start `javac`")?;
    let log = String::from_utf8_lossy(&output.stderr);
    let errors = errors_in(&log, &names);
    ensure!(output.status.success() || !errors.is_empty(), "`javac` failed:\n{}", log.trim_end());
    Ok(errors)
}

fn errors_in(log: &str, files: &[String]) -> Vec<CompileError> {
    let mut errors: Vec<CompileError> = Vec::new();
    for line in log.lines() {
        if let Some((place, message)) = line.split_once(": error: ")
            && let Some((name, number)) = place.rsplit_once(':')
            && let Some(file) = files.iter().position(|file| file == name)
            && let Ok(line) = number.parse()
        {
            errors.push(CompileError { file, line, message: message.to_owned() });
        } else if let Some(symbol) = line.trim_start().strip_prefix("symbol:")
            && let Some(last) = errors.last_mut()
        {
            last.message = format!("{}: {}", last.message, symbol.trim());
        }
    }
    errors
}

/// Every Java source below the folder, in a fixed order.
pub fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .build();
    let is_source = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "java")
            && !path.ends_with("module-info.java")
            && path.is_file()
    };
    walk.flatten().map(ignore::DirEntry::into_path).filter(is_source).collect()
}
