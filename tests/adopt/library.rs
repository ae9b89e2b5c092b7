//! The four extension points, as a user of the crate sees them.

use std::path::Path;

use greenrot::{
    Analyzer, Check, Executor, Format, Job, Level, ModelBuilder, Output, Remark, Result, Run, Test,
};

use crate::suites::{ROTTEN_TEST, pytest, report, rows, sample};
use crate::support::{Project, run};

#[path = "../../examples/repeated_assertions.rs"]
#[allow(dead_code, reason = "its `main` reads the process's arguments")]
mod example;

const REPEATS: &str = "def test_twice():\n    assert len('a')\n    assert len('a')\n";

fn text_of(output: &dyn Output, report: &greenrot::Report) -> String {
    let mut bytes = Vec::new();
    output.write(report, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_example_s_analyzer_and_output_work_with_the_built_in_ones() {
    let allowed = format!("# greenrot: allow(repeated-assertion) on purpose\n{REPEATS}");
    let project = Project::empty()
        .with("test_a.py", format!("{REPEATS}\n{ROTTEN_TEST}"))
        .with("test_b.py", allowed);
    let run = Check::new(&project.root).command(pytest()).run().unwrap();
    let report = run.analyze(&[&example::RepeatedAssertions]);
    assert_eq!(
        text_of(&example::ErrorList, &report),
        "test_a.py:3: warning: this repeats the line above [repeated-assertion]\n\
         test_a.py:6: error: this test passes, but 1 of its assertions never ran [fully-rotten]\n"
    );
    for format in [
        Format::Terminal,
        Format::Html,
        Format::Sarif,
        Format::Github,
        Format::Junit,
        Format::Markdown,
    ] {
        assert!(text_of(&format, &report).contains("change it, or remove it"), "{format:?}");
    }
    let baseline = project.root.join("known.jsonl");
    report.write_baseline(&baseline).unwrap();
    assert_eq!(report.against_baseline(&baseline).unwrap().findings().count(), 0);
}

struct Census;

impl Analyzer for Census {
    fn analyze(&self, test: &Test) -> Vec<Remark> {
        let facts = test.assertions().into_iter().map(|it| (it.code.line(), it.ran, it.in_helper));
        let message = format!("{} {:?}", test.name().text(), facts.collect::<Vec<_>>());
        vec![Remark::new("census", Level::Note, test.definition(), message)]
    }
}

/// Runs the command twice, the second time with a variable set.
struct Twice;

impl Executor for Twice {
    fn execute(&self, job: &Job) -> Result<bool> {
        let first = job.command()?.output()?.status;
        Ok(first.success() && job.command()?.env("SECOND", "1").output()?.status.success())
    }
}

#[test]
fn an_executor_runs_the_probed_command_its_own_way() {
    let source = "import os\ndef helper():\n    assert os\ndef test_a():\n    helper()\n    \
                  if 'SECOND' in os.environ:\n        assert os.sep\n    if 'THIRD' in os.environ:\n        assert os.name\n";
    let project = Project::empty().with("test_a.py", source);
    let run = Check::new(&project.root).command(pytest()).executor(&Twice).run().unwrap();
    let report = run.analyze(&[&Census]);
    let findings: Vec<_> = report.findings().collect();
    assert_eq!(
        findings[0].message(),
        "test_a [(3, Some(true), true), (7, Some(true), false), (9, Some(false), false)]"
    );
    assert_eq!(findings[1].sites().map(|site| site.text()).collect::<Vec<_>>(), ["assert os.name"]);
    assert_eq!(
        (findings.len(), findings[1].reason(), run.failure()),
        (2, "environment".to_owned(), None)
    );
}

struct Shell;

impl ModelBuilder for Shell {
    fn build(&self, _: &Path) -> Result<String> {
        Ok(std::fs::read_to_string(sample("model-1.json"))?)
    }
}

impl Executor for Shell {
    fn execute(&self, job: &Job) -> Result<bool> {
        let mut runner = std::process::Command::new("sh");
        runner
            .arg("run.sh")
            .current_dir(job.root())
            .env("GREENROT_TRACE_FOLDER", job.trace_folder());
        Ok(runner.status()?.success())
    }
}

#[test]
fn a_model_builder_and_an_executor_add_a_language() {
    let project = Project::sample("adopt-shell");
    let check = || Check::new(&project.root).model_builder(&Shell).executor(&Shell).run().unwrap();
    let (without, with) = (project.root.join("without.json"), project.root.join("with.json"));
    check().save(&without).unwrap();
    report(&project, &["without.json"])
        .assert_code(1)
        .assert_says("--> files.sh:2:3")
        .assert_says("this loop ran 0 times");

    project.write("a.log", "something");
    check().save(&with).unwrap();
    assert_eq!(Run::load([&without, &with]).unwrap().analyze(&[]).findings().count(), 0);
    project.write("b.log", "");
    assert_eq!(check().failure(), Some("failed"));
}

#[test]
fn another_runner_needs_no_rust() {
    let model = std::fs::read_to_string(sample("model-1.json")).unwrap();
    let project = Project::sample("adopt-shell").with("model.json", &model);
    let check = |runner| {
        run(&mut project.greenrot(&[
            "check",
            "--format",
            "json",
            "--model",
            "model.json",
            "--",
            "sh",
            runner,
        ]))
    };
    assert_eq!(
        rows(check("run.sh").assert_code(1), "findings", &["/reason", "/sites/0/line"]),
        ["empty-loop 3"]
    );
    check("files.sh").assert_code(2).assert_says("writes the trace to $GREENROT_TRACE_FOLDER");
    let faults = [
        ("\"points\": 2", "\"points\": 1", "out of range"),
        ("-model\": 1", "-model\": 2", "it has format 2"),
        ("\"loop\"", "\"lop\"", "unknown variant `lop`"),
        ("files.sh", "other.sh", "cannot read `other.sh`"),
    ];
    for (right, wrong, message) in faults {
        project.write("model.json", model.replace(right, wrong));
        check("run.sh").assert_code(2).assert_says(message);
    }
}
