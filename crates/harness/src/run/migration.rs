//! Fills in the fields that runs saved by greenrot 0.1.0 lack.

use greenrot_core::model::{Loss, Obstacle};

use super::Run;

/// That release stored only the sentence that explains why a test was not collected.
const OBSTACLES: [(&str, Obstacle); 8] = [
    ("it has no @Test annotation", Obstacle::Annotation),
    ("it is an inner class with no @Nested", Obstacle::Annotation),
    ("it is private", Obstacle::Modifier),
    ("it is static", Obstacle::Modifier),
    ("its class extends TestCase", Obstacle::Name),
    ("its name is not one", Obstacle::Name),
    ("unittest runs only", Obstacle::BaseClass),
    ("pytest collects no class that has", Obstacle::Constructor),
];

pub fn add_obstacles(Run { model, trace, .. }: &mut Run) {
    let fill_in = |why: &str, obstacle: &mut Obstacle| {
        let known = OBSTACLES.iter().find(|(start, _)| why.starts_with(start));
        if let (Some((_, known)), Obstacle::Other) = (known, *obstacle) {
            *obstacle = *known;
        }
    };
    for lost in model.files.iter_mut().flat_map(|file| &mut file.lost_tests) {
        if let Loss::NotCollected { why, obstacle } = &mut lost.loss {
            fill_in(why, obstacle);
        }
    }
    let mut uncollected = Vec::from_iter(std::mem::take(&mut trace.uncollected));
    uncollected.iter_mut().for_each(|it| fill_in(&it.why, &mut it.obstacle));
    trace.uncollected.extend(uncollected);
}

#[cfg(test)]
mod tests {
    use greenrot_core::model::Obstacle;
    use greenrot_core::trace::Uncollected;

    use super::{Run, add_obstacles};

    #[test]
    fn the_first_releases_sentence_gives_the_obstacle() {
        let mut run: Run = serde_json::from_value(
            serde_json::json!({"command": [], "model": {"files": []}, "trace": {}}),
        )
        .unwrap();
        let (name, why) = ("TestCart".into(), "pytest collects no class that has __init__".into());
        run.trace.uncollected.insert(Uncollected { file: 0, name, why, obstacle: Obstacle::Other });
        add_obstacles(&mut run);
        assert_eq!(run.trace.uncollected.first().unwrap().obstacle, Obstacle::Constructor);
    }
}
