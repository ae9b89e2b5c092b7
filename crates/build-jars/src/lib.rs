//! For build scripts: builds a crate's Java code with Maven, so that the crate can embed the jars.
//!
//! Without a JDK and Maven, the build still succeeds. The jars are left empty, and the reason is
//! kept for the error that greenrot shows when it needs them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Builds the Maven project in the folder `name`, and puts the jars in `OUT_DIR`.
pub fn embed(name: &str, jars: &[&str]) {
    println!("cargo::rerun-if-env-changed=GREENROT_MAVEN");
    println!("cargo::rerun-if-changed={name}/pom.xml");
    println!("cargo::rerun-if-changed={name}/src");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let folder = out.join(name);
    let problem = build(name, &folder).err();
    if let Some(problem) = &problem {
        println!("cargo::warning=building without the Java {name}: {problem}");
        // Depending on a file that never exists makes Cargo rerun this script on the next build.
        println!("cargo::rerun-if-changed={}", out.join("try-again").display());
    }
    for jar in jars {
        let read = || fs::read(folder.join(jar)).expect("Maven has built the jar");
        let bytes = if problem.is_some() { Vec::new() } else { read() };
        fs::write(out.join(jar), bytes).expect("OUT_DIR is writable");
    }
    println!("cargo::rustc-env=GREENROT_JAR_PROBLEM={}", problem.unwrap_or_default());
}

fn build(name: &str, folder: &Path) -> Result<(), String> {
    let usual = if cfg!(windows) { "mvn.cmd" } else { "mvn" };
    let maven = env::var("GREENROT_MAVEN").unwrap_or(usual.to_owned());
    // Classes of deleted sources must not stay in the jar.
    let _ = fs::remove_dir_all(folder);
    let options = env::var("MAVEN_OPTS").unwrap_or_default();
    let output = Command::new(&maven)
        .args(["--batch-mode", "--quiet", "--file", &format!("{name}/pom.xml"), "package"])
        .arg(format!("-D{name}.output={}", folder.display()))
        .env("MAVEN_OPTS", format!("-XX:TieredStopAtLevel=1 {options}"))
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("`{maven}` could not be started ({error})"))?;
    if !output.status.success() {
        let log = [output.stdout, output.stderr].concat();
        let log = String::from_utf8_lossy(&log);
        let mut lines = log.lines().filter(|line| line.contains(char::is_alphabetic));
        let line = lines.clone().find(|line| line.contains(".java")).or(lines.next());
        return Err(format!("`{maven}` failed ({})", line.unwrap_or("with no message")));
    }
    Ok(())
}
