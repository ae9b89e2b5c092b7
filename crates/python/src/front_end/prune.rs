//! Keeps only the steps and points that a verdict can need. Each point slows the suite down, and a
//! function with no points runs exactly as it was written.

use greenrot_core::model::{Block, File, Function, FunctionId, Helpers, Point, Step, StepKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lower::Notes;
use super::plan::Edits;
use crate::conventions::Conventions;

/// Returns what the probe is to do at each of the points that are left.
pub fn file(
    file: &mut File,
    position: u32,
    notes: Notes,
    helpers: &Helpers,
    conventions: &Conventions,
) -> Edits {
    let id = |index: usize| FunctionId { file: position, index: index as u32 };
    for (index, _) in notes.references.iter().filter(|(_, target)| helpers.contains(*target)) {
        file.functions[*index as usize].may_check = true;
    }
    let mut judged = vec![false; file.functions.len()];
    // Inner functions come after outer ones. If an inner one is judged, so is its parent.
    for (index, function) in file.functions.iter().enumerate().rev() {
        judged[index] |=
            helpers.contains(id(index)) || function.body.any(&|step| helpers.fails(step));
        if let Some(parent) = function.parent {
            judged[parent as usize] |= judged[index];
        }
    }
    let fakes = file.functions.iter().zip(&judged).filter(|(_, judged)| **judged);
    let judged_fakes: FxHashSet<_> = fakes.filter_map(|(function, _)| function.fake).collect();
    let needs_entry = |function: &Function| {
        function.expects_failure
            || function.may_check
            || !function.suspicions.is_empty()
            || function.fake.is_some_and(|fake| judged_fakes.contains(&fake))
            || conventions
                .is_named_like_a_test(function.name.rsplit('.').next().unwrap_or_default())
    };
    let mut compiled = vec![false; file.functions.len()];
    let pruner = Pruner { helpers, judged: &judged, attempted: &notes.attempted };
    for (index, function) in file.functions.iter_mut().enumerate() {
        compiled[index] = notes.compiled.contains(&(index as u32))
            || function.parent.is_some_and(|parent| compiled[parent as usize]);
        let is_safe = !compiled[index];
        function.suspicions.retain(|_| is_safe);
        if judged[index] && is_safe {
            pruner.block(&mut function.body, false);
        } else {
            let entry = function.body.entry.filter(|_| is_safe && needs_entry(function));
            function.body = Block { entry, steps: Vec::new() };
            function.may_check |= judged[index];
            function.same_in_all_cases = Vec::new();
            function.raised_failures = Vec::new();
        }
    }
    renumber(file, &notes)
}

struct Pruner<'a> {
    helpers: &'a Helpers,
    judged: &'a [bool],
    attempted: &'a FxHashSet<Point>,
}

impl Pruner<'_> {
    /// `site_follows` means that this block may keep a later site from running.
    fn block(&self, block: &mut Block, mut site_follows: bool) {
        block
            .steps
            .retain(|step| !matches!(step.kind, StepKind::Define(it) if !self.judged[it as usize]));
        for step in block.steps.iter_mut().rev() {
            let holds_site = step.any(&|step| self.is_judged(step));
            let is_flow = |step: &Step| matches!(step.kind, StepKind::Exit(_) | StepKind::Skip);
            // The report names the statement that raised, so keep the steps inside this one.
            let may_be_the_cause = site_follows
                && !step.blocks().is_empty()
                && step.point.is_some_and(|point| self.attempted.contains(&point));
            if holds_site || may_be_the_cause || step.any(&is_flow) {
                let is_attempt = matches!(step.kind, StepKind::Try { .. });
                for inner in step.blocks_mut() {
                    // An exception in a `try` also keeps the sites in its `else` from running.
                    self.block(inner, site_follows || (holds_site && is_attempt));
                }
            } else if !matches!(step.kind, StepKind::Import) {
                let suspends = step.any(&|step| step.kind == StepKind::Suspend);
                let mut end = step.span.end;
                for inner in step.blocks() {
                    inner.visit(&mut |inner| end = end.max(inner.span.end));
                }
                step.span.end = end;
                step.kind = if suspends { StepKind::Suspend } else { StepKind::Plain };
            }
            site_follows |= holds_site;
            if !site_follows && !step.any(&is_flow) {
                step.point = None;
            }
        }
        share_points(block);
        block.steps.dedup_by(|later, earlier| {
            let same = later.kind == StepKind::Plain
                && earlier.kind == StepKind::Plain
                && later.point == earlier.point;
            if same && later.point.is_some() {
                earlier.span = later.span;
            }
            same
        });
    }

    fn is_judged(&self, step: &Step) -> bool {
        match step.kind {
            StepKind::Define(index) => self.judged[index as usize],
            _ => self.helpers.is_site(step) || self.helpers.fails(step),
        }
    }
}

/// Restores the point of a statement's last step, if a site inside the statement has kept it.
fn share_points(block: &mut Block) {
    for position in 1..block.steps.len() {
        let (earlier, later) = (&block.steps[position - 1], &block.steps[position]);
        if later.point.is_none() && later.span.contains(earlier.span) {
            block.steps[position].point = earlier.point;
        }
    }
}

/// Renumbers the remaining points, starting from 0.
fn renumber(file: &mut File, notes: &Notes) -> Edits {
    let mut numbers = FxHashMap::default();
    let mut anchors = Vec::new();
    let mut renumber = |point: &mut Option<Point>| {
        if let Some(old) = *point {
            *point = Some(*numbers.entry(old).or_insert_with(|| {
                anchors.push((anchors.len() as Point, notes.anchors[old as usize]));
                anchors.len() as Point - 1
            }));
        }
    };
    for function in &mut file.functions {
        renumber(&mut function.body.entry);
        function.body.visit_mut(&mut |step| {
            renumber(&mut step.point);
            step.blocks_mut().into_iter().for_each(|block| renumber(&mut block.entry));
        });
        for point in function.suspicions.iter_mut().flat_map(|it| it.proof.points_mut()) {
            let mut own = Some(*point);
            renumber(&mut own);
            *point = own.unwrap_or_default();
        }
    }
    file.points = anchors.len() as u32;
    anchors
        .extend(notes.guards.iter().filter_map(|(old, guard)| Some((*numbers.get(old)?, *guard))));
    let looks =
        notes.looks.iter().filter_map(|(old, look)| Some((*numbers.get(old)?, look.clone())));
    Edits { anchors, looks: looks.collect() }
}
