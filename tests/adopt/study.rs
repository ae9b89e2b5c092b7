//! `greenrot study`, on projects small enough to count by eye.

use crate::suites::{ROTTEN_TEST, check, junit, pytest};
use crate::support::{Project, run};

#[test]
fn the_tables_of_four_projects_in_two_languages() {
    let project = Project::sample("adopt-study");
    check(&project, &["--save", "levels.json"], &pytest()).assert_code(1);
    check(&project, &["--save", "=java.json"], &junit(&project, 17, &["ChildTest"])).assert_code(1);
    // A comment changes no count.
    let allowed = format!("# greenrot: allow(fully-rotten) known\n{ROTTEN_TEST}");
    let rotten = Project::named("all, rotten").with("test_a.py", allowed);
    let clean = Project::named("clean").with("test_a.py", "def test_a():\n    assert len('a')\n");
    for other in [&rotten, &clean] {
        check(other, &[], &pytest()).assert_code(0);
    }
    let study = |options: &[&str]| {
        let mut command =
            project.greenrot(&["study", "levels.json", "=java.json", "./levels.json"]);
        run(command.args([&rotten.root, &clean.root]).args(options))
    };
    let shown = study(&["--csv", "tables"]);
    shown.assert_code(0).assert_says("Tests and projects for each category").assert_says("60.00%");
    let table = |name: &str, having: &str| -> Vec<String> {
        let text = project.read(&format!("tables/{name}.csv"));
        text.lines().skip(1).filter(|line| line.contains(having)).map(String::from).collect()
    };

    assert_eq!(
        table("categories", ",fully-rotten,"),
        [
            "java,fully-rotten,1,1,1,1.000000",
            "python,fully-rotten,4,2,3,0.666667",
            "all,fully-rotten,5,3,4,0.750000"
        ]
    );
    assert_eq!(
        table("projects", ""),
        [
            "java,'=java,2,2,1,0,0,0,1,0.500000",
            "python,\"all, rotten\",1,1,1,0,0,0,1,1.000000",
            "python,clean,1,1,0,0,0,0,0,0.000000",
            "python,levels,5,4,3,0,0,0,3,0.600000",
        ]
    );
    assert_eq!(
        table("shares", "python"),
        ["python,2,0.600000,0.700000,0.800000,0.900000,1.000000"]
    );
    assert_eq!(
        table("sites", "python,fully-rotten"),
        [
            "python,fully-rotten,assertion,2,3",
            "python,fully-rotten,helper-call,1,1",
            "python,fully-rotten,assertion-in-helper,1,1"
        ]
    );
    assert!(
        project
            .read("tables/distances.csv")
            .starts_with("language,project,other,0,1,2\njava,'=java,1,2,1,0\n")
    );
    assert_eq!(table("distances", "levels"), ["python,levels,1,1,2,2"]);
    assert_eq!(
        table("distance-rot", "all,"),
        [
            "all,0,3,0,0,0.000000",
            "all,1,3,1,1,0.666667",
            "all,2,2,0,1,0.500000",
            "all,other,2,0,0,0.000000"
        ]
    );

    assert_eq!(study(&["--format", "csv"]).stdout, project.read("tables/categories.csv"));
    // The far helper's assertion runs for another test, which makes that finding a mere warning.
    study(&["--format", "markdown", "--table", "projects", "--level", "error"])
        .assert_says("| python | levels | 5 | 4 | 2 | 0 | 0 | 0 | 2 | 40.00% |");
}
