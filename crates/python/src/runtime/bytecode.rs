//! Finds test files that were loaded by a Python without the probe. The probe never writes to
//! `__pycache__`, so fresh bytecode there comes from another interpreter.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use greenrot_core::model::Model;
use greenrot_core::trace::BlindSpot;

const CAUSE: &str = "a Python that the probe did not get into loaded this file";
const HELP: &str = "start that Python without `-I`, `-E` or `env -i`, and have the command add to \
    `PYTHONPATH` instead of replacing it";

pub fn compiled_since(start: SystemTime, root: &Path, model: &Model) -> Vec<BlindSpot> {
    let mut fresh = BTreeMap::new();
    let with_tests = model.files.iter().filter(|file| file.functions.iter().any(|it| it.test));
    let compiled = with_tests.filter(|file| {
        let (folder, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
        let modules = fresh.entry(folder).or_insert_with(|| modules_in(&root.join(folder), start));
        modules.iter().any(|module| name.strip_suffix(".py") == Some(module))
    });
    let spot = |path: &String| BlindSpot {
        path: path.clone(),
        subject: path.clone(),
        cause: CAUSE.to_owned(),
        help: Some(HELP.to_owned()),
    };
    compiled.map(|file| spot(&file.path)).collect()
}

/// The modules that pytest has compiled since `start`. Other bytecode may be an installer's.
fn modules_in(folder: &Path, start: SystemTime) -> Vec<String> {
    let entries = std::fs::read_dir(folder.join("__pycache__")).into_iter().flatten().flatten();
    let fresh =
        entries.filter(|it| it.metadata().and_then(|it| it.modified()).is_ok_and(|it| it > start));
    let names = fresh.filter_map(|entry| entry.file_name().into_string().ok());
    let rewritten = names.filter(|name| name.contains("-pytest-"));
    rewritten.filter_map(|name| Some(name.split_once('.')?.0.to_owned())).collect()
}
