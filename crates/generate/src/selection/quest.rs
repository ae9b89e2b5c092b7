//! The mutants that a suite is to kill, and the choice of tests for them.

use std::rc::Rc;

use super::assay::Assay;
use super::cover::{Row, Witnesses, cover};
use super::grouping::FEW_TESTS;
use crate::mutants::{Mutant, MutantId, Operator};

/// What a case costs before its first statement, which favours fewer cases.
const CASE_COST: usize = 25;
const FEW_CASES: usize = 50;

pub struct Quest<'a> {
    pub mutants: &'a [Mutant],
    pub wanted: &'a [MutantId],
    /// Whether the suite tests the whole class, rather than adding to existing tests.
    pub is_whole: bool,
}

impl Quest<'_> {
    /// Real faults often span several conditions, which one test can get right by chance. So a
    /// suite with room to spare also keeps the plainest test of each condition and calculation.
    pub(super) fn choose(&self, rows: &[Row]) -> Vec<(usize, Vec<MutantId>)> {
        let is_wanted = &|id: MutantId| {
            let operator = self.mutants[id].operator;
            operator.is_condition() || operator == Operator::Arithmetic
        };
        let witnesses = Witnesses { is_wanted, room: if self.is_whole { FEW_TESTS } else { 0 } };
        // Several plain cases read better than one that does it all, as long as they stay few.
        let mut chosen = Vec::new();
        for power in [2.0, 1.5, 1.0] {
            let priced = |row: &Row| Row {
                cost: (row.cost as f64).powf(power) as usize,
                items: row.items.clone(),
            };
            let rows: Vec<_> = rows.iter().map(priced).collect();
            chosen = cover(&rows, |id| self.mutants[id].operator.weight(), &witnesses);
            if chosen.len() <= FEW_CASES {
                break;
            }
        }
        chosen
    }

    pub(super) fn choose_among(&self, tests: &[Rc<Assay>]) -> Vec<(Rc<Assay>, Vec<MutantId>)> {
        let rows: Vec<_> = tests.iter().map(|it| row(it, it.kills.keys())).collect();
        let chosen = self.choose(&rows).into_iter();
        chosen.map(|(index, duties)| (Rc::clone(&tests[index]), duties)).collect()
    }
}

pub fn row<'a>(assay: &Assay, kills: impl Iterator<Item = &'a MutantId>) -> Row {
    Row { cost: CASE_COST + assay.cost, items: kills.copied().collect() }
}
