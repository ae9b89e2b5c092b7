//! What the project's pytest configuration says about where tests are and what they are called.

use std::collections::BTreeSet;
use std::path::Path;

use globset::{GlobSet, GlobSetBuilder};
use greenrot_harness::project::Project;
use greenrot_harness::text::read_text;

/// pytest's configuration files, each with its section, in the order in which pytest tries them.
const CONFIGURATIONS: [(&str, &str); 8] = [
    ("pytest.toml", "pytest"),
    (".pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool.pytest.ini_options"),
    ("pyproject.toml", "tool.pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
];

pub struct Conventions {
    pub configures_pytest: bool,
    /// pytest turns warnings into errors.
    pub fails_on_warnings: bool,
    pub test_paths: Vec<String>,
    pub import_paths: Vec<String>,
    files: GlobSet,
    /// The files that pytest collects as it is configured, or else that pytest or unittest does.
    default_files: GlobSet,
    added_options: Vec<String>,
    functions: GlobSet,
    classes: GlobSet,
}

impl Conventions {
    pub fn of(project: &Project) -> Self {
        let options = options_in(&project.root);
        // Each package of a monorepo may configure its own naming patterns for tests.
        let configurations = project.files.iter().filter_map(|path| path.rsplit_once('/'));
        let packages: BTreeSet<_> = configurations
            .filter(|(_, name)| CONFIGURATIONS.iter().any(|(file, _)| file == name))
            .map(|(folder, _)| project.root.join(folder))
            .collect();
        let others: Vec<_> = packages.iter().filter_map(|folder| options_in(folder)).collect();
        let words = |key: &str| {
            options.iter().chain(&others).flat_map(|it| values(it, key)).collect::<Vec<_>>()
        };
        let paths = |key: &str| {
            let tidy =
                |path: &String| path.trim_start_matches("./").trim_end_matches('/').to_owned();
            options.iter().flat_map(|it| values(it, key)).map(|it| tidy(&it)).collect()
        };
        let in_any_folder = |pattern: String| format!("**/{pattern}");
        let usual_files = ["test*.py", "*_test.py", "*_tests.py"].map(String::from);
        let as_prefix = |pattern: String| {
            if pattern.contains(['*', '?', '[']) { pattern } else { pattern + "*" }
        };
        let usual_functions = ["test", "runTest"].map(String::from);
        let default_files = match words("python_files") {
            configured if !configured.is_empty() => configured,
            _ if options.is_some() => ["test_*.py", "*_test.py"].map(String::from).into(),
            _ => ["test*.py", "*_test.py"].map(String::from).into(),
        };
        Self {
            default_files: globs(default_files.into_iter().map(in_any_folder)),
            added_options: words("addopts"),
            configures_pytest: options.is_some(),
            fails_on_warnings: words("filterwarnings")
                .iter()
                .chain(&words("addopts"))
                .any(|it| it.trim_start_matches("-W").starts_with("error")),
            test_paths: paths("testpaths"),
            import_paths: paths("pythonpath"),
            files: globs(words("python_files").into_iter().chain(usual_files).map(in_any_folder)),
            functions: globs(
                words("python_functions").into_iter().chain(usual_functions).map(as_prefix),
            ),
            classes: globs(
                words("python_classes").into_iter().chain(["Test".to_owned()]).map(as_prefix),
            ),
        }
    }

    pub fn is_named_like_a_test_file(&self, path: &str) -> bool {
        self.files.is_match(path)
    }

    /// Whether the usual command, with no arguments, would look into this file.
    pub fn is_collected_by_default(&self, path: &str) -> bool {
        let holds = |folder: &String| {
            matches!(&**folder, "" | ".")
                || folder.contains('*')
                || Path::new(path).starts_with(folder)
        };
        let ignores = |option: &String| {
            option.strip_prefix("--ignore=").is_some_and(|it| Path::new(path).starts_with(it))
        };
        self.default_files.is_match(path)
            && (self.test_paths.is_empty() || self.test_paths.iter().any(holds))
            && !self.added_options.iter().any(ignores)
    }

    /// Whether pytest's own options choose tests by this mark, as `-m "not slow"` does.
    pub fn options_name(&self, mark: &str) -> bool {
        self.added_options.iter().any(|it| it.contains("not ") && it.contains(mark))
    }

    pub fn is_named_like_a_test(&self, function: &str) -> bool {
        function.starts_with("test") || self.functions.is_match(function)
    }

    pub fn is_named_like_a_test_class(&self, class: &str) -> bool {
        self.classes.is_match(class)
    }
}

fn options_in(folder: &Path) -> Option<Options> {
    CONFIGURATIONS.iter().find_map(|(file, section)| {
        let text = &read_text(&folder.join(file)).ok()?;
        if file.ends_with(".toml") {
            toml_section(text, section)
        } else {
            ini_section(text, section)
        }
    })
}

fn values(options: &Options, key: &str) -> Vec<String> {
    let option = options.iter().find(|(name, _)| name == key);
    option.map(|(_, words)| words.clone()).unwrap_or_default()
}

fn globs(patterns: impl Iterator<Item = String>) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let glob = globset::GlobBuilder::new(&pattern).literal_separator(true).build();
        glob.into_iter().for_each(|glob| _ = set.add(glob));
    }
    set.build().unwrap_or_default()
}

