//! `generate --against`: the working tree and a revision.

use serde_json::Value;

use crate::harness::{compile, git, greenrot};
use crate::support::{Finished, Project, run};

const TAX: &str = r#"package shop;
public class Tax {
    private int total;
    public static int rate(int price) { return price > 30001 ? 20 : 5; }
    public static int share(int parts) { return 100 / parts; }
    public static int same(int x) { return x + x; }
    public static long stamp() { return System.nanoTime(); }
    @SuppressWarnings("unchecked")
    public static <T> T blank(Class<T> type) { return (T) new StringBuilder(); }
    public void add() { total += 1; }
    public int getTotal() { return total; }
}
"#;

fn against(project: &Project, source: &str, words: &str) -> Finished {
    project.write("src/shop/Tax.java", source);
    compile(project, "src", "classes");
    let usual = "--classpath classes --sources src --budget 4000evals --seed 1 --runs 1 --force";
    run(&mut greenrot(project, 17, &format!("generate {usual} --against {words}")))
}

#[test]
fn each_change_of_behaviour_is_shown_and_a_refactoring_is_none() {
    let project = Project::empty()
        .with("src/shop/Tax.java", TAX)
        .with("src/shop/Other.java", "package shop; class Other {}");
    for words in ["init", "add .", "commit -m first"] {
        git(&project, words);
    }
    against(&project, TAX, "HEAD").assert_code(0).assert_says("no class differs from HEAD");
    against(&project, TAX, "nope").assert_code(2).assert_says("`nope` is no revision");
    let refactored = TAX
        .replace("x + x", "2 * x")
        .replace("private int", "public static void added() {} private int");
    against(&project, &refactored, "HEAD")
        .assert_code(0)
        .assert_says("shop.Tax: no change of behaviour was found");
    assert!(!project.root.join("generated-tests").exists());

    let changed = refactored
        .replace("> 30001", ">= 30001")
        .replace("100 / parts", "parts == 0 ? -1 : 100 / parts")
        .replace("+= 1", "+= 2")
        .replace("new StringBuilder()", "(type == String.class ? \"\" : new StringBuilder())")
        .replace("public void add()", "public int hashCode() { return 9; }\npublic void add()")
        .replace(
            "private int total;",
            "private int total; public boolean equals(Object it) { return true; }",
        );
    let report = against(&project, &changed, "HEAD --format json").assert_code(0).json();
    let row = |change: &Value| {
        ["subject", "before", "now"].map(|key| change[key].as_str().unwrap()).join(" | ")
    };
    let rows: Vec<_> =
        report["classes"][0]["changes"].as_array().unwrap().iter().map(row).collect();
    for expected in [
        "Tax.rate() | returns 5 | returns 20",
        "Tax.share() | throws ArithmeticException | returns -1",
        "new Tax().getTotal() | ends as 1 | ends as 2",
        "Tax.equals() | returns false | returns true",
        "Tax.blank() | throws ClassCastException | returns \"\"",
    ] {
        assert!(rows.iter().any(|row| row == expected), "{rows:#?}");
    }
    assert!(rows.iter().all(|row| !row.contains("same") && !row.contains("stamp")), "{rows:#?}");
    assert_eq!(report["classes"].as_array().unwrap().len(), 1);
    let source = project.read("generated-tests/shop/TaxChangeTest.java");
    assert!(source.contains("// Before: Tax.rate() returns 5"), "{source}");
    assert!(source.contains("assertEquals(20, Tax.rate(30001));"), "{source}");
    assert_eq!(git(&project, "diff --name-only"), "src/shop/Tax.java\n");
}
