//! An index of the project's modules and packages.

use greenrot_harness::project::Project;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::front_end::layout::{Layout, ancestors};

/// Each module or package is keyed by its path without `.py` or `/__init__.py`.
pub struct Modules<'a> {
    pub existing: FxHashSet<&'a str>,
    pub packages: FxHashSet<&'a str>,
    pub test_code: FxHashMap<&'a str, u32>,
}

impl<'a> Modules<'a> {
    pub fn new(project: &'a Project, layout: &'a Layout) -> Self {
        let files = || project.files.iter().filter(|path| path.ends_with(".py"));
        let existing =
            files().flat_map(|path| ancestors(path).chain([module_path(path)])).collect();
        let packages = files().filter_map(|path| path.strip_suffix("/__init__.py")).collect();
        let test_code =
            layout.sources.iter().map(|source| module_path(&source.path)).zip(0..).collect();
        Self { existing, packages, test_code }
    }

    pub fn file(&self, path: &str) -> Option<u32> {
        self.test_code.get(path).copied()
    }
}

pub fn module_path(file: &str) -> &str {
    file.strip_suffix("/__init__.py").or(file.strip_suffix(".py")).unwrap_or(file)
}
