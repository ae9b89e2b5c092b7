//! Turns the result of `mutate` into findings.

use itertools::Itertools;

use super::Verdict;
use super::finding::{Finding, Location, Reason};
use crate::model::Model;
use crate::mutation::{self, Judgement, Mutation};
use crate::trace::Trace;

pub fn judge(model: &Model, trace: &Trace, mutation: &Mutation) -> Verdict {
    let (mut findings, mut unobserved) = (Vec::new(), trace.unobserved.clone());
    for judgement in &mutation.judgements {
        let id = judgement.function;
        if judgement.verdict == mutation::Verdict::PseudoTested {
            findings.push(finding(model, trace, judgement));
        } else if let Some(why) = &judgement.why {
            let (path, name) = (&model.files[id.file as usize].path, &model.function(id).name);
            unobserved.entry(why.clone()).or_default().insert(format!("{path}: {name}"));
        }
    }
    Verdict { findings, unobserved, left_out: Vec::new() }
}

fn finding(model: &Model, trace: &Trace, judgement: &Judgement) -> Finding {
    let Judgement { function, replacements, tests, .. } = judgement;
    let at = Location { file: function.file, span: model.function(*function).name_span };
    let position = |id: &String| {
        let position = trace.tests.partition_point(|test| test.id < *id);
        trace.tests.get(position).filter(|test| test.id == *id).map(|_| position as u32)
    };
    let bodies = replacements.iter().map(|it| format!("`{}`", it.code)).join(" or ");
    Finding {
        tests: tests.iter().filter_map(position).unique().collect(),
        detail: Some(format!("no test fails if its body is just {bodies}")),
        ..Finding::new(Reason::PseudoTested, at)
    }
}
