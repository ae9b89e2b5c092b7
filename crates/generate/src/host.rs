//! What a worker is told of the user and the machine: nothing true, since its tests get committed.
//!
//! The search and its witness are told different things, so that no test asserts either.

use std::process::Command;

use anyhow::Result;
use greenrot_harness::scratch::Scratch;

/// A JVM does not start, or does not find its libraries, without the true values of these.
const NEEDED: [&str; 3] = ["SystemRoot", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"];
/// A JVM or the C library would act on a made-up value of a variable that starts like this.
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

/// The search has none of the user's variables, and the witness has each with a made-up value.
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
