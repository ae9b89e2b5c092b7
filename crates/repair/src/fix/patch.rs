//! A unified diff of bytes, so that a file in any encoding and with any line ends can be patched.

use itertools::Itertools;

/// Omits the `diff --git` line. With it, `git apply` resolves paths from the repository's root, and
/// silently skips every file of a project in a subfolder.
pub fn of_file(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut options = diffy::DiffOptions::new();
    options.set_original_filename(format!("a/{path}")).set_modified_filename(format!("b/{path}"));
    let mut patch = options.create_patch_bytes(old, new).to_bytes();
    // `patch` ends an unquoted name at its first space, unless a tab marks the end.
    if path.contains(' ') {
        let ends = patch.iter().positions(|byte| *byte == b'\n').take(2).collect_vec();
        ends.into_iter().rev().for_each(|end| patch.insert(end, b'\t'));
    }
    patch
}
