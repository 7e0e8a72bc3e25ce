//! Memory, threads and descriptors. They belong to the whole process, so these tests take turns in
//! a binary of their own.

#[path = "real_time/watchdog.rs"]
mod watchdog;

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use allegretto_timer::{
    Clock, DEFAULT_BACKLOG, EventQueue, EventSource, ManualClock, Period, QueueEvent, Refusal,
    Speed,
};
use parking_lot::{Mutex, MutexGuard};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// What the test harness may allocate meanwhile: less than two bytes for each of 10,000 rounds.
const NOISE: usize = 16 << 10;

fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    watchdog::arm();
    TURN.lock()
}

/// The most memory in use while `work` runs.
fn peak_during(work: impl FnOnce()) -> usize {
    HEAP.reset_peak_usage();
    work();
    HEAP.peak_usage()
}

/// Checks that 10,000 rounds need no more memory than the 5,000 before them.
#[track_caller]
fn assert_flat(mut round: impl FnMut(u64)) {
    let early = peak_during(|| (0..5_000).for_each(&mut round));
    let late = peak_during(|| (5_000..15_000).for_each(&mut round));
    assert!(late <= early + NOISE, "the peak grew from {early} to {late} bytes");
}

fn unread_queue() -> (ManualClock, EventQueue<u64>) {
    let clock = Clock::manual();
    let queue = EventQueue::new(&clock);
    (clock, queue)
}

/// How many timer threads and how many descriptors the process has; zeros where it cannot be told.
fn threads_and_descriptors() -> (usize, usize) {
    let entries = |path| std::fs::read_dir(path).into_iter().flatten().flatten();
    let names = entries("/proc/self/task").flat_map(|task| std::fs::read(task.path().join("comm")));
    (names.filter(|name| name == b"allegretto\n").count(), entries("/proc/self/fd").count())
}

#[test]
fn ten_thousand_create_and_drop_cycles_leak_nothing() {
    let _turn = take_turn();
    let cycle = |round: u64| {
        let root = Clock::real().unwrap();
        let game = root.child();
        let timer = game.timer(Period::MIN).name("passing").backlog(2).build();
        let (source, mut queue) = (EventSource::new(), EventQueue::new(&root));
        queue.register(&timer);
        queue.register(&source);
        queue.register(&game);
        timer.start();
        queue.wait_ready();
        // A pending value that holds the handles must not keep them alive.
        source.emit((Arc::new(game.pause()), timer.clone())).unwrap();
        let mut handles: [Box<dyn Send>; 5] =
            [Box::new(root), Box::new(game), Box::new(timer), Box::new(source), Box::new(queue)];
        handles.rotate_left(round as usize % 5);
    };
    (0..10).for_each(cycle);
    let (memory, (_, descriptors)) = (HEAP.current_usage(), threads_and_descriptors());
    (0..10_000).for_each(cycle);
    assert!(HEAP.current_usage() <= memory + NOISE);
    // The system lists a thread for a moment after it was joined.
    while threads_and_descriptors().0 > 0 {
        thread::sleep(Duration::from_millis(1));
    }
    assert!(threads_and_descriptors().1 <= descriptors);
}

#[test]
fn an_unread_queue_stays_bounded_while_timers_and_clocks_come_and_go() {
    let _turn = take_turn();
    let (root, mut queue) = unread_queue();
    assert_flat(|_| {
        let timer = root.timer(Period::MIN).build();
        queue.register(&timer);
        timer.start();
        root.advance(Duration::from_micros(2));
    });
    assert_flat(|_| {
        let clock = root.child().child();
        let timer = clock.timer(Period::MAX).build();
        queue.register(&clock);
        queue.register(&timer);
        timer.start();
        drop(clock.pause());
    });
}

#[test]
fn an_unread_queue_stays_bounded_while_sources_come_and_go() {
    let _turn = take_turn();
    let (_root, mut queue) = unread_queue();
    assert_flat(|_| queue.register(&EventSource::new()));
    assert_flat(|round| {
        let source = EventSource::new();
        queue.register(&source);
        source.emit(round).unwrap();
        queue.unregister(&source);
    });
    assert_flat(|round| {
        let source = EventSource::new();
        source.set_backlog(2);
        queue.register(&source);
        let _ = source.emit(round);
    });
}

#[test]
fn an_unread_queue_stays_bounded_while_timers_are_restarted_and_retuned() {
    let _turn = take_turn();
    let (root, mut queue) = unread_queue();
    let game = root.child();
    // The soonest deadline hides the outdated ones of the slow timer behind it.
    let [fast, slow] = [Period::MIN, Period::MAX].map(|period| game.timer(period).build());
    queue.register(&game);
    queue.register(&fast);
    queue.register(&slow);
    fast.start();
    assert_flat(|round| {
        slow.restart();
        slow.set_period(Period::from_secs(1_000 + round));
        fast.steer(Period::from_micros(1 + round % 3));
        game.set_speed(Speed::from_fraction(1 + round % 2, 1));
        root.advance(Duration::from_micros(10));
    });
}

#[test]
fn queues_that_come_and_go_leave_nothing_in_their_sources() {
    let _turn = take_turn();
    let root = Clock::manual();
    let (game, source) = (root.child(), EventSource::new());
    let timer = game.timer(Period::MIN).build();
    timer.start();
    assert_flat(|round| {
        let mut queue = EventQueue::new(&root);
        queue.register(&game);
        queue.register(&timer);
        queue.register(&source);
        source.emit(round).unwrap();
    });
}

#[test]
fn a_million_user_events_starve_no_tick_and_take_little_memory() {
    const FLOOD: u64 = 1_000_000;
    let _turn = take_turn();
    let clock = Clock::real().unwrap();
    let timer = clock.timer(Period::from_millis(1)).backlog(5).build();
    let (source, mut queue) = (EventSource::new(), EventQueue::new(&clock));
    queue.register(&timer);
    queue.register(&source);
    let start = clock.start_together(&[&timer]);

    let flood = move || {
        for value in 0..FLOOD {
            while let Err(refused) = source.emit(value) {
                assert_eq!((refused.value, refused.reason), (value, Refusal::Full));
                thread::sleep(Duration::from_micros(50));
            }
        }
    };
    let before = HEAP.current_usage();
    let peak = peak_during(|| {
        let flooder = thread::spawn(flood);
        let (mut next, mut count) = (0, 0);
        while next < FLOOD {
            match queue.wait() {
                QueueEvent::Tick(tick) => count = tick.count,
                QueueEvent::User(event) => {
                    assert_eq!(event.value, next);
                    assert!(count >= (event.time - start).as_millis() as i64, "a tick was passed");
                    next += 1;
                }
                other => panic!("unexpected: {other:?}"),
            }
        }
        flooder.join().unwrap();
    });
    assert!(peak <= before + 128 * DEFAULT_BACKLOG as usize, "from {before} to {peak} bytes");
}
