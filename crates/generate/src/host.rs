//! Hides the real user and machine from workers, because generated tests get committed.
//!
//! The search and the witness JVM get different fake values, so that no test asserts either.

use std::process::Command;

use anyhow::Result;
use greenrot_harness::scratch::Scratch;

/// Variables whose real values a JVM needs in order to start and find its libraries.
const NEEDED: [&str; 3] = ["SystemRoot", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"];
/// Prefixes of variables that get no fake value, because a JVM or the C library would act on it.
const OBEYED: [&str; 11] = [
    "JAVA",
    "_JAVA",
    "JDK_",
    "CLASSPATH",
    "LD_",
    "DYLD_",
    "MALLOC_",
    "GLIBC_",
    "LC_",
    "LANG",
    "TZ",
];

/// Clears the user's environment for the search, and fills it with fake values for the witness.
pub fn disguise(command: &mut Command, home: &Scratch, is_witness: bool) -> Result<()> {
    command.env_clear();
    for (name, mut value) in std::env::vars_os() {
        if NEEDED.iter().any(|it| name.eq_ignore_ascii_case(it)) {
            value.push(if is_witness && cfg!(unix) { ":." } else { "" });
            command.env(name, value);
        } else if is_witness
            && !OBEYED.iter().any(|it| name.as_encoded_bytes().starts_with(it.as_bytes()))
        {
            command.env(name, "1");
        }
    }
    let (user, locale, processors) =
        if is_witness { ("witness", "LANG", 3) } else { ("user", "LC_ALL", 2) };
    command
        .env(locale, "C.UTF-8")
        .arg(format!("-Duser.name={user}"))
        .arg(format!("-Duser.home={}", home.folder(user)?.display()))
        .arg(format!("-XX:ActiveProcessorCount={processors}"));
    Ok(())
}
