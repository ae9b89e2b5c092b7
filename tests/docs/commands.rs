//! Each `greenrot` command line of the manual is run, or else parsed.

use crate::manual::{Page, pages};
use crate::support::{Project, run};
use crate::{shell, shop};

/// A line with one of these words is only parsed here, for the reason beside it.
const ONLY_PARSED: [(&str, &str); 11] = [
    ("tox", "it installs packages; tests/python runs it"),
    ("uv", "the same"),
    ("{posargs}", "it is a line of tox.ini; tests/adopt runs it"),
    ("./gradlew", "it names modules of a larger build; tests/java runs Gradle"),
    ("verify", "it needs integration tests; tests/java runs it"),
    ("\"$CP\"", "it needs compiled classes; tests/java runs it"),
    ("./vm/pharo", "it needs Pharo's own virtual machine"),
    ("my-runner", "it is the reader's own; tests/adopt runs one"),
    ("generate", "it searches for a minute; tests/generate runs it"),
    ("trial", "it needs two versions of a library; tests/generate runs it"),
    ("\"${fpath[1]}/_greenrot\"", "it is a line for zsh"),
];

/// The `greenrot` lines of a block of shell, YAML or INI.
fn command_lines(block: &str) -> Vec<String> {
    let block = block.replace("\\\n", " ").replace("cargo run --quiet -- ", "greenrot ");
    let lines = block.lines().map(|line| line.split(" #").next().unwrap().trim());
    let lines = lines.map(|line| line.trim_start_matches("- ").trim_start_matches("commands = "));
    lines.filter(|line| line.starts_with("greenrot ")).map(String::from).collect()
}

/// With no project and no tools, a line that parses soon ends in some other error.
fn assert_parses(line: &str) {
    let words = shlex::split(line.split(" > ").next().unwrap()).unwrap();
    let project = Project::empty();
    let finished = run(project.greenrot(&[]).args(&words[1..]).env("PATH", ""));
    let is_refused = finished.stderr.contains("For more information, try '--help'");
    assert!(!is_refused && (0..=2).contains(&finished.code), "{line}\n{}", finished.stderr);
}

/// The shop, with all that some line expects to find there. Each block gets a copy.
fn furnished_shop() -> Project {
    let original = shop();
    let project = shop()
        .with_copy_of(&original.root, "click")
        .with_copy_of(&original.root, "examples/shop")
        .with("pytest.ini", "[pytest]\ntestpaths = tests\n")
        .with("Makefile", "test:\n\tpytest\n");
    let setup =
        "mkdir runs; greenrot check --save runs/a.json --write-baseline greenrot-baseline.jsonl";
    shell(&project, &format!("{setup} && cp runs/a.json run-a.json")).assert_code(0);
    project
}

fn project_for(lines: &[String], shop: &Project) -> Project {
    let has = |word: &str| lines.iter().any(|line| line.split(' ').any(|it| it == word));
    if has("mvn") {
        Project::sample("java")
    } else if has("pharo") {
        Project::sample("pharo").with_pharo_image("My.image")
    } else {
        let project = Project::empty().with_copy_of(&shop.root, "");
        let home = ".local/share/bash-completion/completions .config/fish/completions";
        shell(&project, &format!("mkdir -p {home}")).assert_code(0);
        project.set_last_run(shop.last_run());
        if has("--since") { project.committed() } else { project }
    }
}

#[test]
fn every_command_in_a_block_runs_or_parses() {
    let (shop, mut counts) = (furnished_shop(), (0, 0));
    for page in pages() {
        for (_, block) in page.blocks.iter().filter(|(language, _)| language != "text") {
            let excuse = |line: &str| {
                let mut words = line.split(' ');
                words.find_map(|word| ONLY_PARSED.iter().find(|it| it.0 == word)).map(|it| it.1)
            };
            let (parsed, to_run): (Vec<_>, Vec<_>) =
                command_lines(block).into_iter().partition(|line| excuse(line).is_some());
            counts = (counts.0 + to_run.len(), counts.1 + parsed.len());
            for line in parsed {
                println!("only parsed, as {}: {line}", excuse(&line).unwrap());
                assert_parses(&line);
            }
            let project = std::cell::LazyCell::new(|| project_for(&to_run, &shop));
            for line in &to_run {
                let finished = shell(&project, &line.replace("~/", "./"));
                let is_good = (0..=1).contains(&finished.code);
                assert!(is_good, "{}: {line}\n{}{}", page.path, finished.stdout, finished.stderr);
            }
        }
    }
    println!("{} lines ran, and {} were only parsed", counts.0, counts.1);
    assert!(counts.0 > counts.1);
}

#[test]
fn every_command_in_the_prose_parses() {
    for page in pages() {
        let spans = page.spans().filter(|(is_code, it)| *is_code && it.starts_with("greenrot "));
        // Two words only name a subcommand, which may need more.
        for (_, line) in spans {
            let rest = if line.split_whitespace().count() == 2 { " --help" } else { "" };
            assert_parses(&format!("{line}{rest}"));
        }
    }
}

fn options_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
    words.filter(|word| word.len() > 2 && word.starts_with("--") && !word.ends_with('-'))
}

#[test]
fn the_manual_and_the_help_have_the_same_options() {
    let help = |command: &str| run(&mut Project::empty().greenrot(&[command, "--help"])).stdout;
    let text = |page: Page| page.blocks.into_iter().fold(page.prose, |all, it| all + &it.1);
    let manual: String = pages().into_iter().map(text).collect();
    for command in ["lint", "check", "report", "fix", "mutate", "generate", "trial", "study"] {
        for option in options_in(&help(command)).filter(|it| *it != "--help") {
            assert!(options_in(&manual).any(|it| it == option), "no page has {command} {option}");
        }
    }
    for page in pages() {
        for synopsis in page.blocks_in("text").into_iter().flat_map(command_lines) {
            let help = help(synopsis.split(' ').nth(1).unwrap());
            let unknown = options_in(&synopsis).find(|own| options_in(&help).all(|it| it != *own));
            assert!(!help.is_empty() && unknown.is_none(), "{}: {synopsis}", page.path);
        }
    }
}
