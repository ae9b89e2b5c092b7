//! Unpacks the probe, and gets it into the command through PYTHONPATH alone. Where that variable
//! is lost, the tests run as they always do, unobserved.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use greenrot_core::model::content_hash;
use greenrot_harness::files::write_atomically;
use greenrot_harness::language::cache;
use greenrot_harness::process::Launch;
use greenrot_harness::project::Project;
use rustc_hash::FxHashSet;

use super::command::{TOOLS, isolating_interpreter};
use crate::front_end::{Outline, Plan, PlannedFile};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../probe/greenrot_probe/", $name, ".py")))),*]
    };
}

const LOADER: &str = include_str!("../../probe/sitecustomize.py");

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

/// The probe as it lies unpacked for one run.
pub struct Probe {
    pub folder: PathBuf,
    /// For the code that this version of the probe has compiled.
    cache: PathBuf,
}

impl Probe {
    pub fn install(project: &Project, launch: &mut Launch) -> Result<Self> {
        // A makefile or a script may set PYTHONPATH itself.
        let (through_a_script, folders) = (!launch.claimed, &launch.folders);
        let sources: String = MODULES.iter().map(|(_, source)| *source).collect();
        let cache = cache::folder(&folders.cache, "python", &content_hash(sources.as_bytes()));
        let probe = Self { folder: folders.scratch.join("python"), cache };
        probe.unpack(project, launch).with_context(|| {
            format!("cannot unpack the Python probe into `{}`", probe.folder.display())
        })?;
        if through_a_script && cfg!(unix) {
            add_shims(&probe.folder, launch)?;
        }
        launch.prepend_path("PYTHONPATH", &probe.folder)?;
        let is_tox = launch.command.iter().any(|word| word.to_string_lossy().ends_with("tox"));
        let program = launch.command.first();
        let script =
            program.and_then(|it| which::which_in(it, launch.var("PATH"), &project.root).ok());
        if let Some(words) = script.and_then(|script| through_loader(&probe.folder, script)) {
            launch.command.splice(..1, words);
        }
        if through_a_script || is_tox {
            let_through_tox(launch);
        }
        Ok(probe)
    }

    fn unpack(&self, project: &Project, launch: &Launch) -> std::io::Result<()> {
        fs::create_dir_all(self.folder.join("greenrot_probe"))?;
        fs::write(self.folder.join("sitecustomize.py"), LOADER)?;
        let mut settings = self.cache.as_os_str().as_encoded_bytes().to_vec();
        for (name, source) in MODULES {
            fs::write(self.folder.join(format!("greenrot_probe/{name}.py")), source)?;
            settings.extend([0].iter().chain(name.as_bytes()));
        }
        let modules = project.files.iter().filter(|path| path.ends_with(".py"));
        let outline = Outline {
            root: project.root.to_string_lossy(),
            traces: launch.folders.traces.to_string_lossy(),
            names: modules.filter_map(|path| path.rsplit('/').next()).collect(),
            left_out: launch.selection.as_ref().map(|selection| &selection.left_out),
        };
        fs::write(self.folder.join("outline"), serde_json::to_vec(&outline)?)?;
        fs::write(self.folder.join("settings"), settings)
    }

    /// Gives the probe the plan that it waits for, and drops the code of files that have changed.
    pub fn hand_over(&self, files: &[PlannedFile]) -> Result<()> {
        let plan = Plan::new(files);
        write_atomically(&self.folder.join("edits"), plan.edits.as_bytes())?;
        write_atomically(&self.folder.join("index"), &serde_json::to_vec(&plan.index)?)?;
        let keys: FxHashSet<_> = plan.index.values().map(|entry| &*entry.cache_key).collect();
        for entry in fs::read_dir(&self.cache).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let key = name.to_str().and_then(|name| name.split('.').next()).unwrap_or_default();
            if key != "probe" && !keys.contains(key) {
                fs::remove_file(entry.path()).ok();
            }
        }
        Ok(())
    }
}

/// The words that start a script with the probe, if its own interpreter would ignore PYTHONPATH.
fn through_loader(probe: &Path, script: PathBuf) -> Option<Vec<OsString>> {
    let interpreter = isolating_interpreter(&script)?.into_iter().map(OsString::from);
    Some(interpreter.chain([probe.join("sitecustomize.py").into(), script.into()]).collect())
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

/// Puts a script ahead of each Python tool on PATH, which gives the probe back to a recipe such as
/// `PYTHONPATH=src pytest`, and then gets out of the way.
fn add_shims(probe: &Path, launch: &mut Launch) -> Result<()> {
    let folder = probe.join("shims");
    fs::create_dir(&folder)?;
    let quote = |path: &Path| {
        Ok::<_, anyhow::Error>(shlex::try_quote(&path.to_string_lossy())?.into_owned())
    };
    let (loader, probe, shims) = (probe, quote(probe)?, quote(&folder)?);
    for tool in TOOLS {
        if let Ok(found) = which::which_in(tool, launch.var("PATH"), &folder) {
            // A recipe may put another environment first on PATH.
            let isolated = match through_loader(loader, found.clone()) {
                Some(words) => {
                    let words = words.iter().map(|word| quote(word.as_ref()));
                    let (words, found) =
                        (words.collect::<Result<Vec<_>>>()?.join(" "), quote(&found)?);
                    format!("[ \"$(command -v {tool})\" != {found} ] || exec {words} \"$@\"\n")
                }
                None => String::new(),
            };
            let script = format!(
                "#!/bin/sh\n\
                 probe={probe} shims={shims}\n\
                 PATH=${{PATH%%\"$shims\":*}}${{PATH#*\"$shims\":}}\n\
                 case :$PYTHONPATH: in *:\"$probe\":*) ;; *) PYTHONPATH=$probe${{PYTHONPATH:+:$PYTHONPATH}} ;; esac\n\
                 export PYTHONPATH\n\
                 {isolated}exec {tool} \"$@\"\n"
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
