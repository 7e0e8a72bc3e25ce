//! Counts this process's memory, so it is the only test here.

use std::time::Duration;

use allegretto::{Period, Runtime, Script};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// `TIMER_CYCLES=1000000` makes it a longer run.
#[test]
fn adding_and_removing_timers_leaves_memory_flat_and_the_accounts_balanced() {
    let cycles = std::env::var("TIMER_CYCLES").map_or(10_000, |text| text.parse().unwrap());
    let mut runtime = Runtime::builder().test(Script::new().wait(Duration::MAX)).unwrap();
    let mut run = |cycles: std::ops::Range<u32>| {
        for cycle in cycles {
            let name = format!("timer {cycle:07}");
            runtime.add_timer(&name, Period::from_millis(1)).unwrap();
            runtime.clock().stall(Duration::from_millis(2));
            runtime.poll().unwrap();
            runtime.take(&name).unwrap();
            runtime.clock().stall(Duration::from_millis(1));
            assert!(runtime.remove_timer(&name));
        }
    };
    run(0..5_000);
    let early = HEAP.peak_usage();
    run(5_000..5_000 + cycles);
    assert!(HEAP.peak_usage() <= early + 4096, "from {early} to {} bytes", HEAP.peak_usage());
    assert!(runtime.report().timers.iter().all(|timer| timer.account.is_balanced()));
}
