//! `fix --wake` edits each finding in its runner's idiom, and says which hid a bug.

use crate::{NEWER, OLDER, Tools};

fn wake(tools: Tools, sample: &str, command: &str) -> String {
    let project = tools.sample(sample);
    let sources = || {
        project
            .files()
            .into_iter()
            .filter(|it| it.starts_with("test/"))
            .map(|it| (project.read(&it), it))
    };
    let before: Vec<_> = sources().collect();
    tools.check(&project, command);
    let finished = tools.greenrot(&project, "fix --wake");
    // The messages of failures differ between versions of a runner.
    let lines = finished.assert_code(1).stdout.lines().filter(|it| !it.starts_with("    "));
    let diff = |((old, path), (new, _)): ((String, String), (String, String))| {
        similar::TextDiff::from_lines(&old, &new)
            .unified_diff()
            .context_radius(0)
            .header(&path, &path)
            .to_string()
    };
    lines.map(|it| format!("{it}\n")).chain(before.into_iter().zip(sources()).map(diff)).collect()
}

#[test]
fn jest() {
    insta::assert_snapshot!(wake(OLDER, "javascript-expect", "jest -i"));
}

#[test]
fn node() {
    insta::assert_snapshot!(wake(NEWER, "javascript-assert", "node --test"));
}
