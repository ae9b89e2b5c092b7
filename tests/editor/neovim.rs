//! A headless Neovim, which is set up as the manual says.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Project, repository, tool};

pub struct Neovim {
    process: Child,
    replies: BufReader<ChildStdout>,
    _home: Project,
}

impl Neovim {
    pub fn open(project: &Project, path: &str) -> Self {
        let manual = std::fs::read_to_string(repository().join("docs/editors.md")).unwrap();
        let set_up = manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
        let home = Project::empty().with("init.lua", set_up);
        let greenrot = Path::new(env!("CARGO_BIN_EXE_greenrot")).parent().unwrap();
        let mut command = project.command(tool("editor/bin/nvim"));
        command
            .args(["--headless", "--clean", "-l"])
            .arg(repository().join("tests/editor/client.lua"));
        command.arg(home.root.join("init.lua")).env("XDG_STATE_HOME", &home.root);
        command.env("PATH", format!("{}:{}", greenrot.display(), std::env::var("PATH").unwrap()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut neovim = Self { process, replies, _home: home };
        neovim.command(&format!("edit {path}"));
        neovim
    }

    #[track_caller]
    pub fn step(&mut self, words: Value) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{words}").unwrap();
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let reply: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(reply["done"], true, "{words}: {}", reply["result"]);
        reply["result"].clone()
    }

    #[track_caller]
    pub fn command(&mut self, line: &str) {
        self.step(json!(["command", line]));
    }

    /// Puts lines in place of those in the range, which count from 1.
    #[track_caller]
    pub fn replace(&mut self, range: std::ops::Range<u32>, lines: &[&str]) {
        self.step(json!(["replace", range.start - 1, range.end - 1, lines]));
    }

    #[track_caller]
    pub fn ask(&mut self, words: Value) -> String {
        self.step(words).as_str().unwrap_or_default().to_owned()
    }

    /// Asserts the first diagnostics that come for the buffer's present text.
    #[track_caller]
    pub fn assert_shows(&mut self, expected: &[&str]) {
        assert_eq!(self.step(json!(["diagnostics"])), json!(expected));
    }

    /// For diagnostics that come without an edit, such as those of a new run.
    #[track_caller]
    pub fn assert_comes_to_show(&mut self, expected: &[&str]) {
        wait_until(|| self.step(json!(["diagnostics"])) == json!(expected));
        self.assert_shows(expected);
    }
}

/// Gives up after half a minute, and leaves it to the next assertion to say what is wrong.
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Drop for Neovim {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}
