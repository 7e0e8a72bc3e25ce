use std::thread;
use std::time::{Duration, Instant};

use allegretto_timer::{EventQueue, EventSource, Period, Time};

use crate::{both_clocks, real_clock};

/// Only a hang takes this long.
const FOREVER: Duration = Duration::from_secs(60);

#[test]
fn a_tick_is_never_early_with_or_without_spinning() {
    for budget in [0.0, EventQueue::DEFAULT_SPIN_BUDGET, 1.0] {
        let clock = real_clock();
        let timer = clock.timer(Period::from_micros(500)).backlog(u32::MAX).build();
        let mut queue: EventQueue = EventQueue::new(&clock);
        queue.set_spin_budget(budget);
        queue.register(&timer);
        let stopwatch = Instant::now();
        timer.start();
        for count in 1..=200 {
            assert_eq!(queue.wait().tick_of(&timer).unwrap().count, i64::from(count));
            assert!(stopwatch.elapsed() >= count * Duration::from_micros(500));
        }
    }
}

#[test]
fn a_timeout_is_never_early() {
    let mut queue: EventQueue = EventQueue::new(&real_clock());
    for _ in 0..100 {
        let stopwatch = Instant::now();
        assert_eq!(queue.wait_timeout(Duration::from_micros(500)), None);
        assert!(stopwatch.elapsed() >= Duration::from_micros(500));
    }
}

#[test]
fn stopping_and_dropping_do_not_wait_for_a_deadline() {
    let stopwatch = Instant::now();
    let clock = real_clock();
    let timer = clock.timer(Period::from_secs(3600)).build();
    let mut queue: EventQueue = EventQueue::new(&clock);
    queue.register(&timer);
    timer.start();
    thread::sleep(Duration::from_millis(5));
    timer.stop();
    drop((timer, clock));
    assert_eq!(queue.wait_timeout(Duration::from_millis(5)), None);
    drop(queue);
    assert!(stopwatch.elapsed() < FOREVER);
}

#[test]
fn another_thread_wakes_a_waiter_by_starting_resuming_or_emitting() {
    for root in both_clocks() {
        let game = root.child();
        let timer = game.timer(Period::from_millis(1)).one_shot().build();
        let source = EventSource::new();
        let mut queue = EventQueue::new(&root);
        queue.register(&timer);
        queue.register(&source);
        let mut wait_for = |action: Box<dyn FnOnce() + Send + '_>| {
            thread::scope(|scope| {
                scope.spawn(|| {
                    thread::sleep(Duration::from_millis(10));
                    action();
                });
                queue.wait()
            })
        };

        assert_eq!(wait_for(Box::new(|| timer.start())).source(), timer.id());
        let pause = game.pause();
        timer.start();
        assert_eq!(wait_for(Box::new(|| drop(pause))).source(), timer.id());
        assert_eq!(wait_for(Box::new(|| source.emit(7).unwrap())).into_value(), Some(7));
    }
}

#[test]
fn a_waker_makes_the_waiter_poll() {
    let clock = real_clock();
    let mut queue: EventQueue = EventQueue::new(&clock);
    let (waker, mut polls) = (queue.waker(), 0);
    queue.wait_polling(Time::ZERO + FOREVER, Duration::MAX, || {
        let waker = waker.clone();
        thread::spawn(move || waker.wake());
        polls += 1;
        polls == 3
    });
    assert!(polls == 3 && clock.now() < Time::ZERO + FOREVER);
}

#[test]
fn the_longest_timeout_waits_for_the_event() {
    let timeouts = [Duration::MAX, Time::MAX.as_duration()].into_iter();
    for (clock, timeout) in timeouts.flat_map(|it| both_clocks().map(|clock| (clock, it))) {
        let (source, mut queue) = (EventSource::new(), EventQueue::new(&clock));
        queue.register(&source);
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(10));
            source.emit(7)
        });
        assert_eq!(queue.wait_timeout(timeout).unwrap().into_value(), Some(7));
        assert!(clock.now() < Time::ZERO + FOREVER);
    }
}

#[test]
fn a_polling_interval_of_zero_still_reaches_the_tick() {
    for clock in both_clocks() {
        let timer = clock.timer(Period::from_millis(2)).build();
        let mut queue: EventQueue = EventQueue::new(&clock);
        queue.register(&timer);
        timer.start();
        assert!(queue.wait_polling(Time::MAX, Duration::ZERO, || false));
    }
}

#[test]
fn a_stall_lasts_at_least_as_long_as_asked() {
    for clock in both_clocks() {
        let end = clock.now() + Duration::from_millis(20);
        clock.stall(Duration::from_millis(20));
        assert!(clock.now() >= end);
    }
}

#[test]
fn an_idle_wait_sleeps_instead_of_polling() {
    let clock = real_clock();
    let (mut queue, mut polls): (EventQueue, _) = (EventQueue::new(&clock), 0);
    queue.wait_polling(clock.now() + Duration::from_millis(50), Duration::MAX, || {
        polls += 1;
        false
    });
    assert!(polls <= 3, "{polls}");
}
