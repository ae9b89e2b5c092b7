//! Traces that the driver wrote on Pharo 8. `docs/pharo.md` says how to record them again, which
//! it takes when a sample changes, or the numbering of its points.

use crate::support::{Finished, Project, repository, run};
use crate::{IMAGE, check, load};

fn replay(project: &Project, sample: &str) -> Finished {
    let folder = repository().join("tests/pharo/recorded");
    let mut command = project.greenrot(&["check", "--format", "json", "--"]);
    command.arg(folder.join("pharo")).arg(IMAGE);
    run(command.env("GREENROT_RECORDING", folder.join(format!("{sample}.jsonl"))))
}

#[test]
fn real_pharo_gives_the_expected_findings_and_agrees_with_the_shim() {
    for sample in ["pharo", "pharo-idioms"] {
        let project = load(Project::sample(sample));
        let real = replay(&project, sample);
        project.assert_scores(real.assert_code(1));
        assert_eq!(real.json()["tests"], check(&project, &[]).json()["tests"]);
    }
}
