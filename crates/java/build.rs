fn main() {
    greenrot_build_jars::embed("agent", &["greenrot-agent.jar"]);
}
