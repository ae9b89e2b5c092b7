//! Input that is too large, too deep or made to be slow. Each run has a cap on memory and on time.

use serde_json::{Value, json};

use crate::samples::stored;
use crate::support::{Finished, Project, run};

/// Stacks and the allocator's arenas count as data though they are not used, so there is one thread.
fn capped(project: &Project, arguments: &str) -> Finished {
    let mut command = project.command("sh");
    let script = format!("ulimit -d 600000; ulimit -t 20; exec \"$0\" {arguments}");
    run(command.args(["-c", &script, env!("CARGO_BIN_EXE_greenrot")]).env("RAYON_NUM_THREADS", "1"))
}

/// It takes no room on the disk.
fn write_zeros(project: &Project, path: &str, mebibytes: u64) {
    project.write(path, "");
    let file = std::fs::File::options().write(true).open(project.root.join(path)).unwrap();
    file.set_len(mebibytes << 20).unwrap();
}

const TRACE: &str = r#"{"type":"process","format":1}
{"type":"file","path":"t","hash":"h","base":0}
{"type":"start","case":"1","test":"a","body":[{"path":"t","index":0}]}
{"type":"end","case":"1","outcome":"passed","hits":[0]}
"#;
/// In a loop that never ran.
const ASSERTION: &str = r#"{"span":[0,1],"kind":{"loop":{"body":{"steps":[
    {"span":[0,1],"point":1,"kind":{"assertion":{}}}]}}}}"#;

