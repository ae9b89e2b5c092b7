fn main() -> std::process::ExitCode {
    greenrot::main()
}
