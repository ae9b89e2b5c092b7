mod allocator;

fn main() -> std::process::ExitCode {
    // SAFETY: no other thread runs, and nothing has been parsed.
    unsafe { allocator::share_with_tree_sitter() };
    greenrot::main()
}
