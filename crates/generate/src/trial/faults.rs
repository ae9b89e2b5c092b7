//! Reads a CSV of faults.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use greenrot_harness::text::read_text;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub id: String,
    /// The classes that the fix changed.
    pub classes: Vec<String>,
    pub fixed: Source,
    pub faulty: Source,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Commit(String),
    /// A classpath, relative to the CSV's folder.
    Classpath(String),
}

pub fn read(path: &Path) -> Result<Vec<Fault>> {
    let text = read_text(path).with_context(|| format!("cannot read `{}`", path.display()))?;
    parse(&text).with_context(|| format!("cannot use `{}`", path.display()))
}

fn column_name(cell: &str) -> String {
    cell.trim().to_lowercase().replace([' ', '-'], "_")
}

/// The rows with their line numbers, minus the empty rows and stray spaces that spreadsheets leave.
fn rows(text: &str, delimiter: u8) -> Result<Vec<(u64, Vec<String>)>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).comment(Some(b'#'));
    let mut rows = Vec::new();
    for record in builder.from_reader(text.as_bytes()).records() {
        let record = record?;
        let cells: Vec<String> =
            record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push((record.position().map_or(0, csv::Position::line), cells));
        }
    }
    Ok(rows)
}

fn parse(text: &str) -> Result<Vec<Fault>> {
    for delimiter in *b",;\t|" {
        let rows = rows(text, delimiter)?;
        let is_header = |cells: &[String]| cells.iter().any(|cell| column_name(cell) == "classes");
        if let Some(at) = rows.iter().position(|(_, cells)| cells.len() > 1 && is_header(cells)) {
            let header: Vec<String> = rows[at].1.iter().map(|cell| column_name(cell)).collect();
            return faults(&header, rows[at + 1..].iter().filter(|(_, cells)| !is_header(cells)));
        }
    }
    bail!("no row names the columns `id`, `classes`, `fixed_commit` and `faulty_commit`")
}

fn faults<'a>(
    header: &[String],
    rows: impl Iterator<Item = &'a (u64, Vec<String>)>,
) -> Result<Vec<Fault>> {
    let column = |name: &str| header.iter().position(|it| it == name);
    let id = column("id").or_else(|| header.iter().position(|it| it.ends_with("_id")));
    let id = id.context("it has no column `id`")?;
    let mut faults: Vec<Fault> = Vec::new();
    for (line, cells) in rows {
        let cell =
            |index: Option<usize>| cells.get(index?).filter(|cell| !cell.is_empty()).cloned();
        let source = |version: &str| {
            let commit = cell(column(&format!("{version}_commit"))).map(Source::Commit);
            let classpath = || cell(column(&format!("{version}_classpath"))).map(Source::Classpath);
            let missing =
                || format!("line {line} has no `{version}_commit` or `{version}_classpath`");
            commit.or_else(classpath).with_context(missing)
        };
        let is_too_long = cells.iter().skip(header.len()).any(|cell| !cell.is_empty());
        ensure!(
            !is_too_long,
            "line {line} has more cells than the header; put spaces between classes"
        );
        let id = cell(Some(id)).with_context(|| format!("line {line} has no id"))?;
        ensure!(faults.iter().all(|fault| fault.id != id), "line {line} repeats the id `{id}`");
        let classes =
            cell(column("classes")).with_context(|| format!("line {line} names no classes"))?;
        let classes = classes.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
        let classes = classes.filter(|class| !class.is_empty()).map(str::to_owned).collect();
        faults.push(Fault { id, classes, fixed: source("fixed")?, faulty: source("faulty")? });
    }
    ensure!(!faults.is_empty(), "it lists no faults");
    Ok(faults)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheets_export_reads_like_the_plain_file() {
        let plain = parse("id,classes,fixed_commit,faulty_commit\n7,a.B a.C,v2,v1\n").unwrap();
        assert_eq!(plain[0].classes, ["a.B", "a.C"]);
        assert_eq!(plain[0].faulty, Source::Commit("v1".to_owned()));
        let export = "Faults;;;\r\n\r\nBug ID;Faulty commit;Fixed commit;Classes\r\n 7 ;v1;v2;\"a.B, a.C\"\r\n;;;\r\n";
        assert_eq!(parse(export).unwrap(), plain);
    }

    #[test]
    fn a_faulty_row_is_named() {
        let error = |rows: &str| {
            let text = format!("id,classes,fixed_commit,faulty_commit\n{rows}");
            parse(&text).unwrap_err().to_string()
        };
        assert_eq!(error("1,a.B,v2,v1\n1,a.B,v2,v1"), "line 3 repeats the id `1`");
        assert_eq!(error("1,a.B,v2"), "line 2 has no `faulty_commit` or `faulty_classpath`");
        assert!(error("1,a.B,a.C,v2,v1").starts_with("line 2 has more cells"));
    }
}
