//! A test for each reader.

use std::sync::Mutex;

use fastrand::Rng;
use greenrot::{Check, Job, Run};
use serde_json::json;

use crate::samples::{Runner, SAMPLES, play, stored};
use crate::support::{Project, run};
use crate::{fuzz, mutation, write_every_format};

/// Takes a run through all that can be done with one. What only the command does is slower, so
/// it is done to one case in four.
fn use_run(random: &mut Rng, project: &Project, opened: &Run) {
    let (report, baseline) = (opened.analyze(&[]), project.root.join("baseline"));
    write_every_format(&report);
    std::fs::remove_file(&baseline).ok();
    report.write_baseline(&baseline).unwrap();
    report.against_baseline(&baseline).unwrap();
    let saved = project.state("last-run.json");
    project.set_last_run("");
    opened.save(&saved).unwrap();
    Run::load([&saved]).unwrap();
    if random.u32(..4) == 0 {
        let commands: [&[&str]; 2] = [&["study", "."], &["fix", "--diff", "--wake", "--todo"]];
        let finished = run(&mut project.greenrot(random.choice(commands).unwrap()));
        assert!((0..=2).contains(&finished.code), "{}", finished.stderr);
    }
}

#[test]
fn saved_runs() {
    let project = Project::empty();
    let mut samples: Vec<_> = SAMPLES.iter().map(|sample| sample.run.clone()).collect();
    samples.push(serde_json::from_str(&stored("run-1.json")).unwrap());
    fuzz(200, |random| {
        let sample = random.choice(&samples).unwrap();
        match random.u32(..10) {
            0 => project
                .write("a", mutation::of_bytes(random, &sample.to_string(), &mutation::JSON_WORDS)),
            _ => project.write("a", mutation::of_json(random, sample).to_string()),
        }
        project.write("b", sample.to_string());
        let names = random.choice([&["a"][..], &["a"], &["a", "a"], &["b", "a"], &["a", "b"]]);
        let opened = Run::load(names.unwrap().iter().map(|name| project.root.join(name)))?;
        use_run(random, &project, &opened);
        Ok(())
    });
}

#[test]
fn traces() {
    let project = Project::empty();
    fuzz(100, |random| {
        let sample = random.choice(&*SAMPLES).unwrap();
        let traces = [(); 2].map(|()| mutation::of_json_lines(random, &sample.trace));
        let traces: Vec<&[u8]> =
            traces.iter().take(random.usize(1..3)).map(Vec::as_slice).collect();
        use_run(random, &project, &play(&project, &sample.model(), &traces)?);
        Ok(())
    });
}

#[test]
fn given_models() {
    let project = Project::empty();
    fuzz(50, |random| {
        let sample = random.choice(&*SAMPLES).unwrap();
        let model = mutation::of_json(random, &sample.model());
        use_run(random, &project, &play(&project, &model, &[sample.trace.as_bytes()])?);
        Ok(())
    });
}

#[test]
fn baselines() {
    let project = Project::empty().with("run", stored("run-1.json"));
    let (path, sample) = (project.root.join("baseline"), stored("baseline-1.jsonl"));
    let opened = Run::load([project.root.join("run")]).unwrap();
    fuzz(100, |random| {
        project.write("baseline", mutation::of_json_lines(random, &sample));
        let read = opened.analyze(&[]).against_baseline(&path).map(|it| write_every_format(&it));
        if opened.analyze(&[]).write_baseline(&path).is_ok() {
            let report = opened.analyze(&[]).against_baseline(&path).unwrap();
            assert_eq!(report.findings().count(), 0, "a new baseline does not hold every finding");
        }
        read
    });
}

#[test]
fn configurations() {
    let project = Project::empty().with("tests/a", "").with("src/test/java/a", "");
    let words =
        ["\"", "'", "[", "]", "{", "{a,", "}", "*", "**/", "\\", "\n", "=", ".", "é", "#", "\r"];
    let sample = &SAMPLES[0];
    fuzz(100, |random| {
        let lines = mutation::of_lines(random, &stored("greenrot-1.toml"));
        let line = random.choice(lines.lines().collect::<Vec<_>>()).unwrap_or_default();
        match random.u32(..3) {
            0 => project.write("greenrot.toml", &lines),
            1 => project.write("greenrot.toml", mutation::of_bytes(random, &lines, &words)),
            _ => project.write("greenrot.toml", mutation::of_bytes(random, line, &words)),
        }
        play(&project, &sample.model(), &[sample.trace.as_bytes()])?.analyze(&[]);
        Ok(())
    });
}

const SMALLTALK: [&str; 24] = [
    "[",
    "]",
    "(",
    ")",
    "{",
    "'",
    "\"",
    "#(",
    "$",
    "^",
    ". ",
    ";",
    "|",
    ":=",
    "é",
    "\r",
    " ifTrue: [ ^ self ]",
    " on: Error do: [ :e | ]",
    " ensure: [ ]",
    " value",
    ". self assert: false. ",
    ". self should: [ ] raise: Error. ",
    "\"greenrot: allow(fully-rotten) why\"",
    " + TShopAssertions - { #a } @ { #b -> #c }",
];

/// No image runs: each method that the script instruments is a test, and hits points at random.
fn imagine_a_trace(random: &mut Rng, script: &str) -> String {
    let (mut records, mut path, mut base) = (vec![json!({"type": "process", "format": 1})], "", 0);
    for (case, line) in script.lines().enumerate() {
        let words: Vec<_> =
            line.split([' ', '\'', '#', '(', ')']).filter(|it| !it.is_empty()).collect();
        let number = |word: &str| word.parse::<u64>().unwrap();
        match words[..] {
            ["GreenrotPlan", "file:", file, "hash:", hash, "base:", start, ..] => {
                (path, base) = (file, number(start));
                records.push(json!({"type": "file", "path": path, "hash": hash, "base": base}));
            }
            ["GreenrotPlan", "method:", index, "points:", first, end, ..] => {
                let points = base + number(first)..base + number(end);
                let hits: Vec<_> = points.filter(|_| random.u32(..3) > 0).collect();
                let (case, body) =
                    (case.to_string(), json!([{"path": path, "index": number(index)}]));
                records.push(json!({"type": "start", "case": case, "test": case, "body": body}));
                records
                    .push(json!({"type": "end", "case": case, "outcome": "passed", "hits": hits}));
            }
            _ => {}
        }
    }
    records.iter().map(|record| format!("{record}\n")).collect()
}

#[test]
fn tonel() {
    let projects = ["pharo", "pharo-idioms"].map(|name| Project::sample(name).with("My.image", ""));
    fuzz(50, |random| {
        let project = random.choice(&projects).unwrap();
        let sources = project.files().into_iter().filter(|path| path.ends_with(".st"));
        let path = random.choice(sources.collect::<Vec<_>>()).unwrap();
        let original = project.read(&path);
        match random.bool() {
            true => project.write(&path, mutation::of_lines(random, &original)),
            false => project.write(&path, mutation::of_bytes(random, &original, &SMALLTALK)),
        }
        let own_random = Mutex::new(random.fork());
        let runner = Runner(|job: &Job| {
            let script = std::fs::read_to_string(job.command()?.get_args().last().unwrap())?;
            let trace = imagine_a_trace(&mut own_random.lock().unwrap(), &script);
            Ok(std::fs::write(job.trace_folder().join("pharo.jsonl"), trace).map(|()| true)?)
        });
        let checked =
            Check::new(&project.root).command(["pharo", "My.image"]).executor(&runner).run();
        project.write(&path, original);
        use_run(random, project, &checked.unwrap());
        Ok(())
    });
}
