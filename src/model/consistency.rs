//! Checks a model that comes from a file, so that no later stage can index out of range.

use super::{File, FunctionId, Loss, Model, Point, Span, Step, StepKind};

impl Model {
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
        // No source has more points than it has bytes several times over.
        file.points as usize <= 4 * file.text.len()
            && (0..).zip(&file.functions).all(|(index, function)| {
                let mut ancestry = std::iter::successors(Some(index), parent);
                holds(file, function.span)
                    && holds(file, function.name_span)
                    && function.parent.is_none_or(|parent| (parent as usize) < count)
                    && ancestry.nth(count).is_none()
                    && has(file, function.body.entry)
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

fn holds(file: &File, span: Span) -> bool {
    file.text.get(span.range()).is_some()
}

fn has(file: &File, point: Option<Point>) -> bool {
    point.is_none_or(|point| point < file.points)
}
