use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Configuration;

fn whole_file(name: &'static str, text: &str) -> anyhow::Result<Configuration> {
    super::parse(name, text, true).map(Option::unwrap)
}

fn tool_table(name: &'static str, text: &str) -> anyhow::Result<Option<Configuration>> {
    super::parse(name, text, false)
}

fn error_of(text: &str) -> String {
    whole_file("greenrot.toml", text).unwrap_err().to_string()
}

#[test]
fn a_mistake_is_named_with_its_line_and_its_remedy() {
    let cases = [
        (
            "\ntest_root = ['t']",
            "greenrot.toml:2: unknown key `test_root`; did you mean `test-roots`?",
        ),
        ("missed-fail = 'off'", "it belongs in the table `levels`"),
        (
            "[levels]\nfuly-rotten = 'off'",
            ":2: `fuly-rotten` is no kind or reason; did you mean `fully-rotten`?",
        ),
        ("[levels]\nbaseline = 'b'", "move it above the heading"),
        ("levels.smoke = 'warn'", "did you mean `warning`?"),
        ("levels.smoke = false", ":1: invalid type: boolean `false`, expected a string"),
        ("command = 'make && pytest'", "is not run by a shell"),
        ("command = 'A=1 pytest'", "is not run by a shell"),
        ("command = []", "`command` is empty"),
        ("test-roots = ['../other']", "is not a path inside the project"),
        ("test-roots = [\"src\\it\"]", "write paths with `/`"),
        ("command =\u{a0}'pytest'", "has a no-break space"),
        ("command = “pytest”", "use straight quotes"),
        ("exclude = ['a[']", "`a[`: unclosed character class"),
        ("exclude = ['!a']", "takes no exceptions"),
        ("assertions = ['check_*']", "is not the name of one function"),
        ("fail-on = 'note'\nfail_on = 'error'", "`fail-on` is set twice"),
    ];
    for (text, message) in cases {
        assert!(error_of(text).contains(message), "{text:?} gave {:?}", error_of(text));
    }
}

#[test]
fn excludes_match_as_in_gitignore() {
    let text = r"exclude = ['legacy', './tests/slow/', 'tests\*_gen.py', '/top.py']";
    let excludes = whole_file("greenrot.toml", text).unwrap().exclude;
    for path in ["legacy/a.py", "x/legacy/y/a.py", "tests/slow/a.py", "tests/a_gen.py", "top.py"] {
        assert!(excludes.is_match(path), "{path}");
    }
    for path in ["legacy.py", "x/tests/slow/a.py", "tests/x/a_gen.py", "x/top.py"] {
        assert!(!excludes.is_match(path), "{path}");
    }
}

#[test]
fn a_pyproject_that_only_depends_on_greenrot_configures_nothing() {
    for text in ["[project]\ndependencies = ['greenrot']", "dependencies = ['greenrot'"] {
        assert!(tool_table("pyproject.toml", text).unwrap().is_none());
    }
    assert!(tool_table("pyproject.toml", "[tool.greenrot]\ncommand = [").is_err());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), ..Config::default() })]

    #[test]
    fn a_command_is_the_same_as_a_line_and_as_a_list(arguments in prop::collection::vec("[a-z é'\"-]{0,6}", 0..4)) {
        let words: Vec<String> = ["pytest".to_owned()].into_iter().chain(arguments).collect();
        let line = shlex::try_join(words.iter().map(String::as_str)).unwrap();
        for value in [toml::Value::from(line), toml::Value::from(words.clone())] {
            let text = format!("[tool.greenrot]\ncommand = {value}");
            prop_assert_eq!(&tool_table("pyproject.toml", &text).unwrap().unwrap().command, &words);
            prop_assert_eq!(&whole_file("greenrot.toml", &text).unwrap().command, &words);
        }
    }
}
