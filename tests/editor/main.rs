//! `greenrot lsp`, with Neovim as its client, and the extension for VS Code.

mod actions;
mod neovim;
mod runs;
#[path = "../support/mod.rs"]
mod support;
mod typing;
mod vscode;

use support::Project;
use support::python::pytest;

/// The first test has a finding that only a run shows, and the second one that the source does.
const TESTS: &str = "\
def test_loop():
    for item in list():
        assert item

def test_tuple():
    assert (len('') == 1, 'why')
";
const LOOP: &str = "fully-rotten ERROR for item in list()";
const TUPLE: &str = "cannot-fail ERROR assert (len('') == 1, 'why')";

fn project_with(tests: &str) -> Project {
    let project = Project::empty().with("test_a.py", tests);
    project.with("greenrot.toml", format!("command = {:?}\n", pytest("-q")))
}

/// Puts a line's number before a diagnostic.
fn at(line: u32, diagnostic: &str) -> String {
    format!("{line} {diagnostic}")
}
