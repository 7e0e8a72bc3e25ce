//! A host that owns the sleep, and asks the queue how long it may be.

use std::sync::Arc;
use std::task::Waker;
use std::thread;
use std::time::{Duration, Instant};

use allegretto_timer::{Clock, EventQueue, EventSource, Period, QueueEvent};

use crate::wakers::{Callback, counting_waker, waker};
use crate::{both_clocks, real_clock, watchdog};

/// Takes an event as a host would: it sleeps for as long as the queue says, and then looks.
fn host_next<T>(queue: &mut EventQueue<T>) -> QueueEvent<T> {
    let host = thread::current();
    let waker = waker(move || host.unpark());
    loop {
        match queue.next_wake(&waker) {
            Some(sleep) => thread::park_timeout(sleep),
            None => thread::park(),
        }
        if let Some(event) = queue.try_next() {
            return event;
        }
    }
}

fn ms(millis: u64) -> Option<Duration> {
    Some(Duration::from_millis(millis))
}

#[test]
fn next_wake_is_the_time_to_the_tick_and_the_advance_that_reaches_it_wakes() {
    let (clock, (waker, calls)) = (Clock::manual(), counting_waker());
    let timer = clock.timer(Period::from_hz(3)).build();
    let mut queue: EventQueue = EventQueue::new(&clock);
    queue.register(&timer);
    timer.start();
    assert_eq!(queue.next_wake(&waker), Some(Duration::from_nanos(333_333_334)));
    clock.advance(Duration::from_nanos(333_333_333));
    assert_eq!(calls(), 0);
    clock.advance(Duration::from_nanos(1));
    assert_eq!((calls(), queue.next_wake(&waker)), (1, ms(0)));
    assert!(queue.try_next().is_some());
    assert_eq!((queue.next_wake(&waker), calls()), (Some(Duration::from_nanos(333_333_333)), 0));
}

#[test]
fn a_poll_request_makes_next_wake_zero_once_unless_a_wait_has_polled() {
    let clock = Clock::manual();
    let mut queue: EventQueue = EventQueue::new(&clock);
    queue.waker().wake();
    assert_eq!([(); 2].map(|()| queue.next_wake(Waker::noop())), [ms(0), None]);
    queue.waker().wake();
    queue.wait_polling(clock.now(), Duration::MAX, || true);
    assert_eq!(queue.next_wake(Waker::noop()), None);
}

#[test]
fn each_cause_calls_the_waker_once_and_with_no_lock_held() {
    watchdog::arm();
    for queues in [1, 2] {
        let root = Clock::manual();
        let (game, watched, source) = (root.child(), root.child(), EventSource::new());
        let timer = game.timer(Period::from_millis(10)).build();
        let mut queues = Vec::from_iter((0..queues).map(|_| EventQueue::new(&root)));
        queues.iter_mut().for_each(|queue| queue.register(&source));
        let queue = &mut queues[0];
        queue.register(&timer);
        queue.register(&watched);

        let (counter, calls) = counting_waker();
        let handles = (root.clone(), timer.clone(), source.clone(), queue.waker());
        let meddler = waker(move || {
            // Between them, these take every lock.
            handles.0.advance(Duration::ZERO);
            _ = (handles.1.count(), handles.2.backlog(), format!("{:?}", handles.3));
            counter.wake_by_ref();
        });
        let poll = queue.waker();
        let mut check = |wakes, after, cause: &mut dyn FnMut()| {
            queue.flush();
            queue.next_wake(&meddler);
            cause();
            assert_eq!((calls(), queue.next_wake(Waker::noop())), (wakes, after));
        };
        check(1, ms(0), &mut || (0..2).for_each(|value| source.emit(value).unwrap()));
        check(1, ms(0), &mut || poll.wake());
        check(1, ms(0), &mut || drop(watched.pause()));
        check(1, ms(10), &mut || timer.start());
        check(0, ms(20), &mut || timer.set_period(Period::from_millis(20)));
        check(1, ms(5), &mut || timer.set_period(Period::from_millis(5)));
        let mut pause = None;
        check(0, None, &mut || pause = Some(game.pause()));
        check(1, ms(5), &mut || drop(pause.take()));
        check(1, ms(0), &mut || root.stall(Duration::from_millis(5)));
    }
}

#[test]
fn a_queue_keeps_only_the_last_waker_and_drops_it_with_itself() {
    let (first, second) = (Arc::new(Callback(|| ())), Arc::new(Callback(|| ())));
    let mut queue: EventQueue = EventQueue::new(&Clock::manual());
    let _outlives_the_queue = queue.waker();
    queue.next_wake(&Arc::clone(&first).into());
    queue.next_wake(&Arc::clone(&second).into());
    assert_eq!((Arc::strong_count(&first), Arc::strong_count(&second)), (1, 2));
    drop(queue);
    assert_eq!(Arc::strong_count(&second), 1);
}

#[test]
fn a_host_that_only_sleeps_gets_every_tick_and_none_early() {
    let clock = real_clock();
    let timer = clock.timer(Period::from_millis(1)).backlog(u32::MAX).build();
    let mut queue: EventQueue = EventQueue::new(&clock);
    queue.register(&timer);
    let stopwatch = Instant::now();
    timer.start();
    for count in 1..=50 {
        assert_eq!(host_next(&mut queue).tick_of(&timer).unwrap().count, i64::from(count));
        assert!(stopwatch.elapsed() >= count * Duration::from_millis(1));
    }
}

/// Each side has nothing else to wake it, so one lost wake-up hangs both.
#[test]
fn no_wake_up_is_lost_in_a_rally_between_two_hosts() {
    for root in both_clocks() {
        let player = || {
            let (timer, source) = (root.timer(Period::MIN).one_shot().build(), EventSource::new());
            let (root, mut queue) = (root.clone(), EventQueue::new(&root));
            queue.register(&timer);
            queue.register(&source);
            let serve = move |round| match round % 2 {
                0 => {
                    timer.start();
                    root.stall(Period::MIN.as_duration());
                }
                _ => source.emit(()).unwrap(),
            };
            (queue, serve)
        };
        let ((mut near, to_near), (mut far, to_far)) = (player(), player());
        thread::scope(|scope| {
            scope.spawn(|| {
                for round in 0..3_000 {
                    host_next(&mut far);
                    to_near(round / 2);
                }
            });
            for round in 0..3_000 {
                to_far(round);
                host_next(&mut near);
            }
        });
        assert!(near.is_empty() && far.is_empty());
    }
}
