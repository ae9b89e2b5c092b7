//! Unpacks the probe, and gets it into the command through PYTHONPATH alone. Where that variable
//! is lost, the tests run as they always do, unobserved.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::plan::{Plan, PlannedFile};
use crate::model::content_hash;
use crate::process::{Folders, Launch};
use crate::project::Project;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../probes/python/greenrot_probe/", $name, ".py")))),*]
    };
}

const LOADER: &str = include_str!("../../../probes/python/sitecustomize.py");

/// The loader runs them in this order, so each comes after the ones that it imports.
const MODULES: &[(&str, &str)] = embed![
    "system",
    "environment",
    "rerun",
    "plan",
    "trace_file",
    "failures",
    "recorder",
    "instrument",
    "compiler",
    "imports",
    "bodies",
    "caution",
    "sources",
    "pytest_rewriter",
    "pytest_plugin",
    "unittest_hooks",
    "startup",
];

/// `through_a_script`: the command is a makefile's or a script's, which may set PYTHONPATH itself.
pub fn install(
    project: &Project,
    files: &[PlannedFile],
    folders: &Folders,
    launch: &mut Launch,
    through_a_script: bool,
) -> Result<()> {
    let folder = folders.scratch.join("python");
    let plan = Plan::new(files, &project.root, &folders.traces);
    let unpack = || {
        let cache = cache_folder(&folders.cache, &plan)?;
        fs::create_dir_all(folder.join("greenrot_probe"))?;
        fs::write(folder.join("sitecustomize.py"), LOADER)?;
        let mut settings = cache.as_os_str().as_encoded_bytes().to_vec();
        for (name, source) in MODULES {
            fs::write(folder.join(format!("greenrot_probe/{name}.py")), source)?;
            settings.extend([0].iter().chain(name.as_bytes()));
        }
        fs::write(folder.join("index"), &plan.index)?;
        fs::write(folder.join("edits"), &plan.edits)?;
        fs::write(folder.join("settings"), settings)
    };
    unpack()
        .with_context(|| format!("cannot unpack the Python probe into `{}`", folder.display()))?;
    if through_a_script && cfg!(unix) {
        add_shims(&folder, launch)?;
    }
    launch.prepend_path("PYTHONPATH", &folder)?;
    if through_a_script || launch.command.iter().any(|word| word.to_string_lossy().ends_with("tox"))
    {
        let_through_tox(launch);
    }
    Ok(())
}

/// tox passes on only the variables that it is told to.
fn let_through_tox(launch: &mut Launch) {
    let mut overrides = launch.var("TOX_OVERRIDE").map_or(OsString::new(), |mut own| {
        own.push(";");
        own
    });
    overrides.push("testenv.pass_env+=PYTHONPATH");
    launch.set("TOX_OVERRIDE", overrides);
}

/// The folder for this version of the probe, rid of the code of files that have since changed.
fn cache_folder(cache: &Path, plan: &Plan) -> std::io::Result<PathBuf> {
    let version =
        content_hash(MODULES.iter().map(|(_, source)| *source).collect::<String>().as_bytes());
    let folder = cache.join("python").join(&version);
    fs::create_dir_all(&folder)?;
    for entry in
        fs::read_dir(cache.join("python"))?.flatten().filter(|it| it.file_name() != *version)
    {
        fs::remove_dir_all(entry.path()).ok();
    }
    for entry in fs::read_dir(&folder)?.flatten() {
        let name = entry.file_name();
        let key = name.to_str().and_then(|name| name.split('.').next()).unwrap_or_default();
        if key != "probe" && !plan.cache_keys.contains(key) {
            fs::remove_file(entry.path()).ok();
        }
    }
    Ok(folder)
}

/// Puts a script ahead of each Python tool on PATH, which gives the probe back to a recipe such as
/// `PYTHONPATH=src pytest`, and then gets out of the way.
fn add_shims(probe: &Path, launch: &mut Launch) -> Result<()> {
    let folder = probe.join("shims");
    fs::create_dir(&folder)?;
    let quote = |path: &Path| {
        Ok::<_, anyhow::Error>(shlex::try_quote(&path.to_string_lossy())?.into_owned())
    };
    let (probe, shims) = (quote(probe)?, quote(&folder)?);
    for tool in super::command::TOOLS {
        if which::which_in(tool, launch.var("PATH"), &folder).is_ok() {
            let script = format!(
                "#!/bin/sh\n\
                 probe={probe} shims={shims}\n\
                 PATH=${{PATH%%\"$shims\":*}}${{PATH#*\"$shims\":}}\n\
                 case :$PYTHONPATH: in *:\"$probe\":*) ;; *) PYTHONPATH=$probe${{PYTHONPATH:+:$PYTHONPATH}} ;; esac\n\
                 export PYTHONPATH\n\
                 exec {tool} \"$@\"\n"
            );
            write_script(&folder.join(tool), &script)?;
        }
    }
    launch.prepend_path("PATH", &folder)
}

fn write_script(path: &Path, script: &str) -> std::io::Result<()> {
    fs::write(path, script)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
