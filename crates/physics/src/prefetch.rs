//! A hint to the processor's cache, for loops over more bodies than it holds.

/// Starts to fetch a value that will soon be read. It has no other effect.
#[inline]
pub fn prefetch<T>(value: &T) {
    /// Bytes in a line of the cache.
    const LINE: usize = 64;
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of::<T>() + LINE - 1).step_by(LINE) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
}
