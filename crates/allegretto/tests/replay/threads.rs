//! A replay beside the game's other threads.

use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use allegretto::*;

use crate::{SECOND, count_steps, ms, open, record, replaying};

#[test]
fn a_worker_that_waits_on_the_replays_clock_follows_it_and_does_not_move_it() {
    let script = Script::new().wait(2 * SECOND + ms(1)).quit();
    let (_, bytes) = record(Runtime::builder(), script, |runtime| count_steps(runtime, 1));
    let stopwatch = Instant::now();
    let builder = Runtime::builder().replay(open(&bytes).in_real_time());
    let mut runtime = builder.build(Headless::new()).unwrap();
    let (clock, handle) = (runtime.clock().clone(), runtime.handle());
    let timer = clock.timer(Period::from_hz(10)).build();
    let mut queue: EventQueue = EventQueue::new(&clock);
    queue.register(&timer);
    timer.start();
    let worker = thread::spawn(move || {
        while !handle.is_quitting() {
            let tick = queue.wait().tick_of(&timer).unwrap();
            assert!(stopwatch.elapsed() >= ms(100) * tick.count as u32, "{tick:?}");
        }
        timer.count()
    });
    while let Ok(step) = runtime.wait_for(GAME) {
        runtime.check_state(step.number).unwrap();
    }
    // The worker's last wait ends although the replay no longer moves the clock.
    assert!(worker.join().unwrap() >= 20);
    assert!(clock.now().as_duration() <= stopwatch.elapsed());
}

/// A recording in which a worker's event, which is not stored, comes at once.
fn with_a_workers_event() -> Vec<u8> {
    let game = |mut runtime: Runtime<u8>| {
        runtime.event_source().emit(1).unwrap();
        while runtime.wait().is_ok() {}
    };
    record(Runtime::builder().user_events(), Script::new().wait(SECOND).quit(), game).1
}

#[test]
fn a_replay_that_waits_for_a_worker_can_be_quit_and_says_so() {
    let bytes = with_a_workers_event();
    for by_handle in [false, true] {
        let (sender, messages) = mpsc::channel();
        let builder = Runtime::builder().on_message(move |it| _ = sender.send(it.to_string()));
        let script = if by_handle { Script::new() } else { Script::new().wait(ms(500)).quit() };
        let builder = builder.user_events::<u8>().replay(open(&bytes));
        let mut runtime = builder.build(Headless::scripted(script)).unwrap();
        let _silent_worker = runtime.event_source();
        if by_handle {
            runtime.handle().quit();
        }
        assert!(matches!(runtime.wait(), Err(Stop::Quit)));
        assert!(messages.try_recv().unwrap().contains("while it waits for a thread"));
        runtime.finish().unwrap();
    }
}

#[test]
fn a_hosted_replay_never_blocks_for_a_worker() {
    let mut runtime = replaying(Runtime::builder().user_events::<u8>(), &with_a_workers_event());
    let source = runtime.event_source();
    runtime.next_wake(std::task::Waker::noop());
    runtime.poll().unwrap();
    assert_eq!(runtime.next_event(), None);
    assert!(runtime.next_wake(std::task::Waker::noop()) > Some(ms(0)));
    source.emit(7).unwrap();
    runtime.poll().unwrap();
    assert_eq!(runtime.next_event(), Some(Event::User(7)));
}

#[test]
fn a_replay_whose_worker_is_gone_fails_at_once() {
    let mut runtime = replaying(Runtime::builder().user_events::<u8>(), &with_a_workers_event());
    assert!(runtime.wait().unwrap_err().to_string().contains("no thread emitted"));
}
