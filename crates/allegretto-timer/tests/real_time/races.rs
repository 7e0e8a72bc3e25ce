use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use allegretto_timer::{
    ChildClock, Clock, ClockError, EventQueue, EventSource, ManualClock, PauseGuard, Period,
    QueueEvent, Refused, Speed, Timer, TimerBuilder, Waker,
};

use crate::{both_clocks, real_clock};

/// Runs `test` while other threads repeat one of `meddlers` each, with the number of the round.
fn amid(meddlers: &[&(dyn Fn(u64) + Sync)], test: impl FnOnce()) {
    struct Done<'a>(&'a AtomicBool);
    impl Drop for Done<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    let done = &AtomicBool::new(false);
    thread::scope(|scope| {
        let _done = Done(done);
        for meddle in meddlers {
            scope.spawn(move || {
                for round in (0..).take_while(|_| !done.load(Ordering::Relaxed)) {
                    meddle(round);
                    // Threads that never rest would make the test slow on a single core.
                    if round % 16 == 15 {
                        thread::sleep(Duration::from_micros(20));
                    }
                }
            });
        }
        test();
    });
}

fn emit_patiently(source: &EventSource<u64>, value: u64) {
    while source.emit(value).is_err() {
        thread::sleep(Duration::from_micros(20));
    }
}

#[test]
fn handles_cross_threads() {
    fn shared<T: Send + Sync + 'static>() {}
    fn sent<T: Send + 'static>() {}
    type NotSync = std::cell::Cell<u8>;

    shared::<(Clock, ManualClock, ChildClock, PauseGuard, Timer, TimerBuilder, Waker)>();
    shared::<(EventSource<NotSync>, EventQueue, QueueEvent, ClockError, Refused<u8>)>();
    sent::<EventQueue<NotSync>>();
}

#[test]
fn racing_calls_never_lose_double_or_reorder_an_event() {
    const VALUES: u64 = 2_000;
    let root = real_clock();
    let game = root.child();
    let timers = [&root, &game].map(|clock| clock.timer(Period::from_hz(900)).backlog(3).build());
    let sources = [EventSource::new(), EventSource::new()];
    let queues = [(); 3].map(|()| {
        let mut queue = EventQueue::new(&root);
        timers.iter().for_each(|timer| queue.register(timer));
        sources.iter().for_each(|source| queue.register(source));
        queue.register(&game);
        queue
    });

    let consume = |mut queue: EventQueue<u64>| {
        let (mut seen, mut values) = (HashMap::new(), 0);
        while values < 2 * VALUES {
            let event = queue.wait();
            let seen = seen.entry(event.source()).or_insert(0);
            match event {
                QueueEvent::Tick(tick) => {
                    *seen += 1 + tick.missed;
                    assert_eq!(tick.count as u64, *seen);
                }
                QueueEvent::User(event) => {
                    assert_eq!(event.value, *seen);
                    (*seen, values) = (*seen + 1, values + 1);
                }
                _ => assert!(queue.account().is_balanced()),
            }
        }
    };
    let retune = |round: u64| {
        let (timer, period) = (&timers[round as usize % 2], Period::from_micros(50 + round % 300));
        match round % 7 {
            0 => timer.stop(),
            1 => timer.start(),
            2 => timer.set_period(period),
            3 => timer.steer(period),
            4 => timer.restart(),
            5 => timer.set_backlog(round as u32 % 5),
            _ => timer.resume(),
        }
    };
    let bend_time = |round| {
        let _pause = game.pause();
        game.set_speed(Speed::from_fraction(1 + round % 5, 2));
    };
    let come_and_go = |_| {
        let passing = game.child().timer(Period::MIN).backlog(2).build();
        let mut queue: EventQueue = EventQueue::new(&root);
        queue.register(&passing);
        queue.register(&timers[1]);
        passing.start();
        queue.unregister(&timers[1]);
    };

    amid(&[&retune, &retune, &bend_time, &come_and_go], || {
        thread::scope(|scope| {
            for queue in queues {
                scope.spawn(|| consume(queue));
            }
            for source in &sources {
                source.set_backlog(64);
                scope.spawn(|| (0..VALUES).for_each(|value| emit_patiently(source, value)));
            }
        });
    });
}

#[test]
fn nothing_arrives_once_unregister_has_returned() {
    let root = real_clock();
    let game = root.child();
    let (timer, source) = (root.timer(Period::MIN).backlog(8).build(), EventSource::new());
    let mut queue = EventQueue::new(&root);
    timer.start();
    let (emit, pause) = (|round| _ = source.emit(round), |_| drop(game.pause()));

    amid(&[&emit, &emit, &pause, &|_| _ = timer.count()], || {
        for _ in 0..2_000 {
            queue.register(&source);
            queue.register(&timer);
            queue.register(&game);
            queue.wait_ready();
            queue.unregister(&game);
            queue.unregister(&timer);
            queue.unregister(&source);
            assert_eq!(queue.try_next(), None);
        }
    });
    assert!(queue.account().is_balanced() && queue.account().pending == 0);
}

/// Each side has nothing else to wake it, so one lost wake-up hangs both.
#[test]
fn no_wake_up_is_lost_in_a_rally_between_two_waiters() {
    for root in both_clocks() {
        let game = root.child();
        let player = || {
            let (timer, source) = (game.timer(Period::MIN).one_shot().build(), EventSource::new());
            let mut queue = EventQueue::new(&root);
            queue.register(&timer);
            queue.register(&source);
            let serve = move |round| match round % 2 {
                0 => timer.start(),
                _ => source.emit(()).unwrap(),
            };
            (queue, serve)
        };
        let ((mut near, to_near), (mut far, to_far)) = (player(), player());
        thread::scope(|scope| {
            scope.spawn(|| {
                for round in 0..3_000 {
                    far.wait();
                    to_near(round / 2);
                }
            });
            for round in 0..3_000 {
                to_far(round);
                near.wait();
            }
        });
        assert!(near.is_empty() && far.is_empty());
    }
}

#[test]
fn timers_dropped_on_another_thread_cost_the_consumer_no_other_event() {
    let clock = Clock::manual();
    let (source, mut queue) = (EventSource::new(), EventQueue::new(&clock));
    queue.register(&source);
    crate::watchdog::arm();
    for _ in 0..20 {
        // Enough pending ticks that dropping their timers removes them from the queue at once.
        let timers = [(); 4].map(|()| clock.timer(Period::MIN).backlog(600).build());
        timers.iter().for_each(|timer| queue.register(timer));
        clock.start_together(&timers.each_ref());
        clock.advance(Duration::from_millis(1));
        (0..50).for_each(|value| source.emit(value).unwrap());
        thread::scope(|scope| {
            scope.spawn(|| drop(timers));
            let values = std::iter::repeat_with(|| queue.wait()).filter_map(QueueEvent::into_value);
            assert!(values.take(50).eq(0..50));
        });
        assert!(queue.is_empty() && queue.account().is_balanced());
    }
}
