//! A manual clock that belongs to one thread.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use allegretto_timer::{Clock, EventQueue, EventSource, ManualClock, Period, Time};

/// How long the clock waits for its owner.
const OWNER_TIMEOUT: Duration = Duration::from_millis(250);

fn driven_clock() -> ManualClock {
    crate::watchdog::arm();
    Clock::driven()
}

#[test]
fn the_owner_s_waits_and_stalls_move_the_clock() {
    let clock = driven_clock();
    let timer = clock.timer(Period::from_secs(3600)).build();
    let mut queue: EventQueue = EventQueue::new(&clock);
    queue.register(&timer);
    timer.start();
    queue.wait();
    clock.child().stall(Duration::from_secs(3600));
    assert_eq!((clock.now().as_duration().as_secs(), clock.is_manual()), (7200, true));
}

#[test]
fn a_worker_gets_the_ticks_that_the_owner_advances_through_and_no_more() {
    const HOUR: Duration = Duration::from_secs(3600);
    let clock = driven_clock();
    // Were the worker to move the clock at real pace, no tick would come before the watchdog.
    let (timer, stop) = (clock.timer(Period::from_secs(3600)).build(), EventSource::new());
    let mut queue = EventQueue::new(&clock);
    queue.register(&timer);
    queue.register(&stop);
    timer.start();
    let (ticked, ticks) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(|| {
            while let Some(tick) = queue.wait().tick_of(&timer) {
                ticked.send(tick.count).unwrap();
            }
        });
        for count in 1..=20 {
            clock.advance(HOUR);
            assert_eq!(ticks.recv(), Ok(count));
        }
        stop.emit(()).unwrap();
    });
    assert_eq!(timer.count(), 20);
}

#[test]
fn advances_by_zero_hold_a_worker_s_stall_until_the_time_comes() {
    let (mut last_advance, clock) = (Instant::now(), driven_clock());
    thread::scope(|scope| {
        let worker = scope.spawn(|| clock.stall(Duration::from_millis(1)));
        let mut longest_gap = Duration::ZERO;
        for _ in 0..40 {
            thread::sleep(Duration::from_millis(10));
            let (before, moved) = (Instant::now(), clock.now() > Time::ZERO);
            clock.advance(Duration::ZERO);
            longest_gap = longest_gap.max(std::mem::replace(&mut last_advance, before).elapsed());
            // Only a machine that held this thread up for long excuses the worker.
            assert!(!moved || longest_gap >= OWNER_TIMEOUT);
        }
        while !worker.is_finished() {
            clock.advance(Duration::from_millis(1));
            thread::yield_now();
        }
    });
}

#[test]
fn workers_move_an_abandoned_clock_and_together_no_faster_than_real_time() {
    const WORK: Duration = Duration::from_millis(40);
    let (stopwatch, clock) = (Instant::now(), driven_clock());
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let mut queue: EventQueue = EventQueue::new(&clock);
                clock.stall(WORK);
                assert_eq!(queue.wait_timeout(WORK), None);
            });
        }
    });
    let moved = clock.now().as_duration();
    assert!(2 * WORK <= moved && moved + OWNER_TIMEOUT <= stopwatch.elapsed(), "{moved:?}");
}
