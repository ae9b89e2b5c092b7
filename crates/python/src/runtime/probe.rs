//! Unpacks the probe, and injects it into the command through PYTHONPATH. If that variable is lost,
//! the tests run normally but unobserved.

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
use crate::front_end::{ChosenNames, Outline, Plan, PlannedFile};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../probe/greenrot_probe/", $name, ".py")))),*]
    };
}

const LOADER: &str = include_str!("../../probe/sitecustomize.py");

/// The modules that make up the probe for one command.
pub struct Edition {
    /// The name of its folders.
    name: &'static str,
    /// The loader runs them in this order, so each must follow those it imports.
    modules: &'static [(&'static str, &'static str)],
}

pub const FOR_MUTATE: Edition = Edition {
    name: "python-mutate",
    modules: embed![
        "system",
        "plan",
        "trace_file",
        "imports",
        "mutant_plan",
        "mutant_switches",
        "mutant_survey",
        "mutant_compiler",
        "mutant_worker",
        "mutant_children",
        "mutant_pytest",
        "mutant_unittest",
        "mutant_startup",
    ],
};

pub const FOR_CHECK: Edition = Edition {
    name: "python",
    modules: embed![
        "system",
        "environment",
        "rerun",
        "subset",
        "plan",
        "trace_file",
        "failures",
        "looks",
        "recorder",
        "nodes",
        "look_edits",
        "instrument",
        "compiler",
        "imports",
        "bodies",
        "uncollected",
        "caution",
        "sources",
        "pytest_rewriter",
        "pytest_plugin",
        "unittest_hooks",
        "startup",
    ],
};

/// The probe's unpacked files for one run.
pub struct Probe {
    pub folder: PathBuf,
    /// The folder in which this version of the probe caches compiled code.
    cache: PathBuf,
}

impl Probe {
    pub fn install(edition: &Edition, project: &Project, launch: &mut Launch) -> Result<Self> {
        // A makefile or a script may set PYTHONPATH itself.
        let (through_a_script, folders) = (!launch.claimed, &launch.folders);
        let sources: String = edition.modules.iter().map(|(_, source)| *source).collect();
        let cache = cache::folder(&folders.cache, edition.name, &content_hash(sources.as_bytes()));
        let probe = Self { folder: folders.scratch.join(edition.name), cache };
        probe.unpack(edition).with_context(|| {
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

    fn unpack(&self, edition: &Edition) -> std::io::Result<()> {
        fs::create_dir_all(self.folder.join("greenrot_probe"))?;
        fs::write(self.folder.join("sitecustomize.py"), LOADER)?;
        let mut settings = self.cache.as_os_str().as_encoded_bytes().to_vec();
        for (name, source) in edition.modules {
            fs::write(self.folder.join(format!("greenrot_probe/{name}.py")), source)?;
            settings.extend([0].iter().chain(name.as_bytes()));
        }
        fs::write(self.folder.join("settings"), settings)
    }

    /// Writes what `check`'s probe needs to know before the plan is ready.
    pub fn write_outline(&self, project: &Project, launch: &Launch) -> Result<()> {
        let modules = project.files.iter().filter(|path| path.ends_with(".py"));
        let outline = Outline {
            root: project.root.to_string_lossy(),
            traces: launch.folders.traces.to_string_lossy(),
            names: modules.filter_map(|path| path.rsplit('/').next()).collect(),
            subset: launch.subset.as_ref().map(ChosenNames::of),
            left_out: launch.selection.as_ref().map(|selection| &selection.left_out),
        };
        write_atomically(&self.folder.join("outline"), &serde_json::to_vec(&outline)?)
    }

    /// Writes the plan that the probe is waiting for, and evicts cached code of changed files.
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

/// The command that runs a script via the probe's loader, if its interpreter ignores PYTHONPATH.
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

/// Shadows each Python tool on PATH with a shim. The shim puts the probe back on PYTHONPATH after a
/// recipe such as `PYTHONPATH=src pytest`, and then execs the real tool.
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