/// A function of the file `t`, as JSON. Only the first is ever entered.
fn function(index: usize, parent: Option<usize>, steps: &str) -> String {
    let (parent, entry) = (json!(parent), index.min(1));
    format!(r#"{{"span":[0,1],"parent":{parent},"body":{{"entry":{entry},"steps":[{steps}]}}}}"#)
}

fn define(index: usize) -> String {
    format!(r#"{{"span":[0,1],"kind":{{"define":{index}}}}}"#)
}

fn in_loops(depth: usize, step: &str) -> String {
    let open = r#"{"span":[0,1],"kind":{"loop":{"body":{"steps":["#;
    format!("{}{step}{}", open.repeat(depth), "]}}}}".repeat(depth))
}

/// A project with these functions as a saved run, `run`, and as a model with its trace.
fn with_functions(functions: impl IntoIterator<Item = String>) -> Project {
    let functions = functions.into_iter().collect::<Vec<_>>().join(",");
    let files = format!(
        r#""files":[{{"path":"t","hash":"h","text":"x","points":2,"functions":[{functions}]}}]"#
    );
    let test = r#"{"id":"a","outcomes":{"passed":4294967295},"bodies":[[0,0]],"hits":[[0,0]]}"#;
    let trace = format!(r#""trace":{{"watched":{{"0":[]}},"tests":[{test}]}}"#);
    let run = format!(r#"{{"greenrot-run":1,"run":{{"command":[],"model":{{{files}}},{trace}}}}}"#);
    let model = format!(r#"{{"greenrot-model":1,{files}}}"#);
    Project::empty().with("run", run).with("model", model).with("trace", TRACE)
}

const CHECK: &str =
    "check --model model -- sh -c 'cp --sparse=always trace $GREENROT_TRACE_FOLDER/a.jsonl'";

#[track_caller]
fn assert_refused(project: &Project, why: &str) {
    capped(project, "report run").assert_code(2).assert_says(why);
    capped(project, CHECK).assert_code(2).assert_says(why);
}

/// Each function is written in the one before, this many loops deep.
fn nested_functions(count: usize, loops: usize, defines: usize) -> Project {
    with_functions((0..count).map(|index| {
        let inner = if index + 1 < count { define(index + 1) } else { ASSERTION.to_owned() };
        function(index, index.checked_sub(1), &in_loops(loops, &vec![inner; defines].join(",")))
    }))
}

#[test]
fn files_that_are_too_large() {
    let project = with_functions([function(0, None, ASSERTION)]);
    capped(&project, CHECK).assert_code(1);
    write_zeros(&project, "trace", 2049);
    capped(&project, CHECK).assert_code(2).assert_says("larger than 2048 MiB");
    capped(&project, "report trace").assert_code(2).assert_says("larger than 2048 MiB");
    capped(&project, "report /dev/zero").assert_code(2).assert_says("`/dev/zero`");
    write_zeros(&project, "greenrot.toml", 257);
    for arguments in ["report run", "check"] {
        capped(&project, arguments).assert_code(2).assert_says("larger than 256 MiB");
    }
    std::fs::rename(project.root.join("greenrot.toml"), project.root.join("model")).unwrap();
    for arguments in ["report run --baseline model", "report run --write-baseline model", CHECK] {
        capped(&project, arguments).assert_code(2).assert_says("larger than 256 MiB");
    }
}

#[test]
fn a_record_that_is_too_long_or_too_deep_ends_its_trace_file() {
    let project = with_functions([function(0, None, ASSERTION)]);
    for hits in ["0,".repeat(20 << 20) + "0", "[".repeat(100_000) + &"]".repeat(100_000)] {
        project.write("trace", format!("{TRACE}{{\"type\":\"hits\",\"hits\":[{hits}]}}\n"));
        capped(&project, CHECK).assert_code(1).assert_says("a trace file is damaged");
    }
}

#[test]
fn models_that_are_too_deep() {
    assert_refused(&nested_functions(1, 100_000, 1), "nested more than");
    assert_refused(&nested_functions(100_000, 0, 1), "nested more than");
    assert_refused(&nested_functions(100, 500, 1), "nested more than");
}

#[test]
fn models_as_deep_as_any_source_are_judged() {
    for project in [nested_functions(1, 1000, 1), nested_functions(1000, 0, 1)] {
        capped(&project, "report run --format html").assert_code(1);
        capped(&project, "study run").assert_code(0);
    }
}

#[test]
fn a_function_that_is_defined_twice_would_double_the_work_at_each_level() {
    assert_refused(&nested_functions(60, 0, 2), "defined twice");
}

#[test]
fn functions_that_are_written_in_each_other() {
    let project =
        with_functions([function(0, Some(1), &define(1)), function(1, Some(0), &define(0))]);
    assert_refused(&project, "nested more than");
}

/// A report parses a run's source, to see which findings have an edit.
#[test]
fn a_saved_source_that_is_too_deep() {
    for language in ["python", "java", "pharo"] {
        let project = with_functions([function(0, None, ASSERTION)]);
        let text =
            format!("class A {{ int a = {}1{}; }}", "(".repeat(300_000), ")".repeat(300_000));
        let text = if language == "java" { &text } else { &text[14..text.len() - 3] };
        let file = format!(r#""language":"{language}","text":"{text}""#);
        project.write("run", project.read("run").replace(r#""text":"x""#, &file));
        capped(&project, "report run --format json").assert_code(1);
    }
}

#[test]
fn counts_of_cases_do_not_overflow() {
    let project = with_functions([function(0, None, ASSERTION)]);
    let report: Value = capped(&project, "report run run --format json").assert_code(1).json();
    assert_eq!(report["tests"][0]["cases"]["passed"], u32::MAX);
}

#[test]
fn baselines_and_configurations_that_are_too_deep() {
    let project = Project::empty().with("run", stored("run-1.json"));
    project.write("baseline", format!("{{\"greenrot-baseline\":1}}\n{}", "[".repeat(1_000_000)));
    capped(&project, "report run --baseline baseline").assert_code(2).assert_says("line 2");
    for deep in ["[".repeat(100_000), format!("'{}a{}'", "{".repeat(50_000), "}".repeat(50_000))] {
        project.write("greenrot.toml", format!("exclude = {deep}"));
        let finished = capped(&project, "report run");
        assert!(finished.assert_code(2).assert_says("greenrot.toml:1").stderr.len() < 1000);
    }
}

/// What `check` says of these Tonel files, which no image runs.
fn check_tonel(files: impl IntoIterator<Item = (String, String)>) -> Finished {
    let project = Project::empty().with("My.image", "").with_script("pharo", "cp \"$5\" script");
    for (name, text) in files {
        project.write(&format!("A-Tests/{name}.class.st"), text);
    }
    let mut finished = capped(&project, "check -- ./pharo My.image");
    finished.assert_code(2).assert_says("no test was observed");
    finished.stdout = project.read("script");
    finished
}

fn test_class(methods: &str) -> [(String, String); 1] {
    [(
        "ATest".to_owned(),
        format!("Class {{ #name : #ATest, #superclass : #TestCase }}\n{methods}"),
    )]
}

#[test]
fn tonel_that_is_too_large_or_too_deep() {
    check_tonel(test_class(&" ".repeat(5 << 20))).assert_says("larger than 4 MiB");
    let deep = format!("ATest >> testIt [ {}{} ]", "[".repeat(100_000), "]".repeat(100_000));
    check_tonel(test_class(&deep)).assert_says("nested more than 200 deep");
}

#[test]
fn tonel_that_is_made_to_be_slow() {
    let broken = (0..30_000).map(|number| format!("ATest >> test{number} [ ) ]\n"));
    check_tonel(test_class(&broken.collect::<String>())).assert_says("line 30001: expected");
    let nested = "self assert: (a ifTrue: [ ".repeat(40) + &" ])".repeat(40);
    check_tonel(test_class(&format!("ATest >> testIt [ {nested} ]"))).assert_says("check:");
    let chain = (0..3000).map(|number| {
        let head = format!("Trait {{ #name : #T{number}, #traits : 'T{}' }}\n", number + 1);
        (format!("T{number}"), format!("{head}T{number} >> check{number} [ self assert: a ]"))
    });
    check_tonel(chain);
}
