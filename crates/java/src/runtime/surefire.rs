//! Test classes that Maven's Surefire passes over because of their names.

use greenrot_core::model::Obstacle;
use greenrot_core::model::names::is_set_aside;
use greenrot_core::trace::record::Record;
use greenrot_harness::project::Project;
use greenrot_harness::text::read_text;

use super::facts::Facts;
use crate::front_end::{Sources, fits_surefire};

const WHY: &str =
    "its name matches none of Surefire's patterns, such as `*Test`, and no suite names it";

/// A class with one of these words in its name is meant for another command.
const APART: [&str; 9] =
    ["IT", "Integration", "E2E", "Example", "Sample", "Stress", "Load", "Base", "Abstract"];

/// Whether Surefire chooses classes by its default patterns, and by nothing else.
pub fn uses_default_patterns(project: &Project, command: &[String]) -> bool {
    !command.iter().any(|it| it.starts_with("-Dtest=") || it.starts_with("-Dsurefire."))
        && !is_configured_with(project, &["<include", "<test>", "suiteXmlFile", "surefire.include"])
}

/// Whether a POM has one of these words in its settings for Surefire or Failsafe.
pub fn is_configured_with(project: &Project, words: &[&str]) -> bool {
    let poms = project.files.iter().filter(|path| path.ends_with("pom.xml"));
    let mut texts = poms.filter_map(|path| read_text(&project.root.join(path)).ok());
    let sets_patterns = |pom: String| {
        let plugins = pom.split("<plugin>").filter(|it| {
            it.contains("maven-surefire-plugin") || it.contains("maven-failsafe-plugin")
        });
        plugins
            .filter_map(|it| it.split("</plugin>").next())
            .any(|it| words.iter().any(|word| it.contains(word)))
    };
    texts.any(sets_patterns)
}

/// An `uncollected` record for each such class that lies beside a test which did run.
pub fn uncollected(facts: &Facts, sources: &Sources) -> Vec<Record> {
    let files = &sources.model.files;
    let source_set = |path: &'_ str| path.split_once("/java/").map(|(folder, _)| folder.to_owned());
    let loaded = (0..).zip(files).filter(|(file, _)| facts.was_loaded(*file));
    let searched: Vec<_> = loaded.filter_map(|(_, file)| source_set(&file.path)).collect();
    let mut records = Vec::new();
    for ((position, file), open) in (0..).zip(files).zip(&sources.open) {
        let class = file.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".java");

        let is_apart = || {
            let is_named = |other: &str| {
                other.contains(class)
                    || other.contains("@SelectPackages")
                    || other.contains("ClasspathSuite")
            };
            is_set_aside(class)
                || APART.iter().any(|it| class.contains(it))
                || files.iter().any(|it| it.path != file.path && is_named(&it.text))
        };
        if !fits_surefire(class)
            && !open.suspects.is_empty()
            && !facts.was_loaded(position)
            && source_set(&file.path).is_some_and(|it| searched.contains(&it))
            && !is_apart()
        {
            let (path, name) = (file.path.clone(), open.suspects[0].0.clone());
            records.push(Record::Uncollected {
                path,
                name,
                why: WHY.to_owned(),
                obstacle: Obstacle::FileName,
            });
        }
    }
    records
}
