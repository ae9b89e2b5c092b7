use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

/// mimalloc suits greenrot, whose work is mostly small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    let allocator = tree_sitter::Allocator {
        malloc: mi_malloc,
        calloc: mi_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: these are mimalloc's versions of libc's four, and nothing has been parsed yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
    greenrot::main()
}
