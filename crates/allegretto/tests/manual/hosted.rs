//! A host that owns the loop: it sleeps for `next_wake`, and then polls or dispatches.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};
use std::{fs, thread};

use allegretto::*;

use crate::rig::*;

#[derive(Default)]
struct Wakes(AtomicU32);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, SeqCst);
    }
}

fn counted_waker() -> (Arc<Wakes>, Waker) {
    let wakes = Arc::new(Wakes::default());
    (Arc::clone(&wakes), wakes.into())
}

#[derive(Debug, Default, PartialEq)]
struct Counts {
    game: u32,
    menu: u32,
    frames: u32,
    shutdowns: u32,
}

impl App for Counts {
    fn step(&mut self, _: &mut Runtime, _: &Step) -> Result<(), Stop> {
        self.game += 1;
        Ok(())
    }

    fn menu(&mut self, _: &mut Runtime, _: &Step) -> Result<(), Stop> {
        self.menu += 1;
        Ok(())
    }

    fn draw(&mut self, _: &mut Runtime, _: &Frame) -> Result<(), Stop> {
        self.frames += 1;
        Ok(())
    }

    fn shutdown(&mut self, _: &mut Runtime) {
        self.shutdowns += 1;
    }
}

/// Sleeps on `clock` for as long as it is told, and dispatches, until the loop ends.
fn host(runtime: &mut Runtime, clock: &Clock) -> Counts {
    let mut counts = Counts::default();
    loop {
        clock.stall(runtime.next_wake(Waker::noop()).unwrap());
        if runtime.dispatch(&mut counts).is_err() {
            return counts;
        }
    }
}

const ONE_SECOND_AT_240: Counts = Counts { game: 40, menu: 125, frames: 240, shutdowns: 1 };

fn one_second_at_240(clock: &Clock) -> Builder {
    Runtime::builder().clock(clock).frame_cap(Period::from_hz(240)).quit_after(secs(1))
}

#[test]
fn a_host_gets_every_tick_and_frame_and_the_quit() {
    let clock = Clock::manual();
    let mut runtime = one_second_at_240(&clock).build(Headless::new()).unwrap();
    assert_eq!(host(&mut runtime, &clock), ONE_SECOND_AT_240);
}

#[test]
fn a_host_gets_all_of_a_replay_at_its_pace_or_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    let recording = one_second_at_240(&Clock::manual()).record(&path, &());
    recording.build(Headless::new()).unwrap().run(&mut Counts::default()).unwrap();

    let replay = || Replay::open(&path).unwrap();
    for (replay, takes) in [(replay(), ms(0)), (replay().in_real_time(), secs(1))] {
        let clock = Clock::manual();
        let builder = Runtime::builder().clock(&clock).replay(replay);
        let mut runtime = builder.build(Headless::new()).unwrap();
        assert_eq!(host(&mut runtime, &clock), ONE_SECOND_AT_240);
        assert_eq!(clock.now().as_duration(), takes);
        runtime.finish().unwrap();
    }
}

#[test]
fn a_sleeping_host_is_woken_by_whatever_another_thread_does() {
    type Action = fn(&mut Runtime) -> Box<dyn FnOnce() + Send>;
    fn with<V: Send + 'static>(value: V, act: fn(V)) -> Box<dyn FnOnce() + Send> {
        Box::new(move || act(value))
    }
    let actions: [(Action, Duration); 6] = [
        (|runtime| with(runtime.event_source(), |source| source.emit(()).unwrap()), ms(0)),
        (|runtime| with(runtime.handle(), |handle| handle.quit()), ms(0)),
        (|runtime| with(runtime.handle(), |handle| handle.abort()), ms(0)),
        (|runtime| with(runtime.handle(), |handle| handle.adjust_steps(1)), ms(0)),
        (|runtime| with(runtime.handle(), |handle| drop(handle.pause())), ms(0)),
        (|runtime| with(runtime.timer(MENU).clone(), |timer| timer.start()), ms(8)),
    ];
    for (action, sleep) in actions {
        let (mut runtime, (wakes, waker)) = (playing(Script::new()), counted_waker());
        runtime.timers().for_each(Timer::stop);
        let action = action(&mut runtime);
        while runtime.next_wake(&waker).is_some() {
            runtime.poll().unwrap();
        }
        assert_eq!(wakes.0.load(SeqCst), 0);
        thread::spawn(action).join().unwrap();
        assert_eq!(wakes.0.load(SeqCst), 1);
        // A wake-up may ask for one poll that finds nothing.
        if !sleep.is_zero() && runtime.next_wake(&waker) == Some(ms(0)) {
            runtime.poll().unwrap();
        }
        assert_eq!(runtime.next_wake(&waker), Some(sleep));
    }
}

