//! The npm package runs the binary that it carries.

use crate::support::repository;
use crate::{NEWER, rotten_project};

#[test]
fn npx_runs_the_packed_binary() {
    let (project, pack) = (rotten_project(NEWER), repository().join("scripts/pack-npm"));
    let install = format!(
        "cd node_modules && mkdir .packed && cd .packed && {} {} && npm install --offline --prefix . ./greenrot-*.tgz",
        pack.display(),
        env!("CARGO_BIN_EXE_greenrot")
    );
    NEWER.plain(&project, &install).assert_code(0);
    let finished = NEWER.plain(
        &project,
        "npx --offline --prefix node_modules/.packed greenrot check --format json",
    );
    project.assert_scores(finished.assert_code(1));
}
