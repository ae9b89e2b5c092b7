//! Real runs and traces, recorded once for all the cases, and a way to play them back.

use std::path::Path;
use std::sync::{LazyLock, Mutex};

use greenrot::{Check, Executor, Job, ModelBuilder};
use serde_json::{Value, json};

use crate::support::jdk::{JUNIT4, Jdk};
use crate::support::python::pytest;
use crate::support::{Project, repository};

pub struct Sample {
    pub run: Value,
    /// The longest trace file of that run.
    pub trace: String,
}

/// Between them they have every kind of finding, each with its repair.
pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let read = |path: &str| std::fs::read(repository().join("tests/projects").join(path)).unwrap();
    let python =
        ["test_fails.py", "test_skips.py", "test_unittest.py", "test_wake.py"].map(|name| {
            let project = Project::empty().with(name, read(&format!("fix-python/{name}")));
            record(&project.with("till.py", read("fix-python/till.py")), pytest("-q -p no:xdist"))
        });
    let java = Project::empty()
        .with("src/main/java/Till.java", read("fix-java/main/Till.java"))
        .with("src/test/java/TillTest.java", read("fix-java/junit4/TillTest.java"));
    let command = Jdk::new(17, &["junit4"]).compile(&java, &[]).command(&[JUNIT4, "TillTest"]);
    let allow = Project::empty().with("test_allow.py", read("adopt-allow/test_allow.py"));
    python.into_iter().chain([record(&java, command), record(&allow, pytest("-q"))]).collect()
});

pub fn stored(name: &str) -> String {
    std::fs::read_to_string(repository().join("tests/samples").join(name)).unwrap()
}

/// An executor from a closure.
pub struct Runner<F>(pub F);

impl<F: Fn(&Job) -> greenrot::Result<bool> + Sync> Executor for Runner<F> {
    fn execute(&self, job: &Job) -> greenrot::Result<bool> {
        self.0(job)
    }
}

fn record(project: &Project, command: Vec<String>) -> Sample {
    let trace = Mutex::new(None);
    let runner = Runner(|job: &Job| {
        let passed = job.command()?.output()?.status.success();
        let files = job.trace_folder().read_dir()?.flatten();
        let texts = files.map(|file| std::fs::read_to_string(file.path()).unwrap());
        *trace.lock().unwrap() = texts.max_by_key(String::len);
        Ok(passed)
    });
    let run = Check::new(&project.root).command(command).executor(&runner).run().unwrap();
    run.save(project.root.join("run.json")).unwrap();
    let trace = trace.lock().unwrap().take().unwrap();
    Sample { run: serde_json::from_str(&project.read("run.json")).unwrap(), trace }
}

struct GivenModel(String);

impl ModelBuilder for GivenModel {
    fn build(&self, _: &Path) -> greenrot::Result<String> {
        Ok(self.0.clone())
    }
}

impl Sample {
    pub fn model(&self) -> Value {
        json!({"greenrot-model": 1, "files": self.run["run"]["model"]["files"]})
    }
}

/// A check in which a runner of the user's own writes these trace files.
pub fn play(project: &Project, model: &Value, traces: &[&[u8]]) -> greenrot::Result<greenrot::Run> {
    let runner = Runner(|job: &Job| {
        for (number, trace) in traces.iter().enumerate() {
            std::fs::write(job.trace_folder().join(format!("{number}.jsonl")), trace)?;
        }
        Ok(true)
    });
    Check::new(&project.root).model_builder(&GivenModel(model.to_string())).executor(&runner).run()
}