#[test]
fn a_sleeping_host_is_woken_by_an_edit_of_the_timers_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("timers.toml");
    fs::write(&path, "speed = 1\n").unwrap();
    let builder = Runtime::builder().tuning(Tuning::new().file(&path)).on_message(|_| {});
    let (mut runtime, (wakes, waker)) = (builder.test(Script::new()).unwrap(), counted_waker());
    while runtime.next_wake(&waker) == Some(ms(0)) {
        runtime.poll().unwrap();
    }
    write_atomically(&path, "speed = 2\n").unwrap();
    let since = Instant::now();
    while wakes.0.load(SeqCst) == 0 {
        assert!(since.elapsed() < secs(60), "the waker was not called");
        thread::sleep(ms(10));
    }
    assert_eq!(runtime.next_wake(&waker), Some(ms(0)));
    runtime.poll().unwrap();
    assert_eq!(runtime.speed(), Speed::from_fraction(2, 1));
}

#[test]
fn a_host_is_asked_to_look_at_a_window_within_the_pump_interval() {
    let (mut runtime, calls) = Spy::on(Runtime::builder().quit_after(ms(500)), Script::new());
    runtime.timers().for_each(Timer::stop);
    let clock = runtime.clock().clone();
    host(&mut runtime, &clock);
    assert_eq!(calls.borrow().longest_gap(), ms(9));
}

#[test]
fn a_host_may_not_sleep_while_steps_are_owed_or_once_the_loop_has_stopped() {
    let mut runtime = idle();
    runtime.handle().adjust_steps(7);
    runtime.poll().unwrap();
    assert_eq!(steps(&mut runtime, GAME).len(), 5);
    assert_eq!(runtime.next_wake(Waker::noop()), Some(ms(0)));
    runtime.poll().unwrap();
    assert_eq!(steps(&mut runtime, GAME).len(), 2);
    assert_eq!(runtime.next_wake(Waker::noop()), Some(ms(8)));
    runtime.quit();
    assert_eq!(runtime.next_wake(Waker::noop()), Some(ms(0)));
}

#[test]
fn dispatch_shuts_the_app_down_once_and_not_after_an_abort() {
    for (end, shutdowns) in [(Handle::quit as fn(&Handle), 1), (Handle::abort, 0)] {
        let (mut runtime, mut counts) = (idle(), Counts::default());
        end(&runtime.handle());
        assert!((0..3).all(|_| runtime.dispatch(&mut counts).is_err()));
        assert_eq!(counts, Counts { shutdowns, ..Counts::default() });
    }
}

#[test]
fn an_apps_own_stop_ends_a_hosted_loop_for_good() {
    struct Leaver;
    impl App for Leaver {
        fn step(&mut self, _: &mut Runtime, _: &Step) -> Result<(), Stop> {
            Err(Stop::Starved("no food".into()))
        }
    }
    let mut runtime = idle();
    runtime.force(GAME);
    assert!(runtime.dispatch(&mut Leaver).is_err() && runtime.poll().is_err());
    assert!(matches!(runtime.finish(), Err(Stop::Starved(_))));
}
