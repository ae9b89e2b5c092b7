//! Lists the methods of Java production code for `mutate`, and gets the agent into a command.

mod trivial;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use greenrot_core::model::{Class, File, Function};
use greenrot_harness::files::make_folder;
use greenrot_harness::language::{Mutator, ProductionFile, Subject};
use greenrot_harness::process::Launch;
use greenrot_harness::project::Project;
use greenrot_jvm::build_tool::BuildTool;
use greenrot_jvm::parser::{NodeExt, comments, parse, simple_name};
use rayon::prelude::*;
use tree_sitter::Node;

use crate::Java;
use crate::front_end::{Layout, Text, declared_type, parameters, production_files};
use crate::runtime::agent;
use crate::runtime::tool::Tool;

const TYPE_DECLARATIONS: [&str; 4] =
    ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];

impl Mutator for Java {
    fn production_code(&self, project: &Project) -> Vec<ProductionFile> {
        let layout = Layout::of(project);
        let paths = production_files(project, &layout).into_par_iter();
        paths.map(|path| list(Text::read(project, path, layout.encoding).file)).collect()
    }

    /// The agent's `Prologue` has the same values in the same order.
    fn replacements(&self, subject: &Subject, _: &BTreeSet<String>) -> Vec<String> {
        let returns = subject.returns.first().map_or("", String::as_str);
        let values: &[&str] = match returns {
            "void" => return vec!["return;".to_owned()],
            "boolean" => &["false", "true"],
            "byte" | "short" | "int" | "long" | "float" | "double" => &["0", "1"],
            "char" => &["' '", "'A'"],
            "String" | "java.lang.String" => &["\"\"", "\"A\""],
            _ if returns.ends_with("[]") => &[&format!("new {}", returns.replacen("[]", "[0]", 1))],
            _ => &["null"],
        };
        values.iter().map(|value| format!("return {value};")).collect()
    }

    fn attach_mutator(&self, _: &Project, plan: &Path, launch: &mut Launch) -> Result<()> {
        agent::ensure_built()?;
        let (tool, folder) =
            (Tool::of(&launch.words()), launch.folders.scratch.join("java-mutate"));
        make_folder(&folder)?;
        // The agent knows its task by this file, and names the tests as the build tool does.
        std::fs::copy(plan, folder.join("plan.json"))?;
        std::fs::write(
            folder.join("separator"),
            if tool == Tool::Build(BuildTool::Gradle) { "." } else { "#" },
        )?;
        if tool == Tool::Build(BuildTool::Maven) {
            // Maven's own JVM ends before the optimizing compiler pays off. The quick one's frames are
            // larger, so javac needs more stack for a long chain of calls. The user's options win.
            let mut options = OsString::from("-XX:TieredStopAtLevel=1 -Xss16m ");
            options.push(launch.var("MAVEN_OPTS").unwrap_or_default());
            launch.set("MAVEN_OPTS", options);
        }
        let option = agent::option(&launch.folders.cache, &folder)?;
        std::fs::write(folder.join("option"), &option)?;
        tool.inject(&option, &folder, launch)
    }
}

fn list(file: File) -> ProductionFile {
    let mut listed = ProductionFile { file, package: String::new(), subjects: Vec::new() };
    let text = std::mem::take(&mut listed.file.text);
    match parse(&text) {
        Err(problem) => listed.file.problem = Some(problem),
        Ok(tree) => {
            listed.file.comments = comments(&tree, &text);
            let package =
                tree.root_node().part("package_declaration").and_then(|it| it.parts().pop());
            listed.package = package.map_or("", |it| it.text(&text)).split_whitespace().collect();
            tree.root_node().descend(|node| {
                add(&mut listed, node, &text);
                true
            });
        }
    }
    listed.file.text = text;
    listed
}

fn add(listed: &mut ProductionFile, node: Node, text: &str) {
    let File { functions, classes, .. } = &mut listed.file;
    let is_class = TYPE_DECLARATIONS.contains(&node.kind());
    let body = node.field("body").filter(|_| is_class || node.kind() == "method_declaration");
    let Some((name, body)) = body.and_then(|body| Some((node.field("name")?, body))) else {
        return;
    };
    let (span, name_span) = (node.span(), name.span());
    let outer = classes.iter().rfind(|class| class.span.contains(span));
    let qualified = outer.map_or(String::new(), |it| format!("{}.", it.name)) + name.text(text);
    if is_class {
        return classes.push(Class { name: qualified, span, ..Class::default() });
    }
    let types = node.field("parameters").map(|it| parameters(it, text)).unwrap_or_default();
    let types: Vec<_> = types.iter().map(|(_, it)| simple_name(it).to_owned()).collect();
    let parent = functions.iter().rposition(|it| it.span.contains(span)).map(|it| it as u32);
    let name = format!("{qualified}({})", types.join(", "));
    functions.push(Function { name, name_span, span, parent, ..Function::default() });
    let is_a_body =
        |it: &Node| it.kind().ends_with("_body") || it.kind() == "enum_body_declarations";
    let holder = std::iter::successors(node.parent(), Node::parent).find(|it| !is_a_body(it));
    let owner =
        holder.filter(|it| TYPE_DECLARATIONS.contains(&it.kind())).map_or("", |it| it.name(text));
    listed.subjects.push(Subject {
        owner: owner.to_owned(),
        parameters: types,
        generator: false,
        returns: [declared_type(node, node, text)].into(),
        trivial: trivial::is_trivial(node, body, text),
    });
}

#[cfg(test)]
mod tests;
