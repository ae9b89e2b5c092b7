//! The tables of a study.

use std::collections::BTreeSet;

use clap::ValueEnum;
use greenrot_core::verdict::{Kind, What};

use super::Study;
use super::census::{Calls, Census, ROTTEN};
use super::distance::Distance;
use super::table::{Cell, Table};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Topic {
    /// Tests and projects for each category and language
    Categories,
    /// Each project's counts, and its share of fully rotten tests
    Projects,
    /// How that share is spread among the projects that have any
    Shares,
    /// The split into assertions, helper calls and assertions in helpers
    Sites,
    /// Each project's helper calls, by the distance to the helper's definition
    Distances,
    /// That distance, set against rottenness
    DistanceRot,
}

type Rows = Vec<Vec<Cell>>;

impl Study {
    pub fn table(&self, topic: Topic) -> Table {
        let (title, header, rows): (_, &[&str], _) = match topic {
            Topic::Categories => (
                "Tests and projects for each category",
                &[
                    "language",
                    "category",
                    "tests",
                    "projects",
                    "projects analysed",
                    "share of projects",
                ],
                self.for_each_language(categories),
            ),
            Topic::Projects => (
                "Each project's tests, and its share of fully rotten ones",
                &[
                    "language",
                    "project",
                    "tests",
                    "judged",
                    "rotten",
                    "missed-fail",
                    "missed-skip",
                    "context-dependent",
                    "fully-rotten",
                    "share",
                ],
                self.for_each_project(project),
            ),
            Topic::Shares => (
                "The share of fully rotten tests, among the projects that have any",
                &[
                    "language",
                    "projects",
                    "least",
                    "lower quartile",
                    "median",
                    "upper quartile",
                    "most",
                ],
                self.for_each_language(shares),
            ),
            Topic::Sites => (
                "What did not run",
                &["language", "category", "what", "tests", "sites"],
                self.for_each_language(sites),
            ),
            Topic::Distances => return self.distances(),
            Topic::DistanceRot => (
                "Helper definition distance, set against rottenness",
                &["language", "distance", "calls", "not run", "rotten inside", "rotten share"],
                self.for_each_language(distance_against_rot),
            ),
        };
        Table { title, header: header.iter().map(|name| name.to_string()).collect(), rows }
    }

    fn distances(&self) -> Table {
        let all = self.censuses.iter().flat_map(|census| census.calls.keys());
        let levels =
            all.filter_map(|it| if let Distance::Levels(it) = it { Some(*it) } else { None });
        let levels = (0..=levels.max().unwrap_or(0)).map(Distance::Levels);
        let columns: Vec<_> = [Distance::Other].into_iter().chain(levels).collect();
        let header = ["language", "project"].map(String::from).into_iter();
        Table {
            title: "Helper calls, by the distance to the helper's definition",
            header: header.chain(columns.iter().map(Distance::to_string)).collect(),
            rows: self.for_each_project(|census| {
                let calls = |distance| census.calls.get(distance).map_or(0, |calls| calls.all);
                columns.iter().map(calls).map(Cell::Count).collect()
            }),
        }
    }

    /// Makes the rows of each language. If there are several, rows for their total follow.
    fn for_each_language(&self, rows: fn(&[&Census]) -> Rows) -> Rows {
        let languages: BTreeSet<_> = self.censuses.iter().map(|it| Some(&*it.language)).collect();
        let total = (languages.len() > 1).then_some(None);
        let groups = languages.into_iter().chain(total).flat_map(|language| {
            let belongs = |census: &&Census| language.is_none_or(|it| it == census.language);
            let rows = rows(&self.censuses.iter().filter(belongs).collect::<Vec<_>>()).into_iter();
            rows.map(move |row| {
                [Cell::text(language.unwrap_or("all"))].into_iter().chain(row).collect()
            })
        });
        groups.collect()
    }

