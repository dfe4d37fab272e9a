//! The only user of threads below the front ends.

use std::ops::Range;

/// Calls `work` with each number and gives the results in order. It uses all cores with the
/// `threads` feature, and a plain loop without it.
pub fn map_in_parallel<T: Send>(
    numbers: Range<u64>,
    work: impl Fn(u64) -> T + Send + Sync,
) -> Vec<T> {
    #[cfg(feature = "threads")]
    use rayon::prelude::*;
    #[cfg(feature = "threads")]
    let numbers = numbers.into_par_iter();
    numbers.map(work).collect()
}
