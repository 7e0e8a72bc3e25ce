//! A wait does a tick's work just before its deadline. Nothing outside the wait can tell.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use allegretto_timer::{Clock, EventQueue, Period, Time, Timer};
use tracing::span::Id;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::real_clock;

const PERIOD: Duration = Duration::from_micros(500);

/// Compares a clock, and a timer that has just started on it, with a stopwatch.
struct Witness {
    timer: Timer,
    /// Started before the clock was at `start`.
    stopwatch: Instant,
    start: Time,
    checks: AtomicU32,
}

impl Witness {
    fn start(clock: &Clock, queue: &mut EventQueue) -> Arc<Self> {
        let timer = clock.timer(Period::from_micros(500)).backlog(u32::MAX).build();
        queue.register(&timer);
        queue.set_spin_budget(1.0);
        // The first start is the slow one, and would leave the stopwatch far ahead.
        timer.start();
        timer.stop();
        timer.set_count(0);
        queue.flush();
        let stopwatch = Instant::now();
        let start = clock.start_together(&[&timer]);
        Arc::new(Self { timer, stopwatch, start, checks: AtomicU32::new(0) })
    }

    fn check(&self) {
        let now = self.timer.clock().now();
        assert!(now - self.start <= self.stopwatch.elapsed(), "the clock is ahead");
        let count = self.timer.count() as u32;
        assert!(count * PERIOD <= self.stopwatch.elapsed(), "the count is ahead");
        self.checks.fetch_add(1, Relaxed);
    }
}

struct Tracer(Arc<Witness>);

impl<S: tracing::Subscriber> Layer<S> for Tracer {
    fn on_event(&self, _: &tracing::Event<'_>, _: Context<'_, S>) {
        self.0.check();
    }

    fn on_exit(&self, _: &Id, _: Context<'_, S>) {
        self.0.check();
    }
}

#[test]
fn a_subscriber_or_a_poll_never_reads_the_clock_ahead_of_a_stopwatch() {
    // With only one subscriber, `tracing` lets a thread that has none switch a call site off.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    let clock = real_clock();
    let mut queue = EventQueue::new(&clock);
    let witness = Witness::start(&clock, &mut queue);
    let subscriber = tracing_subscriber::registry().with(Tracer(Arc::clone(&witness)));
    tracing::subscriber::with_default(subscriber, || {
        for _ in 0..100 {
            queue.wait();
            queue.wait_polling(Time::MAX, Duration::MAX, || {
                witness.check();
                false
            });
            queue.drain().for_each(drop);
        }
    });
    // Each round has two ticks, a poll, and the end of a wait.
    assert!(witness.checks.load(Relaxed) >= 400);
}

#[test]
fn a_polling_wait_ends_neither_before_its_tick_nor_before_its_limit() {
    let clock = real_clock();
    let mut queue = EventQueue::new(&clock);
    let witness = Witness::start(&clock, &mut queue);
    for count in 1..=200 {
        let limit = count * PERIOD - PERIOD / 2;
        queue.wait_polling(witness.start + limit, Duration::MAX, || false);
        assert!(witness.stopwatch.elapsed() >= limit);
        assert!(queue.wait_polling(Time::MAX, Duration::MAX, || false));
        assert!(witness.stopwatch.elapsed() >= count * PERIOD);
        assert!(queue.drop_next());
    }
}
