//! The extension for VS Code.

use crate::support::{Project, repository, run};

#[test]
fn it_packs_with_the_client_library_that_it_loads() {
    let folder = Project::empty();
    run(&mut folder.command(repository().join("scripts/pack-vsix"))).assert_code(0);
    let package = format!("greenrot-{}.vsix", env!("CARGO_PKG_VERSION"));
    run(folder.command("python3").args(["-m", "zipfile", "--extract", &package, "."]))
        .assert_code(0);
    let manifest: serde_json::Value =
        serde_json::from_str(&folder.read("extension/package.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    let main = folder.read(&format!("extension/{}", manifest["main"].as_str().unwrap()));
    assert!(main.contains("greenrot.checkTest"));
    let find = "require.resolve('vscode-languageclient/node', {paths: ['extension']})";
    run(folder.command("node").args(["--print", find])).assert_code(0);
}
