//! The allocator. It gives freed memory back to the system, which the C library's does not once that
//! is in pieces.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `mi_option_purge_delay` of `mimalloc.h`, which the bindings do not name.
const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
/// For how long freed memory is kept. The default of a second doubles the peak under large requests.
const KEPT_MS: std::ffi::c_long = 10;

/// Call it before any other thread has started.
#[expect(unsafe_code, reason = "the option has no safe setter")]
pub(crate) fn configure() {
    // SAFETY: it stores one number, which no other thread is reading yet.
    unsafe { libmimalloc_sys::mi_option_set_default(PURGE_DELAY, KEPT_MS) }
}
