//! Renumbers and validates the references from a trace into its model.

use super::{LeftOut, Test, Trace, Uncollected};
use crate::model::{FunctionId, Model};

impl Trace {
    /// Updates the trace for a model whose files were reordered. `moved` gives a new position.
    pub fn renumbered(mut self, moved: impl Fn(u32) -> u32) -> Self {
        self.watched = self.watched.into_iter().map(|(file, it)| (moved(file), it)).collect();
        self.unowned = self.unowned.into_iter().map(|(file, it)| (moved(file), it)).collect();
        let uncollected = self.uncollected.into_iter();
        self.uncollected =
            uncollected.map(|it| Uncollected { file: moved(it.file), ..it }).collect();
        let moved_body = |id: FunctionId| FunctionId { file: moved(id.file), ..id };
        let left_out = self.left_out.into_iter();
        self.left_out =
            left_out.map(|it| LeftOut { body: it.body.map(moved_body), ..it }).collect();
        self.tests.iter_mut().for_each(|test| test.renumber(&moved));
        self.mutation.iter_mut().for_each(|mutation| mutation.renumber(&moved));
        self
    }

    /// Whether the model has every file, function and point that the trace names.
    pub fn fits(&self, model: &Model) -> bool {
        let has_file = |file: &u32| (*file as usize) < model.files.len();
        self.watched.keys().all(has_file)
            && self.mutation.iter().all(|mutation| mutation.fits(model))
            && self.uncollected.iter().all(|it| has_file(&it.file))
            && self.left_out.iter().filter_map(|it| it.body).all(|id| model.has_function(id))
            && self.unowned.iter().all(|place| model.has_point(*place))
            && self.tests.iter().all(|test| {
                let failures = test.failures.iter().map(|failure| &failure.at);
                let sightings = test.sightings.iter().map(|sighting| &sighting.at);
                let mut places =
                    test.hits.iter().chain(failures).chain(sightings).chain(&test.failed_at);
                test.hits.is_sorted()
                    && places.all(|place| model.has_point(*place))
                    && test.bodies.iter().all(|id| model.has_function(*id))
                    && test.asserts_disabled.iter().all(has_file)
            })
    }
}

impl Test {
    /// Yields every file position in the test, so that the caller can renumber them.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        (self.hits.iter_mut().chain(&mut self.failed_at).map(|hit| &mut hit.0))
            .chain(self.bodies.iter_mut().map(|body| &mut body.file))
            .chain(self.failures.iter_mut().map(|failure| &mut failure.at.0))
            .chain(self.sightings.iter_mut().map(|sighting| &mut sighting.at.0))
            .chain(&mut self.asserts_disabled)
    }

    pub fn renumber(&mut self, moved: impl Fn(u32) -> u32) {
        self.files_mut().for_each(|file| *file = moved(*file));
        self.hits.sort_unstable();
        self.bodies.sort_unstable();
        self.failures.sort();
        self.sightings.sort();
        self.failed_at.sort_unstable();
        self.asserts_disabled.sort_unstable();
    }
}
