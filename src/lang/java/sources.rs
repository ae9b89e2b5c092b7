//! Reads all the test code into the model, and into the plan's parts.

use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::Result;
use encoding_rs::Encoding;
use rayon::prelude::*;
use tree_sitter::Tree;

use super::declarations::Declarations;
use super::hierarchy::Hierarchy;
use super::lost::{Framework, Survey};
use super::lower::{OpenCall, lower};
use super::plan::{self, Part};
use super::scope::Context;
use super::syntax::{DEEPEST_NESTING, comments, decode, parse};
use super::targets::possible_helpers;
use crate::model::{File, Model, content_hash};

/// Ample for each level of the tree, also in a debug build. Only what is used is ever mapped.
const STACK_PER_LEVEL: usize = 32 * 1024;

pub struct Sources {
    pub model: Model,
    pub hierarchy: Hierarchy,
    /// These two have an entry for each file of the model.
    pub parts: Vec<Part>,
    pub open: Vec<Open>,
}

/// What only a run can settle about a file.
#[derive(Default)]
pub struct Open {
    pub calls: Vec<OpenCall>,
    /// Tests by name, each with the framework that has to be there to run it.
    pub suspects: Vec<(String, Framework)>,
    pub has_tests: bool,
}

struct Parsed {
    file: File,
    modified: u64,
    tree: Option<Tree>,
}

/// `configured` are the names of further assertions.
pub fn read(
    root: &Path,
    paths: &[String],
    encoding: Option<&'static Encoding>,
    configured: &[String],
) -> Result<Sources> {
    let pool =
        rayon::ThreadPoolBuilder::new().stack_size(DEEPEST_NESTING * STACK_PER_LEVEL).build()?;
    Ok(pool.install(|| {
        let (parsed, declarations): (Vec<Parsed>, Vec<Declarations>) =
            paths.par_iter().map(|path| read_file(root, path, encoding)).unzip();
        let hierarchy = Hierarchy::new(paths.to_vec(), declarations);
        let context = Context {
            hierarchy: &hierarchy,
            possible_helpers: possible_helpers(&hierarchy, configured),
            configured,
        };
        let survey = Survey::new(&hierarchy);
        let lowered = parsed
            .into_par_iter()
            .enumerate()
            .map(|(index, parsed)| lower_file(&context, &survey, index as u32, parsed));
        let (files, (parts, open)) = lowered.unzip();
        Sources { model: Model { files }, hierarchy, parts, open }
    }))
}

fn read_file(
    root: &Path,
    path: &str,
    encoding: Option<&'static Encoding>,
) -> (Parsed, Declarations) {
    let mut file = File { path: path.to_owned(), language: "java".to_owned(), ..File::default() };
    let on_disk = root.join(path);
    // Taken first, so that a change while the file is read shows later.
    let modified = std::fs::metadata(&on_disk).and_then(|it| it.modified()).ok();
    let modified = modified
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .map_or(0, |it| it.as_millis() as u64);
    let read = std::fs::read(&on_disk).map_err(|error| format!("it could not be read: {error}"));
    let parsed = read.and_then(|bytes| {
        (file.hash, file.text) = (content_hash(&bytes), decode(&bytes, encoding).0);
        let tree = parse(&file.text)?;
        let stem = on_disk.file_stem().unwrap_or_default().to_string_lossy();
        Ok((Declarations::of(&tree, &file.text, &stem)?, tree))
    });
    match parsed {
        Ok((declarations, tree)) => (Parsed { file, modified, tree: Some(tree) }, declarations),
        Err(problem) => {
            file.problem = Some(problem);
            (Parsed { file, modified, tree: None }, Declarations::default())
        }
    }
}

fn lower_file(
    context: &Context,
    survey: &Survey,
    index: u32,
    parsed: Parsed,
) -> (File, (Part, Open)) {
    let Parsed { mut file, modified, tree } = parsed;
    let Some(tree) = tree else { return (file, Default::default()) };
    let lowered = lower(context, index, &file.text, &tree);
    (file.functions, file.points) = (lowered.functions, lowered.points);
    file.classes = context.hierarchy.outline(index);
    file.comments = comments(&tree, &file.text);
    let mut open =
        Open { calls: lowered.calls, suspects: Vec::new(), has_tests: survey.has_tests(index) };
    for (lost, needs) in survey.lost_tests(index) {
        open.suspects.extend(needs.map(|framework| (lost.name.clone(), framework)));
        file.lost_tests.push(lost);
    }
    let top_level =
        context.hierarchy.file(index).classes.iter().filter(|class| class.outer.is_none());
    let classes = top_level.filter_map(|class| class.binary_name.clone()).collect();
    let part = Part { modified, classes, units: plan::encode_units(&file, &lowered.units) };
    (file, (part, open))
}
