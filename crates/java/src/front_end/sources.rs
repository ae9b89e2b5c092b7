//! Reads all the test code into the model, and into the plan's parts.

use std::path::Path;
use std::time::UNIX_EPOCH;

use greenrot_core::model::{File, Model, Sign, content_hash};
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;
use greenrot_jvm::parser::{comments, parse};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tree_sitter::Tree;

use super::declarations::Declarations;
use super::hierarchy::Hierarchy;
use super::layout::Layout;
use super::lost::{Framework, LostTests};
use super::lower::{OpenCall, lower};
use super::plan::{self, Part};
use super::scope::Context;
use super::suspicions::operands::OpenCheck;
use super::targets::possible_helpers;
use super::{collection, unread};
use crate::NAME;

/// A tree takes some forty times the memory of its text. With more text than this, each tree is
/// dropped after its declarations are read, and parsed again.
const MOST_TEXT_WITH_TREES: usize = 4 << 20;

/// A file as it is on disk.
pub struct Text {
    /// Holds the text, or the problem that kept it from being read. Nothing is parsed yet.
    pub file: File,
    /// The modification time when the file was read, in milliseconds since 1970.
    pub modified: u64,
}

/// Everything derived from the texts. The model's files have no text until `finish` is called.
#[derive(Serialize, Deserialize)]
pub struct Sources {
    pub model: Model,
    pub hierarchy: Hierarchy,
    /// These two have an entry for each file of the model.
    pub parts: Vec<Part>,
    pub open: Vec<Open>,
}

/// The questions about a file that only a run can answer.
#[derive(Default, Serialize, Deserialize)]
pub struct Open {
    pub calls: Vec<OpenCall>,
    pub checks: Vec<OpenCheck>,
    /// Tests that may be lost, by name, each with the framework that is needed to run it.
    pub suspects: Vec<(String, Framework)>,
}

impl Text {
    pub fn read_all(project: &Project, layout: &Layout) -> Vec<Self> {
        layout.files.par_iter().map(|path| Self::read(project, path, layout.encoding)).collect()
    }

    pub fn read(project: &Project, path: &str, declared: Option<Encoding>) -> Self {
        let mut file = File { path: path.to_owned(), language: NAME.to_owned(), ..File::default() };
        // Read the time before the content, so that a concurrent change is detected later.
        let modified = project.root.join(path).metadata().and_then(|it| it.modified()).ok();
        let modified = modified
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
            .map_or(0, |it| it.as_millis() as u64);
        match project.read(path) {
            Ok(bytes) => {
                (file.hash, file.text) =
                    (content_hash(&bytes), encoding(&bytes, declared).decode(&bytes).0)
            }
            Err(problem) => file.problem = Some(problem),
        }
        Self { file, modified }
    }

    fn declarations(&self) -> Result<(Declarations, Tree), String> {
        let File { path, text, problem, .. } = &self.file;
        if let Some(language) = unread::other_language(path) {
            return Err(format!("it is in {language}, and greenrot judges only tests in Java"));
        }
        problem.clone().map_or(Ok(()), Err)?;
        let tree = parse(text)?;
        let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        Ok((Declarations::of(&tree, text, &stem)?, tree))
    }
}

impl Sources {
    /// `configured` holds the extra assertions that the project's configuration names.
    pub fn of(texts: &[Text], configured: &[String]) -> Self {
        let size: usize = texts.iter().map(|text| text.file.text.len()).sum();
        let keeps_trees = size <= MOST_TEXT_WITH_TREES;
        let declare = |text: &Text| match text.declarations() {
            Ok((declarations, tree)) => (declarations, Ok(keeps_trees.then_some(tree))),
            Err(problem) => (Declarations::default(), Err(problem)),
        };
        let (declarations, trees): (_, Vec<_>) = texts.par_iter().map(declare).unzip();
        let paths = texts.iter().map(|text| text.file.path.clone()).collect();
        let hierarchy = Hierarchy::new(paths, declarations);
        let context = Context {
            hierarchy: &hierarchy,
            possible_helpers: possible_helpers(&hierarchy, configured),
            configured,
        };
        let lost_tests = LostTests::new(&hierarchy);
        let lowered = trees.into_par_iter().zip(texts).enumerate().map(|(index, (tree, text))| {
            let File { path, language, hash, text, .. } = &text.file;
            let (path, language, hash) = (path.clone(), language.clone(), hash.clone());
            let file = File { path, language, hash, ..File::default() };
            match tree.and_then(|kept| kept.map_or_else(|| parse(text), Ok)) {
                Ok(tree) => lower_file(&context, &lost_tests, index as u32, file, text, &tree),
                Err(problem) => {
                    let part =
                        Part { classes: unread::classes(&file.path, text), units: Vec::new() };
                    (File { problem: Some(problem), ..file }, (part, Open::default()))
                }
            }
        });
        let (files, (parts, open)) = lowered.unzip();
        Self { model: Model { files }, hierarchy, parts, open }
    }

    /// Adds what the cache does not hold: the texts, and what depends on the files around them.
    pub fn finish(&mut self, texts: Vec<Text>, layout: &Layout) {
        if !layout.has_production_code {
            for function in self.model.files.iter_mut().flat_map(|file| &mut file.functions) {
                function.suspicions.retain(|it| it.proof.sign() != Some(Sign::NoProductionCode));
            }
        }
        for (file, text) in self.model.files.iter_mut().zip(texts) {
            file.text = text.file.text;
        }
    }
}

fn lower_file(
    context: &Context,
    lost_tests: &LostTests,
    index: u32,
    mut file: File,
    text: &str,
    tree: &Tree,
) -> (File, (Part, Open)) {
    let lowered = lower(context, index, text, tree);
    (file.functions, file.points) = (lowered.functions, lowered.points);
    file.shrink_to_fit();
    file.classes = collection::classes(context.hierarchy, index);
    file.comments = comments(tree, text);
    let mut open = Open { calls: lowered.calls, checks: lowered.checks, suspects: Vec::new() };
    for (lost, needs) in lost_tests.lost_tests(index) {
        open.suspects.extend(needs.map(|framework| (lost.name.clone(), framework)));
        file.lost_tests.push(lost);
    }
    let top_level =
        context.hierarchy.file(index).classes.iter().filter(|class| class.outer.is_none());
    let classes = top_level.filter_map(|class| class.binary_name.clone()).collect();
    let part = Part { classes, units: plan::encode_units(&file, &lowered.units) };
    (file, (part, open))
}

/// The encoding that the build `declared` applies only to a file that has no BOM and is not UTF-8,
/// because one project's modules may declare different ones.
pub fn encoding(bytes: &[u8], declared: Option<Encoding>) -> Encoding {
    let own = Encoding::of(bytes);
    let is_legacy = own == Encoding::Other(encoding_rs::WINDOWS_1252);
    declared.filter(|it| is_legacy && !it.decode(bytes).1).unwrap_or(own)
}
