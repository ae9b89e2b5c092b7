//! What Java keeps between runs saves time, and never changes a report.

use std::fs;
use std::path::PathBuf;

use crate::support::Project;
use crate::support::jdk::{CONSOLE, JUNIT4, Jdk, assert_exact};
use crate::{ROTTEN_JAVA, java_class, rotten_java_project};

fn kept_files(project: &Project) -> Vec<PathBuf> {
    let versions = project.state("cache/java").read_dir().unwrap();
    let versions: Vec<_> = versions.map(|it| it.unwrap().path()).collect();
    assert_eq!(versions.len(), 1, "{versions:?}");
    versions[0].read_dir().unwrap().map(|it| it.unwrap().path()).collect()
}

#[test]
fn a_second_run_weaves_nothing_and_reports_the_same() {
    let (project, jdk) = (Project::sample("java"), Jdk::new(17, &["junit5", "libraries"]));
    let logged = [&["-Xlog:class+load:file=target/loaded"], &CONSOLE[..]].concat();
    let has_woven = || project.read("target/loaded").contains("greenrot.agent.weave.ClassWeaver");
    let first = jdk.compile(&project, &[]).check(&project, &logged);
    assert_exact(&project, &first);
    assert!(has_woven());
    assert_eq!(jdk.check(&project, &logged).json(), first.json());
    assert!(!has_woven());
}

#[test]
fn a_damaged_cache_is_made_again() {
    let (project, jdk) = (rotten_java_project(), Jdk::new(17, &["junit4"]));
    let first = jdk.compile(&project, &[]).check(&project, &[JUNIT4, "RottenTest"]);
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| *bytes.iter_mut().rev().nth(40).unwrap() ^= 1,
        Vec::clear,
    ];
    for damage in damages {
        let files = kept_files(&project);
        assert!(files.len() >= 3, "{files:?}");
        for path in files {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(jdk.check(&project, &[JUNIT4, "RottenTest"]).json(), first.json());
    }
}

#[test]
fn a_change_in_a_source_a_class_or_the_configuration_is_seen() {
    let (project, jdk) = (rotten_java_project(), Jdk::new(17, &["junit4"]));
    let check = || jdk.check(&project, &[JUNIT4, "RottenTest"]);
    let library = |value: u8| {
        format!("class Shop {{ static final int SIZE = {value}; static void audit(int it) {{}} }}")
    };
    project.write("src/main/java/Shop.java", library(0));
    jdk.compile(&project, &[]);
    assert_exact(&project, &check());

    let sized =
        ROTTEN_JAVA.replace("[0]", "[Shop.SIZE]").replace("assertEquals(1, ", "Shop.audit(");
    let body = format!("assertNotNull(this);\n{sized}");
    project.write("test/RottenTest.java", java_class("RottenTest", &body));
    jdk.compile(&project, &[]);
    assert!(check().assert_code(0).findings().is_empty());

    project.write("greenrot.toml", "assertions = ['audit']\n");
    assert_eq!(check().assert_code(1).findings().len(), 1);

    // The compiler copies the constant into the test's class, whose source has not changed.
    project.write("src/main/java/Shop.java", library(1));
    jdk.compile(&project, &[]);
    assert!(check().assert_code(0).findings().is_empty());
    kept_files(&project);
}
