//! Edits rotten tests in any language, reruns them, and rolls back the edits that break tests.

mod affected;
mod applicability;
mod attempt;
mod bisect;
mod change;
mod claims;
mod effect;
mod journal;
mod offers;
mod patch;
mod plan;
mod regressions;
mod report_files;
mod rewrite;
mod rounds;
mod session;
mod single;
mod splice;
mod summary;
mod test_keys;
mod todo;
mod workspace;

pub use journal::Journal;
pub use offers::offers;
pub use plan::Options;
pub use report_files::ReportFiles;
pub use session::Session;
pub use single::{Edited, edits_for};
