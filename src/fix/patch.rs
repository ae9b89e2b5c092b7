//! A unified diff of bytes, so that a file in any encoding and with any line ends can be patched.

use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

const CONTEXT_LINES: usize = 3;

/// There is no `diff --git` line: with one, `git apply` takes paths to start at the repository's
/// root, and silently skips every file of a project that lies deeper.
pub fn of_file(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let [old, new]: [Vec<&[u8]>; 2] =
        [old, new].map(|bytes| bytes.split_inclusive(|byte| *byte == b'\n').collect());
    let mut patch = format!("--- {}\n+++ {}\n", name("a", path), name("b", path)).into_bytes();
    let operations = capture_diff_slices(Algorithm::Patience, &old, &new);
    let mut growth = 0;
    for hunk in group_diff_ops(operations, CONTEXT_LINES) {
        let old_count: usize = hunk.iter().map(|it| it.old_range().len()).sum();
        let new_count: usize = hunk.iter().map(|it| it.new_range().len()).sum();
        let old_line = hunk[0].old_range().start as isize + 1;
        let new_line = old_line + growth;
        growth += new_count as isize - old_count as isize;
        patch.extend(format!("@@ -{old_line},{old_count} +{new_line},{new_count} @@\n").bytes());
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            patch.push(match change.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            patch.extend(change.value());
            if !change.value().ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

/// A path as git writes it.
fn name(side: &str, path: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    if path.contains(is_special) {
        let escape = |c: char| if is_special(c) { format!("\\{:03o}", c as u8) } else { c.into() };
        format!("\"{side}/{}\"", path.chars().map(escape).collect::<String>())
    } else {
        format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" })
    }
}
