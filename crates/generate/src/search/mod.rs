//! The search: a budget, an archive of the best test for each goal, and three ways to fill it.

mod archive;
mod dynamosa;
mod evaluation;
mod whole_suite;

use std::time::Instant;

use anyhow::Result;

use crate::changes::Comparison;
use crate::inputs::Factory;
use crate::pool::Pool;
use crate::progress::Progress;
use crate::settings::{Algorithm, Settings};
pub use archive::{Archive, Candidate, Goal};
pub use evaluation::Found;
use evaluation::{POPULATION, Search};

pub fn search<'sandbox>(
    pool: &mut Pool<'sandbox>,
    factory: &mut Factory,
    comparison: Option<&mut Comparison<'sandbox>>,
    settings: &Settings,
    share: f64,
    progress: &Progress,
) -> Result<Found> {
    let found = Found::new(factory.api, settings);
    let (examples, started) = (factory.examples.clone(), Instant::now());
    let mut search = Search {
        pool,
        settings,
        progress,
        factory,
        comparison,
        started,
        last_gain: 0,
        has_hung: false,
        share,
        found,
    };
    for tests in examples.chunks(POPULATION) {
        if !search.is_spent() {
            search.evaluate(tests.to_vec())?;
        }
    }
    match settings.algorithm {
        Algorithm::Dynamosa => dynamosa::run(&mut search)?,
        Algorithm::WholeSuite => whole_suite::run(&mut search)?,
        Algorithm::Random => {
            while !search.is_over() {
                let tests = (0..POPULATION).map(|_| search.factory.random_test()).collect();
                search.evaluate(tests)?;
            }
        }
    }
    Ok(Found { seconds: started.elapsed().as_secs_f64(), ..search.found })
}
