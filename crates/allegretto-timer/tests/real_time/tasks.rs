//! Tasks that a real clock's thread wakes.

use std::pin::pin;
use std::sync::{Mutex, mpsc};
use std::task::{Context, Waker};
use std::thread;
use std::time::{Duration, Instant};

use allegretto_timer::{Clock, EventQueue, EventSource, Period, Timer};
use pollster::block_on;

use crate::wakers::waker;
use crate::{both_clocks, real_clock};

/// A stopped timer of 1 ms that misses no tick, and its queue.
fn timer_and_queue(clock: &Clock) -> (Timer, EventQueue) {
    let timer = clock.timer(Period::from_millis(1)).backlog(u32::MAX).build();
    let mut queue = EventQueue::new(clock);
    queue.register(&timer);
    (timer, queue)
}

/// Starts the timer, and leaves `waker` waiting for a tick of it.
fn leave_waiting(timer: &Timer, queue: &mut EventQueue, waker: &Waker) {
    timer.start();
    while pin!(queue.wait_async()).poll(&mut Context::from_waker(waker)).is_ready() {
        queue.flush();
    }
}

#[test]
fn each_of_many_tasks_gets_every_tick_and_none_early() {
    let clock = real_clock();
    let task = async || {
        let ((timer, mut queue), stopwatch) = (timer_and_queue(&clock), Instant::now());
        timer.start();
        for count in 1..=50 {
            assert_eq!(queue.wait_async().await.tick_of(&timer).unwrap().count, i64::from(count));
            assert!(stopwatch.elapsed() >= count * Duration::from_millis(1));
        }
    };
    thread::scope(|scope| (0..20).for_each(|_| _ = scope.spawn(|| block_on(task()))));
}

#[test]
fn a_task_is_woken_even_if_another_thread_posts_its_tick() {
    let (timer, mut queue) = timer_and_queue(&real_clock());
    timer.start();
    thread::scope(|scope| {
        let task = scope.spawn(|| [(); 50].map(|()| block_on(queue.wait_async())));
        while !task.is_finished() {
            // This posts what is due.
            timer.set_backlog(u32::MAX);
        }
        assert_eq!(task.join().unwrap()[49].tick_of(&timer).unwrap().count, 50);
    });
}

/// Each side has nothing else to wake it, so one lost wake-up hangs both.
#[test]
fn no_wake_up_is_lost_in_a_rally_between_two_tasks() {
    for root in both_clocks() {
        let player = || {
            let (timer, source) = (root.timer(Period::MIN).one_shot().build(), EventSource::new());
            let (root, mut queue) = (root.clone(), EventQueue::new(&root));
            queue.register(&timer);
            queue.register(&source);
            let serve = move |round: u64| match round % 2 {
                0 => {
                    timer.set_period(Period::from_micros(1 + round % 100));
                    timer.start();
                    if root.is_manual() {
                        root.stall(Duration::from_micros(100));
                    }
                }
                _ => source.emit_to_one(()).unwrap(),
            };
            (queue, serve)
        };
        let ((mut near, to_near), (mut far, to_far)) = (player(), player());
        thread::scope(|scope| {
            scope.spawn(|| {
                for round in 0..2_000 {
                    block_on(far.wait_async());
                    to_near(round / 2);
                }
            });
            for round in 0..2_000 {
                to_far(round);
                block_on(near.wait_async());
            }
        });
        assert!(near.is_empty() && far.is_empty());
    }
}

#[test]
fn a_waker_that_panics_leaves_no_other_task_asleep() {
    let (clock, (called, calls)) = (real_clock(), mpsc::channel());
    let (timer, mut queue) = timer_and_queue(&clock);
    let panics = waker(move || {
        if thread::current().name() == Some("allegretto") {
            called.send(()).unwrap();
            panic!("a broken waker");
        }
    });
    leave_waiting(&timer, &mut queue, &panics);
    calls.recv().unwrap();
    timer.stop();

    let (timer, mut queue) = timer_and_queue(&clock);
    timer.start();
    let ticks = [(); 20].map(|()| block_on(queue.wait_async()));
    assert_eq!(ticks[19].tick_of(&timer).unwrap().count, 20);
}

/// An executor that has shut down drops a task where it is woken.
#[test]
fn a_waker_may_drop_the_clocks_last_handle_on_the_clocks_own_thread() {
    static TASK: Mutex<Option<(Timer, EventQueue)>> = Mutex::new(None);
    let (done, dropped) = mpsc::channel();
    let drops = waker(move || {
        if thread::current().name() == Some("allegretto") {
            let task = TASK.lock().unwrap().take();
            done.send(task.map(drop)).unwrap();
        }
    });
    let mut task = TASK.lock().unwrap();
    let (timer, queue) = task.insert(timer_and_queue(&real_clock()));
    leave_waiting(timer, queue, &drops);
    drop(task);
    assert_eq!(dropped.recv(), Ok(Some(())));
}
