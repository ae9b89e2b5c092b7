//! Lists the functions of Python production code for `mutate`, and gets its probe into a command.

mod replacements;
mod trivial;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use greenrot_core::model::{Class, File, Function};
use greenrot_harness::language::{Mutator, ProductionFile, Subject};
use greenrot_harness::process::Launch;
use greenrot_harness::project::Project;
use rayon::prelude::*;
use ruff_python_ast::Stmt;

use crate::ast::{span, statements_of_scope};
use crate::front_end::{Source, production_files};
use crate::runtime::command::reach_into_environment;
use crate::runtime::probe::{FOR_MUTATE, Probe};
use crate::{NAME, Python};

impl Mutator for Python {
    fn production_code(&self, project: &Project) -> Vec<ProductionFile> {
        production_files(project)
            .into_par_iter()
            .map(|path| list(Source::read(project, path)))
            .collect()
    }

    fn replacements(&self, subject: &Subject, returned: &BTreeSet<String>) -> Vec<String> {
        replacements::bodies(subject, returned)
    }

    fn attach_mutator(&self, project: &Project, plan: &Path, launch: &mut Launch) -> Result<()> {
        reach_into_environment(project, launch)?;
        let probe = Probe::install(&FOR_MUTATE, project, launch)?;
        Ok(std::fs::copy(plan, probe.folder.join("plan.json")).map(drop)?)
    }
}

fn list(source: Source) -> ProductionFile {
    let mut listed =
        ProductionFile { file: File::default(), package: String::new(), subjects: Vec::new() };
    add_scope(&mut listed, source.body(), "", None);
    let Source { path, hash, text, tree, comments, .. } = source;
    listed.file = File {
        path,
        language: NAME.to_owned(),
        hash,
        text,
        comments,
        problem: tree.err(),
        ..listed.file
    };
    listed
}

fn add_scope(listed: &mut ProductionFile, body: &[Stmt], prefix: &str, parent: Option<u32>) {
    for statement in statements_of_scope(body) {
        match statement {
            Stmt::ClassDef(class) => {
                let name = format!("{prefix}{}", class.name);
                add_scope(listed, &class.body, &format!("{name}."), parent);
                listed.file.classes.push(Class { name, span: span(class), ..Class::default() });
            }
            Stmt::FunctionDef(function) => {
                let (name, index) =
                    (format!("{prefix}{}", function.name), listed.subjects.len() as u32);
                let inner = format!("{name}.");
                let (name_span, span) = (span(&function.name), span(function));
                listed.file.functions.push(Function {
                    name,
                    name_span,
                    span,
                    parent,
                    ..Function::default()
                });
                listed.subjects.push(Subject {
                    trivial: trivial::is_trivial(function),
                    ..replacements::subject(function)
                });
                add_scope(listed, &function.body, &inner, Some(index));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;
