//! The allocator of the `folkways` command, which the peers get too, and how much is in use.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

use mimalloc::MiMalloc;

use crate::Outcome;

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;
static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static BYTES: AtomicIsize = AtomicIsize::new(0);

fn count(bytes: isize) {
    if IS_COUNTING.load(Relaxed) {
        BYTES.fetch_add(bytes, Relaxed);
    }
}

// SAFETY: every call goes to mimalloc as it came.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { MiMalloc.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { MiMalloc.realloc(block, layout, size) }
    }
}

/// The KiB that have been allocated and not freed since this was first called.
pub fn in_use() -> f64 {
    IS_COUNTING.store(true, Relaxed);
    BYTES.load(Relaxed) as f64 / 1024.0
}

/// The most KiB that the process has had resident, as Linux gives it.
pub fn peak() -> Outcome<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line =
        status.lines().find_map(|line| line.strip_prefix("VmHWM")).ok_or("no such figure")?;
    Ok(line.trim_matches(|letter: char| !letter.is_ascii_digit()).parse()?)
}
