//! The logic of timers, clocks and queues, on a manual clock.

mod backlog;
mod clocks;
mod extremes;
mod model;
mod periods;
mod queue;
mod tasks;
mod timers;
#[path = "../real_time/wakers.rs"]
mod wakers;
#[path = "../real_time/watchdog.rs"]
mod watchdog;

use std::time::Duration;

use allegretto_timer::{
    Clock, EventQueue, ManualClock, QueueEvent, Tick, Time, Timer, TimerBuilder,
};

/// A started timer, registered with a queue.
struct Rig {
    clock: ManualClock,
    timer: Timer,
    queue: EventQueue<u32>,
}

impl Rig {
    fn new(timer: impl FnOnce(&Clock) -> TimerBuilder) -> Self {
        let clock = Clock::manual();
        Self::on(timer(&clock), clock)
    }

    fn on(timer: TimerBuilder, clock: ManualClock) -> Self {
        watchdog::arm();
        let (timer, mut queue) = (timer.build(), EventQueue::new(&clock));
        queue.register(&timer);
        timer.start();
        Self { clock, timer, queue }
    }

    fn wait(&mut self) -> Tick {
        self.queue.wait().tick_of(&self.timer).unwrap()
    }

    /// The count and the missed ticks of each pending tick.
    fn drain(&mut self) -> Vec<(i64, u64)> {
        let ticks = self.queue.drain().map(|event| match event {
            QueueEvent::Tick(tick) => (tick.count, tick.missed),
            other => panic!("not a tick: {other:?}"),
        });
        ticks.collect()
    }

    /// Delivered, missed, discarded and pending.
    fn account(&self) -> [u64; 4] {
        let account = self.queue.account_of(&self.timer);
        assert!(account.is_balanced(), "{account:?}");
        [account.delivered, account.missed, account.discarded, account.pending]
    }
}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn at_ms(millis: u64) -> Time {
    Time::ZERO + ms(millis)
}

/// The same cases on every run.
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(40);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
