fn main() {
    greenrot_build_jars::embed(
        "worker",
        &["greenrot-worker.jar", "greenrot-junit.jar", "junit6.jar"],
    );
}