type Options = Vec<(String, Vec<String>)>;

fn toml_section(text: &str, section: &str) -> Option<Options> {
    let document: toml::Table = text.parse().ok()?;
    let table = section.split('.').try_fold(&document, |table, key| table.get(key)?.as_table())?;
    let words = |value: &toml::Value| match value {
        toml::Value::String(text) => shlex::split(text).unwrap_or_default(),
        toml::Value::Array(items) => {
            items.iter().filter_map(|it| it.as_str().map(String::from)).collect()
        }
        _ => Vec::new(),
    };
    Some(table.iter().map(|(key, value)| (key.clone(), words(value))).collect())
}

fn ini_section(text: &str, section: &str) -> Option<Options> {
    // Other tools' sections have syntax of their own, so only pytest's is parsed.
    let header = format!("[{section}]");
    let mut lines = text.lines().skip_while(|line| !line.starts_with(&header));
    lines.next()?;
    let is_comment = |line: &&str| line.trim().is_empty() || line.trim().starts_with(['#', ';']);
    let lines = lines.take_while(|line| !line.starts_with('[')).filter(|line| !is_comment(line));
    let options = ini::ParseOption {
        enabled_quote: false,
        enabled_escape: false,
        enabled_indented_mutiline_value: true,
        ..ini::ParseOption::default()
    };
    let parsed = ini::Ini::load_from_str_opt(&lines.collect::<Vec<_>>().join("\n"), options);
    let parsed = parsed.unwrap_or_default();
    let pairs = parsed.section(None::<String>).into_iter().flat_map(ini::Properties::iter);
    Some(
        pairs
            .map(|(key, value)| (key.to_owned(), shlex::split(value).unwrap_or_default()))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::Conventions;
    use greenrot_harness::project::{Project, Settings};

    #[test]
    fn every_configuration_file_is_read_with_any_line_end() {
        let files = [
            ("pytest.ini", "[pytest]\npython_files =\n  # why\n  check_*.py\n  spec_*.py\n"),
            ("tox.ini", "[tox]\nnot ini\n[pytest]\npython_files = spec_*.py\n[flake8]\n"),
            ("setup.cfg", "[tool:pytest]\npython_files: spec_*.py\n"),
            (
                "pyproject.toml",
                "\u{feff}[tool.pytest.ini_options]\npython_files = 'a.py spec_*.py'\n",
            ),
            ("pyproject.toml", "[tool.pytest]\npython_files = ['spec_*.py']\n"),
        ];
        for (name, text) in files {
            for line_end in ["\n", "\r\n", "\r"] {
                let folder = tempfile::tempdir().unwrap();
                std::fs::write(folder.path().join(name), text.replace('\n', line_end)).unwrap();
                let project = Project::open(folder.path(), Settings::default()).unwrap();
                let conventions = Conventions::of(&project);
                assert!(conventions.is_named_like_a_test_file("a/spec_it.py"), "{text:?}");
                assert!(!conventions.is_named_like_a_test_file("spec_a/it.py"), "{text:?}");
            }
        }
    }
}
