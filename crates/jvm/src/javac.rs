//! Runs the Java compiler, and reads its errors.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use greenrot_harness::language::CompileError;
use greenrot_harness::scratch::Scratch;
use regex::Regex;

use crate::classpath::joined;
use crate::jdk::Jdk;

/// Compiles the sources into `out`. Returns the compiler's errors, which are empty on success.
pub fn compile(
    jdk: &Jdk,
    classpath: &[PathBuf],
    sources: &[PathBuf],
    out: &Path,
) -> Result<Vec<CompileError>> {
    let scratch = Scratch::new()?;
    let quoted = |path: &PathBuf| {
        format!("\"{}\"\n", path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\""))
    };
    let list = scratch.path().join("sources");
    std::fs::write(&list, sources.iter().map(quoted).collect::<String>())?;
    let mut command = jdk.javac();
    command
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Duser.language=en"])
        .args(["-g", "-nowarn", "-encoding", "UTF-8", "-proc:none", "-Xmaxerrs", "10000"])
        .env("CLASSPATH", joined(classpath)?);
    // Without an explicit source path, javac would also compile sources that it finds in jars.
    command.arg("-sourcepath").arg(scratch.folder("none")?).arg("-d").arg(out);
    let output =
        command.arg(format!("@{}", list.display())).output().context("cannot start `javac`")?;
    let log = String::from_utf8_lossy(&output.stderr);
    let errors = errors_in(&log);
    ensure!(output.status.success() || !errors.is_empty(), "`javac` failed:\n{}", log.trim_end());
    Ok(errors)
}

/// The compiler's errors in the output of javac, Maven, Gradle or Ant.
pub fn errors_in(log: &str) -> Vec<CompileError> {
    // The JDK translates its diagnostics into German, Japanese and Chinese.
    static FORMATS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let javac = r"^\s*(?:\[\w+\] )?(.+?\.java):(\d+): (?:error|Fehler|エラー|错误): (.*)";
        let maven = r"\[ERROR\] (.+?\.java):\[(\d+)[,\d]*\] ?(.*)";
        [javac, maven].map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let mut errors: Vec<CompileError> = Vec::new();
    for line in log.lines() {
        if let Some(found) = FORMATS.iter().find_map(|format| format.captures(line))
            && let Ok(line) = found[2].parse()
        {
            errors.push(CompileError { path: found[1].into(), line, message: found[3].to_owned() });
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

#[cfg(test)]
mod tests {
    #[test]
    fn errors_are_read_from_each_tools_format_and_warnings_are_not() {
        let log = "/p/A.java:3: error: cannot find symbol\n  symbol:   class B\n\
                   /p/A.java:4: warning: error is deprecated\n\
                   [ERROR] /p q/C.java:[5,9] not a statement\n\
                   [WARNING] /p/C.java:[6,1] error is deprecated\n\
                   \t[javac] /p/D.java:7: Fehler: Symbol nicht gefunden";
        let shown =
            |it: &super::CompileError| format!("{}:{} {}", it.path.display(), it.line, it.message);
        let expected = [
            "/p/A.java:3 cannot find symbol: class B",
            "/p q/C.java:5 not a statement",
            "/p/D.java:7 Symbol nicht gefunden",
        ];
        assert_eq!(super::errors_in(log).iter().map(shown).collect::<Vec<_>>(), expected);
    }
}
