//! Counts what each thread allocates, and holds that memory stays flat. tests/page/library.spec.ts does so for WebGPU.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use super::*;

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    LIVE.set(LIVE.get() + bytes);
    PEAK.set(PEAK.get().max(LIVE.get()));
}

// SAFETY: every call is passed on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Fails if `work` ever holds more than this many MiB.
#[track_caller]
pub fn within<T>(mebibytes: isize, work: impl FnOnce() -> T) -> T {
    let before = LIVE.get();
    PEAK.set(before);
    let result = work();
    assert!(PEAK.get() - before <= mebibytes << 20, "it took {} MiB", (PEAK.get() - before) >> 20);
    result
}

#[test]
fn memory_stays_flat_over_200_resets() {
    let (samples, link) = &own_sets()[0];
    let cycle = || {
        let mut run = start_on(samples, link, CPU);
        step(&mut run, 2);
        block_on(load(&save(&mut run), CPU).sample(1)).unwrap();
    };
    cycle();
    let before = LIVE.get();
    (0..200).for_each(|_| cycle());
    assert!(LIVE.get() - before < 4096, "{} more bytes", LIVE.get() - before);
}

#[test]
fn memory_stays_flat_over_100_000_steps() {
    let mut run = start(&format!("{}&objective={}", tiny(2), OBJECTIVES[5]), CPU);
    let mut stretch = || {
        for _ in 0..8 {
            step(&mut run, 2048);
            run.take_history();
            block_on(run.metrics(10)).unwrap();
        }
        (save(&mut run).len(), run.cost().bytes, LIVE.get())
    };
    let (first, last) = (stretch(), (0..6).map(|_| stretch()).last().unwrap());
    assert!(run.steps() > 100_000);
    // Only the scores add up, and they are thinned later.
    assert!(last.0 < first.0 + 8192 && last.1 == first.1 && last.2 < first.2 + 32_768, "{first:?}, then {last:?}");
}
