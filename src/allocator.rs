//! mimalloc suits greenrot, whose work is mostly small allocations on several threads.

use std::ffi::c_void;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// # Safety
///
/// No other thread may run, and no parser or tree may exist.
pub unsafe fn share_with_tree_sitter() {
    let allocator = tree_sitter::Allocator { malloc, calloc, realloc, free: mi_free };
    // SAFETY: the four are of one family, align as libc's do, and never return null.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    or_abort(unsafe { mi_malloc(size) })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    or_abort(unsafe { mi_calloc(count, size) })
}

unsafe extern "C" fn realloc(old: *mut c_void, size: usize) -> *mut c_void {
    or_abort(unsafe { mi_realloc(old, size) })
}

/// mimalloc gives a block even for no bytes, so null always means that memory has run out.
fn or_abort(block: *mut c_void) -> *mut c_void {
    if block.is_null() {
        eprintln!("greenrot: there is no memory left to parse Java");
        std::process::abort();
    }
    block
}
