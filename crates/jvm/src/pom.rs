//! Reads the few settings of a Maven POM that greenrot needs.

use std::collections::BTreeMap;
use std::path::Path;

use greenrot_harness::text::read_text;
use roxmltree::{Document, Node, ParsingOptions};

use crate::build_tool::POM;

#[derive(Default)]
pub struct Pom {
    pub artifact: Option<String>,
    pub source_encoding: Option<String>,
    pub modules: Vec<String>,
    /// The artifact of each dependency, and whether its scope is `test`.
    pub dependencies: Vec<(String, bool)>,
    /// The children of `<build>` by their tags, such as `testSourceDirectory`.
    build: BTreeMap<String, String>,
}

impl Pom {
    /// A POM that cannot be read counts as empty here, because Maven itself will report it.
    pub fn in_folder(folder: &Path) -> Self {
        let text = read_text(&folder.join(POM)).unwrap_or_default();
        let options = ParsingOptions { allow_dtd: true, ..Default::default() };
        let Ok(document) = Document::parse_with_options(&text, options) else {
            return Self::default();
        };
        let project = document.root_element();
        let section = |name| child(project, name).into_iter().flat_map(|it| it.children());
        let dependency = |it| {
            Some((value(it, "artifactId")?, value(it, "scope").is_some_and(|it| it == "test")))
        };
        let setting = |it: Node| Some((it.tag_name().name().to_owned(), text_of(it)?));
        Self {
            artifact: value(project, "artifactId"),
            source_encoding: child(project, "properties")
                .and_then(|it| value(it, "project.build.sourceEncoding")),
            modules: section("modules").filter_map(text_of).collect(),
            dependencies: section("dependencies").filter_map(dependency).collect(),
            build: section("build").filter_map(setting).collect(),
        }
    }

    /// The folder that a setting of `<build>` names, unless it depends on an unknown property.
    pub fn folder(&self, setting: &str) -> Option<&str> {
        let written = self.build.get(setting)?.as_str();
        let starts = ["${project.basedir}/", "${basedir}/", "./"];
        let folder = starts.iter().fold(written, |it, start| it.trim_start_matches(start));
        (!folder.contains("${")).then_some(folder)
    }
}

fn child<'a, 'x>(parent: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    parent.children().find(|child| child.tag_name().name() == name)
}

fn text_of(node: Node) -> Option<String> {
    Some(node.text().filter(|_| node.is_element())?.trim().to_owned())
}

fn value(parent: Node, name: &str) -> Option<String> {
    text_of(child(parent, name)?)
}