    fn for_each_project(&self, row: impl Fn(&Census) -> Vec<Cell>) -> Rows {
        let mut censuses: Vec<_> = self.censuses.iter().collect();
        censuses.sort_by_key(|census| (&census.language, &census.name));
        let named = |it: &Census| {
            [Cell::text(&it.language), Cell::text(&it.name)].into_iter().chain(row(it))
        };
        censuses.into_iter().map(|census| named(census).collect()).collect()
    }
}

fn labelled(census: &Census, kind: Kind) -> usize {
    census.labels.get(&kind).copied().unwrap_or(0)
}

fn categories(censuses: &[&Census]) -> Rows {
    let projects = |counts: &dyn Fn(&Census) -> bool| {
        censuses.iter().filter(|it| counts(it)).map(|it| it.project).collect::<BTreeSet<_>>().len()
    };
    let others = Kind::value_variants()
        .iter()
        .filter(|kind| !ROTTEN.contains(kind) && **kind != Kind::PseudoTested);
    let categories = ROTTEN.iter().map(Some).chain([None]).chain(others.map(Some));
    let row = |kind: Option<&Kind>| {
        let tests = |census: &Census| kind.map_or(census.rotten, |kind| labelled(census, *kind));
        let (affected, analysed) = (projects(&|it| tests(it) > 0), projects(&|_| true));
        vec![
            kind.map_or(Cell::text("rotten"), Cell::text),
            Cell::Count(censuses.iter().map(|it| tests(it)).sum()),
            Cell::Count(affected),
            Cell::Count(analysed),
            Cell::share(affected, analysed),
        ]
    };
    categories.map(row).collect()
}

fn project(census: &Census) -> Vec<Cell> {
    let counts = [census.tests, census.judged, census.rotten].into_iter();
    let counts = counts.chain(ROTTEN.map(|kind| labelled(census, kind))).map(Cell::Count);
    counts.chain([Cell::share(labelled(census, Kind::FullyRotten), census.tests)]).collect()
}

fn shares(censuses: &[&Census]) -> Rows {
    let shares = censuses.iter().map(|it| labelled(it, Kind::FullyRotten) as f64 / it.tests as f64);
    let mut shares: Vec<_> = shares.filter(|share| *share > 0.0).collect();
    shares.sort_by(f64::total_cmp);
    let quantiles = [0.0, 0.25, 0.5, 0.75, 1.0].map(|at| Cell::Share(quantile(&shares, at)));
    vec![[Cell::Count(shares.len())].into_iter().chain(quantiles).collect()]
}

/// Interpolates between the two nearest values, as R and NumPy do by default.
fn quantile(sorted: &[f64], at: f64) -> Option<f64> {
    let position = at * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    Some(below + (above - below) * position.fract())
}

fn sites(censuses: &[&Census]) -> Rows {
    let whats = [
        (What::Assertion, "assertion"),
        (What::HelperCall, "helper-call"),
        (What::AssertionInHelper, "assertion-in-helper"),
    ];
    let groups = ROTTEN.into_iter().flat_map(|kind| whats.map(|(what, name)| (kind, what, name)));
    let row = |(kind, what, name): (Kind, What, &str)| {
        let counts = censuses.iter().filter_map(|census| census.sites.get(&(kind, what)));
        let (tests, sites) = counts.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        vec![Cell::text(kind), Cell::text(name), Cell::Count(tests), Cell::Count(sites)]
    };
    groups.map(row).collect()
}

fn distance_against_rot(censuses: &[&Census]) -> Rows {
    let distances: BTreeSet<_> = censuses.iter().flat_map(|census| census.calls.keys()).collect();
    let row = |distance: &Distance| {
        let sum = |part: fn(&Calls) -> usize| {
            censuses.iter().filter_map(|census| census.calls.get(distance)).map(part).sum::<usize>()
        };
        let (all, not_run, inside) =
            (sum(|it| it.all), sum(|it| it.not_run), sum(|it| it.rotten_inside));
        let counts = [all, not_run, inside].map(Cell::Count);
        [Cell::text(distance)]
            .into_iter()
            .chain(counts)
            .chain([Cell::share(not_run + inside, all)])
            .collect()
    };
    distances.into_iter().map(row).collect()
}
