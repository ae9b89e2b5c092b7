//! Unpacks the probe and its plan.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use greenrot_core::model::Model;
use greenrot_harness::process::Launch;
use greenrot_harness::project::Project;
use rayon::prelude::*;
use serde_json::json;

use crate::front_end::PlannedFile;

macro_rules! embed {
    ($($name:literal),* $(,)?) => { [$((concat!($name, ".cjs"), include_str!(concat!("../../probe/", $name, ".cjs")))),*] };
}

const MODULES: [(&str, &str); 13] = embed![
    "cases", "hooks", "jest", "loaders", "looks", "mocha", "node", "plan", "preload", "recorder",
    "subset", "trace", "vitest"
];

pub fn install(
    project: &Project,
    (model, plans): (&Model, &[PlannedFile]),
    launch: &mut Launch,
) -> Result<()> {
    // Jest, Mocha and coverage tools all pass over what is in a folder of this name.
    let folder = launch.folders.scratch.join("node_modules").join("greenrot");
    let plan = folder.join("plan");
    fs::create_dir_all(&plan)?;
    MODULES.iter().try_for_each(|(name, source)| fs::write(folder.join(name), source))?;
    let parsed: Vec<_> =
        model.files.iter().zip(plans).filter(|(file, _)| file.problem.is_none()).collect();
    parsed.par_iter().try_for_each(|(file, own)| {
        let write =
            |ending: &str, text: &str| fs::write(plan.join(format!("{}.{ending}", own.key)), text);
        write("json", &json!(own).to_string())
            .and(write("original", &file.text))
            .and(write("probed", &own.probed))
    })?;
    let keys: BTreeMap<_, _> = parsed.iter().map(|(_, it)| (&it.path, &it.key)).collect();
    let is_left_out =
        |path: &&String| launch.subset.as_ref().is_some_and(|it| !it.files.contains(*path));
    let left_out: Vec<_> = plans
        .iter()
        .filter(|it| !it.tests.is_empty())
        .map(|it| &it.path)
        .filter(is_left_out)
        .collect();
    let (root, traces) = (project.root.to_string_lossy(), launch.folders.traces.to_string_lossy());
    fs::write(
        plan.join("index.json"),
        json!({ "root": root, "traces": traces, "keys": keys, "left_out": left_out }).to_string(),
    )?;
    // Node reads this variable's strings as JSON writes them.
    let preload = format!("--require {} ", json!(folder.join("preload.cjs").to_string_lossy()));
    let mut options = std::ffi::OsString::from(&preload);
    options.push(launch.var("NODE_OPTIONS").unwrap_or_default());
    launch.set("NODE_OPTIONS", options);
    #[cfg(unix)]
    add_shim(&folder.join("bin"), &preload, launch)?;
    // This cache is keyed by a file's time, so it would mix up the plain text and the probed one.
    launch.set("BABEL_DISABLE_CACHE", "1");
    Ok(())
}

/// Many scripts set NODE_OPTIONS anew, so a `node` ahead of the real one puts the probe back.
#[cfg(unix)]
fn add_shim(folder: &std::path::Path, preload: &str, launch: &mut Launch) -> Result<()> {
    let Ok(node) = which::which_in("node", launch.var("PATH"), ".") else { return Ok(()) };
    let (node, preload) =
        (shlex::try_quote(&node.to_string_lossy())?.into_owned(), shlex::try_quote(preload)?);
    let script = format!(
        "#!/bin/sh\ncase $NODE_OPTIONS in *{preload}*) ;; *) export NODE_OPTIONS={preload}\"$NODE_OPTIONS\" ;; esac\nexec {node} \"$@\"\n"
    );
    fs::create_dir_all(folder)?;
    fs::write(folder.join("node"), script)?;
    fs::set_permissions(folder.join("node"), fs::Permissions::from_mode(0o755))?;
    launch.prepend_path("PATH", folder)
}
