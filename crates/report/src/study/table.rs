//! A table, as text, Markdown or CSV.

use anyhow::Result;
use greenrot_harness::display::one_line;
use itertools::Itertools;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding, Style};

use crate::formats::escape_markdown;

pub struct Table {
    pub title: &'static str,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub enum Cell {
    Text(String),
    Count(usize),
    /// A fraction from 0 to 1, or `None` if the total is zero.
    Share(Option<f64>),
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn share(part: usize, whole: usize) -> Self {
        Self::Share((whole > 0).then(|| part as f64 / whole as f64))
    }

    fn for_people(&self) -> String {
        match self {
            Self::Text(text) => one_line(text),
            Self::Count(count) => count.to_string(),
            Self::Share(Some(share)) => format!("{:.2}%", 100.0 * share),
            Self::Share(None) => "-".to_owned(),
        }
    }

    fn for_programs(&self) -> String {
        match self {
            // The leading quote keeps a spreadsheet from running the text as a formula.
            Self::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{}", one_line(text))
            }
            Self::Share(share) => share.map(|share| format!("{share:.6}")).unwrap_or_default(),
            _ => self.for_people(),
        }
    }
}

impl Table {
    pub fn to_text(&self) -> String {
        let mut table = tabled::Table::from_iter(self.lines());
        table.with(Style::empty()).with(Padding::new(2, 0, 0, 0));
        for column in (0..self.header.len()).filter(|column| !self.is_text(*column)) {
            table.modify(Columns::one(column), Alignment::right());
        }
        format!("{}\n\n{}\n", self.title, table.to_string().lines().map(str::trim_end).join("\n"))
    }

    pub fn to_markdown(&self) -> String {
        let escape = |line: &Vec<String>| line.iter().map(|cell| escape_markdown(cell)).collect();
        let mut lines: Vec<Vec<String>> = self.lines().iter().map(escape).collect();
        let rule = (0..self.header.len()).map(|at| if self.is_text(at) { "---" } else { "--:" });
        lines.insert(1, rule.map(String::from).collect());
        let lines: String =
            lines.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect();
        format!("### {}\n\n{lines}", self.title)
    }

    pub fn to_csv(&self) -> Result<String> {
        let mut out = csv::Writer::from_writer(Vec::new());
        out.write_record(self.header.iter().map(|name| name.replace([' ', '-'], "_")))?;
        for row in &self.rows {
            out.write_record(row.iter().map(Cell::for_programs))?;
        }
        Ok(String::from_utf8(out.into_inner()?)?)
    }

    fn lines(&self) -> Vec<Vec<String>> {
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::for_people).collect());
        [self.header.clone()].into_iter().chain(rows).collect()
    }

    fn is_text(&self, column: usize) -> bool {
        self.rows.first().is_none_or(|row| matches!(row[column], Cell::Text(_)))
    }
}
