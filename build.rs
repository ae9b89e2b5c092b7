//! Builds the Java agent with Maven, for `src/lang/java/agent.rs` to embed.
//!
//! Without a JDK and Maven the build goes on: the jar is left empty, and the reason is kept for
//! the message that a Java user then gets.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const JAR: &str = "greenrot-agent.jar";

fn main() {
    println!("cargo::rerun-if-changed=probes/java/pom.xml");
    println!("cargo::rerun-if-changed=probes/java/src");
    println!("cargo::rerun-if-env-changed=GREENROT_MAVEN");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let (jar, problem) = match build_agent(&out.join("agent")) {
        Ok(jar) => (jar, String::new()),
        Err(problem) => {
            println!("cargo::warning=building without Java support: {problem}");
            // A file that never exists makes the next build try again.
            println!("cargo::rerun-if-changed={}", out.join("try-again").display());
            (Vec::new(), problem)
        }
    };
    fs::write(out.join(JAR), jar).expect("OUT_DIR is writable");
    println!("cargo::rustc-env=GREENROT_AGENT_PROBLEM={problem}");
}

fn build_agent(folder: &Path) -> Result<Vec<u8>, String> {
    let usual = if cfg!(windows) { "mvn.cmd" } else { "mvn" };
    let maven = env::var("GREENROT_MAVEN").unwrap_or(usual.to_owned());
    // Classes of deleted sources must not stay in the jar.
    let _ = fs::remove_dir_all(folder);
    let options = env::var("MAVEN_OPTS").unwrap_or_default();
    let output = Command::new(&maven)
        .args(["--batch-mode", "--quiet", "--file", "probes/java/pom.xml", "package"])
        .arg(format!("-Dagent.output={}", folder.display()))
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
    fs::read(folder.join(JAR)).map_err(|error| format!("`{maven}` built no jar ({error})"))
}
