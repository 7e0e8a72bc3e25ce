//! Thousands of timers at once.
//!
//! The consumer counts their ticks. The stopwatch follows only the last one, the probe, since
//! looking up each tick's timer would cost as much as the tick.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{fs, process, thread};

use allegretto::{Clock, EventQueue, Timer};
use anyhow::{Context, Result};
use tokio::time::{Instant, interval_at};

use super::ours::period;
use super::stopwatch::Stopwatch;
use super::{Trial, now};
use crate::sample::Sample;

const PROBE: Duration = Duration::from_millis(10);

/// How long creating, destroying and catching up may take in all.
const GRACE: Duration = Duration::from_secs(4);

/// The periods of all timers but the probe: scattered evenly over 10 to 1,000 ms, as in the Allegro
/// driver. They are whole milliseconds, which suits tokio's wheel and lets Allegro share wake-ups.
fn periods(size: u32) -> impl Iterator<Item = Duration> {
    (1..u64::from(size)).map(|index| Duration::from_millis(10 + index * 617 % 991))
}

pub(super) fn ours(trial: Trial, size: u32) -> Result<Sample> {
    give_up_after(trial);
    let mut stopwatch = Stopwatch::new(trial, &[PROBE]);
    let clock = Clock::real()?;
    let mut queue: EventQueue = EventQueue::new(&clock);
    let mut registered = |duration| {
        let timer = clock.timer(period(duration)).build();
        queue.register(&timer);
        timer
    };

    let (empty, began) = (resident()?, now());
    let timers = Vec::from_iter(periods(size).map(&mut registered));
    let probe = registered(PROBE);
    timers.iter().for_each(Timer::start);
    let create = now() - began;

    stopwatch.start();
    probe.start();
    while stopwatch.is_running() {
        let mut others = 0;
        let tick = loop {
            match queue.wait().tick_of(&probe) {
                Some(tick) => break tick,
                None => others += 1,
            }
        };
        stopwatch.hold(0, tick.count as u64);
        stopwatch.add_ticks(others);
    }

    let (resident, began) = (Some(resident()?.saturating_sub(empty)), now());
    // Dropping would be enough, but these are the steps that Allegro needs.
    timers.iter().chain([&probe]).for_each(Timer::stop);
    queue.flush();
    drop((timers, probe));
    let destroy = Some(now() - began);
    Ok(Sample { create: Some(create), destroy, resident, ..stopwatch.finish() })
}

/// A task for each timer, on one thread. A task is its own consumer, so tokio pays for no queue.
pub(super) fn tokio(trial: Trial, size: u32) -> Result<Sample> {
    static TICKS: AtomicU64 = AtomicU64::new(0);
    give_up_after(trial);
    let mut stopwatch = Stopwatch::new(trial, &[PROBE]);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let empty = resident()?;
    for period in periods(size) {
        runtime.spawn(async move {
            let mut interval = interval_at(Instant::now() + period, period);
            loop {
                interval.tick().await;
                // One thread needs no locked addition, and the others pay for none.
                TICKS.store(TICKS.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
            }
        });
    }
    // Tasks first run in the order that they were spawned, so the probe starts last here too.
    let probe = runtime.spawn(async move {
        stopwatch.start();
        let mut interval = interval_at(Instant::now() + PROBE, PROBE);
        while stopwatch.is_running() {
            interval.tick().await;
            stopwatch.hold_next(0);
            stopwatch.add_ticks(TICKS.swap(0, Ordering::Relaxed));
        }
        stopwatch.finish()
    });
    let sample = runtime.block_on(probe)?;
    Ok(Sample { resident: Some(resident()?.saturating_sub(empty)), ..sample })
}

/// A library that cannot keep up may never return from a call, so another thread ends the run.
fn give_up_after(trial: Trial) {
    thread::spawn(move || {
        thread::sleep(trial.warm_up + trial.length + GRACE);
        Sample::failed(format!("it fell behind, and was still running {GRACE:?} after its time"))
            .print();
        process::exit(0);
    });
}

/// The bytes of this process that are in memory and are no file's, with the allocator's overhead.
fn resident() -> Result<u64> {
    let totals = fs::read_to_string("/proc/self/smaps_rollup")?;
    let line = totals.lines().find_map(|line| line.strip_prefix("Anonymous:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next());
    Ok(kibibytes.context("the kernel does not report resident memory")?.parse::<u64>()? * 1024)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_periods_cover_10_to_1000_ms_evenly() {
        let mut millis = Vec::from_iter(periods(991).chain([PROBE]).map(|it| it.as_millis()));
        millis.sort_unstable();
        assert_eq!(millis, Vec::from_iter(10..=1_000));
    }
}
