//! The project under test: where it is, and which files it has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use globset::GlobSet;

use crate::files::read_at_most;

const LARGEST_SOURCE_MIB: u64 = 4;

/// The settings that override greenrot's guesses about a project.
#[derive(Debug, Default, Clone)]
pub struct Settings {
    /// Folders or files that hold all the test code, relative to the root, with `/`. Where there
    /// are none, each front end works them out.
    pub test_roots: Vec<String>,
    /// Files that are never test code.
    pub excludes: GlobSet,
    /// Extra functions to treat as assertions, by their plain or qualified names.
    pub assertions: Vec<String>,
}

#[derive(Clone)]
pub struct Project {
    /// Absolute, with no symbolic link in it.
    pub root: PathBuf,
    pub settings: Settings,
    /// Every file that is not hidden, ignored, excluded or installed: relative, with `/`, sorted.
    pub files: Vec<String>,
    /// The texts that an editor holds, which stand in for the files on disk.
    pub unsaved: Arc<BTreeMap<String, Arc<str>>>,
}

impl Project {
    pub fn open(dir: &Path, settings: Settings) -> Result<Self> {
        let root = root_of(dir)?;
        let mut files = list_files(&root);
        files.retain(|path| !settings.excludes.is_match(path));
        Ok(Self { root, settings, files, unsaved: Arc::default() })
    }

    /// Whether the configured test roots hold this file, or `None` if there are none.
    pub fn in_test_roots(&self, path: &str) -> Option<bool> {
        let roots = &self.settings.test_roots;
        let holds = |root: &String| root == "." || Path::new(path).starts_with(root);
        (!roots.is_empty()).then(|| roots.iter().any(holds))
    }

    /// Reads one of the project's files. The error is a clause that says why it cannot be read.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<u8>, String> {
        if let Some(text) = path.as_ref().to_str().and_then(|path| self.unsaved.get(path)) {
            // The BOM outranks any encoding that the text declares for its file.
            return match text.len() as u64 <= LARGEST_SOURCE_MIB << 20 {
                true => Ok(["\u{feff}", text].concat().into_bytes()),
                false => Err(format!(
                    "the file is larger than {LARGEST_SOURCE_MIB} MiB, greenrot's limit"
                )),
            };
        }
        read_at_most(&self.root.join(path), LARGEST_SOURCE_MIB)
            .map_err(|error| format!("the file cannot be read: {error}"))
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).is_file()
    }
}

pub fn root_of(dir: &Path) -> Result<PathBuf> {
    let root = dunce::canonicalize(dir).with_context(|| {
        let hint = which::which(dir).map_or("", |_| " (a test command goes after `--`)");
        format!("cannot open the project folder `{}`{hint}", dir.display())
    })?;
    ensure!(root.is_dir(), "`{}` is not a folder", dir.display());
    Ok(root)
}

/// The path from `root` to something in it, with `/`.
pub fn relative_path(root: &Path, path: &Path) -> Option<String> {
    Some(path.strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

fn list_files(root: &Path) -> Vec<String> {
    // Skip ignore files outside the project, because a checkout may be in an ignored folder.
    let walk = ignore::WalkBuilder::new(root)
        .parents(false)
        .git_global(false)
        .require_git(false)
        .filter_entry(|entry| !(is_folder(entry) && holds_installed_code(entry.path())))
        .build_parallel();
    let (sender, found) = std::sync::mpsc::channel();
    walk.run(|| {
        Box::new(|entry| {
            let file = entry.ok().filter(|it| it.file_type().is_some_and(|kind| kind.is_file()));
            if let Some(path) = file.and_then(|it| relative_path(root, it.path())) {
                sender.send(path).ok();
            }
            ignore::WalkState::Continue
        })
    });
    let mut files: Vec<String> = found.try_iter().collect();
    files.sort_unstable();
    files
}

fn is_folder(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

fn holds_installed_code(folder: &Path) -> bool {
    let name = folder.file_name().and_then(|name| name.to_str());
    matches!(name, Some("node_modules" | "site-packages" | "__pycache__"))
        || ["pyvenv.cfg", "conda-meta"].iter().any(|mark| folder.join(mark).exists())
}
