//! Checks a model that comes from a file, so that no later stage can index out of range.

use anyhow::{Result, ensure};

use super::ids::{FunctionId, Point};
use super::source::Span;
use super::steps::{Block, Step, StepKind};
use super::suspicion::Suspicion;
use super::{File, Loss, Model};

/// The deepest nesting of blocks and functions in a model. No front end produces this much.
const DEEPEST: usize = 2_500;

impl Model {
    /// Limits the nesting, because the rules recurse into each function where it is defined.
    pub fn check_nesting(&self) -> Result<()> {
        for file in &self.files {
            let parent = |index: &u32| file.functions.get(*index as usize)?.parent;
            let ancestry = |index| std::iter::successors(Some(index), parent).take(DEEPEST + 1);
            let mut order = Vec::new();
            for index in 0..file.functions.len() as u32 {
                let depth = ancestry(index).count();
                ensure_shallow(file, depth)?;
                order.push((depth, index as usize));
            }
            order.sort_unstable();
            let mut is_defined = vec![false; order.len()];
            for (depth, index) in order {
                if !is_defined[index] {
                    check_block(file, &file.functions[index].body, depth, &mut is_defined)?;
                }
            }
        }
        Ok(())
    }

    pub fn has_point(&self, (file, point): (u32, Point)) -> bool {
        self.files.get(file as usize).is_some_and(|file| point < file.points)
    }

    pub fn has_function(&self, id: FunctionId) -> bool {
        let file = self.files.get(id.file as usize);
        file.is_some_and(|file| (id.index as usize) < file.functions.len())
    }

    pub fn is_consistent(&self) -> bool {
        self.files.iter().all(|file| self.file_is_consistent(file))
    }

    fn file_is_consistent(&self, file: &File) -> bool {
        let count = file.functions.len();
        let parent = |index: &u32| file.functions.get(*index as usize)?.parent;
        // Tables are sized by the number of points, so refuse more than any real source has.
        file.points as usize <= 4 * file.text.len()
            && (0..).zip(&file.functions).all(|(index, function)| {
                let mut ancestry = std::iter::successors(Some(index), parent);
                holds(file, function.span)
                    && holds(file, function.name_span)
                    && function.parent.is_none_or(|parent| (parent as usize) < count)
                    && ancestry.nth(count).is_none()
                    && has(file, function.body.entry)
                    && function.suspicions.iter().all(|it| suspicion_is_consistent(file, it))
                    && !function.body.any(&|step| !self.step_is_consistent(file, index, step))
            })
            && file.comments.iter().all(|comment| holds(file, *comment))
            && file.lost_tests.iter().all(|lost| {
                holds(file, lost.name_span)
                    && lost.functions.iter().all(|index| (*index as usize) < count)
                    && !matches!(lost.loss, Loss::Shadowed { by } if !holds(file, by))
            })
    }

    fn step_is_consistent(&self, file: &File, function: u32, step: &Step) -> bool {
        let parts_are_consistent = match &step.kind {
            StepKind::Call { targets } => targets.iter().all(|id| self.has_function(*id)),
            StepKind::Define(index) => {
                let inner = file.functions.get(*index as usize);
                inner.is_some_and(|inner| inner.parent == Some(function))
            }
            StepKind::Choice { arms } => arms.iter().all(|arm| holds(file, arm.span)),
            StepKind::Try { handlers, .. } => handlers.iter().all(|it| holds(file, it.span)),
            _ => true,
        };
        parts_are_consistent
            && holds(file, step.span)
            && has(file, step.point)
            && step.blocks().iter().all(|block| has(file, block.entry))
    }
}

fn ensure_shallow(file: &File, depth: usize) -> Result<()> {
    let path = &file.path;
    ensure!(depth <= DEEPEST, "`{path}` is nested more than {DEEPEST} deep, greenrot's limit");
    Ok(())
}

fn check_block(file: &File, block: &Block, depth: usize, is_defined: &mut [bool]) -> Result<()> {
    ensure_shallow(file, depth)?;
    for step in &block.steps {
        if let StepKind::Define(index) = step.kind
            && let Some(inner) = file.functions.get(index as usize)
        {
            let was_defined = std::mem::replace(&mut is_defined[index as usize], true);
            ensure!(!was_defined, "a function of `{}` is defined twice", file.path);
            check_block(file, &inner.body, depth + 1, is_defined)?;
        }
        for inner in step.blocks() {
            check_block(file, inner, depth + 1, is_defined)?;
        }
    }
    Ok(())
}

fn suspicion_is_consistent(
    file: &File,
    &Suspicion { span, subject, mut proof, .. }: &Suspicion,
) -> bool {
    holds(file, span) && holds(file, subject) && proof.points_mut().all(|it| *it < file.points)
}

fn holds(file: &File, span: Span) -> bool {
    file.text.get(span.range()).is_some()
}

fn has(file: &File, point: Option<Point>) -> bool {
    point.is_none_or(|point| point < file.points)
}
