//! An experiment's likelihoods of detection: the share of seeds whose suite detected the fault.

use anyhow::Result;
use serde::Serialize;
use tabled::settings::{Alignment, Style};

use super::experiment::Experiment;

#[derive(Serialize)]
pub struct Table {
    /// Whether any suite detected any fault.
    pub detected: bool,
    pub faults: usize,
    pub faults_detected: usize,
    pub runs_missing: usize,
    /// Runs that produced no suite, which count as not detecting the fault.
    pub runs_without_suite: usize,
    pub cells: Vec<Cell>,
    /// Each configuration's average over the faults that have at least one run.
    pub averages: Vec<Cell>,
}

#[derive(Serialize, Clone)]
pub struct Cell {
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
    budget: String,
    criteria: String,
    runs: usize,
    detections: usize,
    likelihood: Option<f64>,
}

impl Table {
    pub fn of(experiment: &Experiment) -> Result<Self> {
        let (mut cells, mut runs_missing, mut runs_without_suite) = (Vec::new(), 0, 0);
        let configurations = || {
            experiment.settings.chunk_by(|a, b| a.budget == b.budget && a.criteria == b.criteria)
        };
        for fault in &experiment.faults {
            for seeds in configurations() {
                let records =
                    seeds.iter().filter_map(|it| experiment.record(fault, it).transpose());
                let records = records.collect::<Result<Vec<_>>>()?;
                let (runs, detections) =
                    (records.len(), records.iter().filter(|it| it.is_detection()).count());
                runs_missing += seeds.len() - runs;
                runs_without_suite +=
                    records.iter().filter(|record| record.problem.is_some()).count();
                cells.push(Cell {
                    fault: Some(fault.id.clone()),
                    budget: seeds[0].budget.to_string(),
                    criteria: seeds[0].criteria.to_string(),
                    runs,
                    detections,
                    likelihood: (runs > 0).then(|| detections as f64 / runs as f64),
                });
            }
        }
        let width = configurations().count();
        let averages =
            (0..width).map(|column| average(cells[column..].iter().step_by(width))).collect();
        let faults_detected =
            cells.chunks(width).filter(|row| row.iter().any(|it| it.detections > 0)).count();
        let (detected, faults) = (faults_detected > 0, experiment.faults.len());
        Ok(Self {
            detected,
            faults,
            faults_detected,
            runs_missing,
            runs_without_suite,
            cells,
            averages,
        })
    }

    /// A Markdown table with a row per fault and budget, and a column per set of criteria.
    pub fn text(&self) -> String {
        let columns = self.averages.iter().take_while(|it| it.budget == self.averages[0].budget);
        let header = ["fault", "budget"].into_iter().chain(columns.map(|it| it.criteria.as_str()));
        let mut rows: Vec<Vec<String>> = vec![header.map(str::to_owned).collect()];
        let count = rows[0].len() - 2;
        for cells in self.cells.chunks(count).chain(self.averages.chunks(count)) {
            let fault =
                cells[0].fault.as_ref().map_or("average".to_owned(), |id| id.replace('|', "\\|"));
            let percent = |cell: &Cell| {
                cell.likelihood.map_or("?".to_owned(), |it| format!("{:.0}%", it * 100.0))
            };
            rows.push(
                [fault, cells[0].budget.clone()]
                    .into_iter()
                    .chain(cells.iter().map(percent))
                    .collect(),
            );
        }
        let mut table = tabled::Table::from_iter(rows);
        let mut text = format!("{}\n", table.with(Style::markdown()).with(Alignment::right()));
        text += &format!("\nfaults detected: {} of {}\n", self.faults_detected, self.faults);
        if self.runs_without_suite > 0 {
            text +=
                &format!("runs with no suite, counted as misses: {}\n", self.runs_without_suite);
        }
        if self.runs_missing > 0 {
            text += &format!("runs still to do, left out of the table: {}\n", self.runs_missing);
        }
        text
    }
}

fn average<'a>(column: impl Iterator<Item = &'a Cell>) -> Cell {
    let column: Vec<_> = column.collect();
    let known: Vec<f64> = column.iter().filter_map(|cell| cell.likelihood).collect();
    Cell {
        fault: None,
        runs: column.iter().map(|cell| cell.runs).sum(),
        detections: column.iter().map(|cell| cell.detections).sum(),
        likelihood: (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64),
        ..column[0].clone()
    }
}
