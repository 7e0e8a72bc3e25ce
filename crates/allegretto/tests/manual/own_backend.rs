//! What a game's own backend can do: wake the loop, give times and its own events, and name a display.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{task, thread};

use allegretto::*;

use crate::rig::*;

/// Has the input that is sent to it, and hands out its waker.
struct Waking {
    input: mpsc::Receiver<InputEvent>,
    wakers: mpsc::Sender<Waker>,
    pump_every: Duration,
}

impl Backend for Waking {
    fn pump(&mut self, pump: &mut Pump<'_>) {
        self.input.try_iter().for_each(|event| pump.push(event));
    }

    fn next_input(&self) -> NextInput {
        NextInput::Wakes { pump_every: self.pump_every }
    }

    fn set_waker(&mut self, waker: Waker) {
        self.wakers.send(waker).unwrap();
    }
}

/// A runtime with no timer running, on a boxed backend that wakes it.
fn waking(clock: &Clock, pump_every: Duration) -> (Runtime, mpsc::Sender<InputEvent>, Waker) {
    let ((sender, input), (wakers, waker)) = (mpsc::channel(), mpsc::channel());
    let backend: Box<dyn Backend> = Box::new(Waking { input, wakers, pump_every });
    let mut runtime = Runtime::builder().clock(clock).build(backend).unwrap();
    runtime.timers().for_each(Timer::stop);
    runtime.poll().unwrap();
    (runtime, sender, waker.try_recv().unwrap())
}

/// Calls its function for each pump.
struct Pumping<F>(F);

impl<F: FnMut(&mut Pump<'_>)> Backend for Pumping<F> {
    fn pump(&mut self, pump: &mut Pump<'_>) {
        self.0(pump);
    }
}

#[test]
fn a_backend_wakes_a_wait_that_nothing_else_would_end() {
    let (mut runtime, input, waker) = waking(&Clock::real().unwrap(), Duration::MAX);
    let (acknowledge, acknowledged) = mpsc::channel();
    thread::spawn(move || {
        while input.send(InputEvent::Exposed).is_ok() {
            waker.wake();
            _ = acknowledged.recv();
        }
    });
    for _ in 0..1000 {
        runtime.wait().unwrap();
        assert_eq!(events(&mut runtime), [Event::Input(InputEvent::Exposed)]);
        acknowledge.send(()).unwrap();
    }
}

#[test]
fn a_host_sleeps_until_the_backend_wakes_it_and_not_on_input_that_is_there_already() {
    struct Woken(AtomicBool);

    impl task::Wake for Woken {
        fn wake(self: Arc<Self>) {
            self.0.store(true, SeqCst);
        }
    }

    let (mut runtime, input, waker) = waking(&Clock::manual(), Duration::MAX);
    let woken = Arc::new(Woken(false.into()));
    assert_eq!(runtime.next_wake(&Arc::clone(&woken).into()), None);
    assert!(!woken.0.load(SeqCst));
    waker.wake();
    assert!(woken.0.load(SeqCst));

    runtime.next_wake(task::Waker::noop());
    assert_eq!(runtime.next_wake(task::Waker::noop()), None);
    input.send(InputEvent::Exposed).unwrap();
    assert_eq!(runtime.next_wake(task::Waker::noop()), Some(Duration::ZERO));
}

#[test]
fn a_backend_that_wakes_the_loop_is_pumped_as_often_as_it_asks() {
    let (mut runtime, ..) = waking(&Clock::manual(), ms(700));
    assert_eq!(runtime.next_wake(task::Waker::noop()), Some(ms(700)));
}

#[test]
fn a_press_has_the_pumps_time_unless_it_is_given_one_that_is_possible() {
    let [a, b, c, d] = [Key::A, Key::B, Key::C, Key::D];
    let backend = Pumping(move |pump: &mut Pump<'_>| {
        pump.push_at(InputEvent::Pressed(a.into()), ms(40));
        pump.push_at(InputEvent::Pressed(b.into()), ms(30));
        pump.push(InputEvent::Pressed(c.into()));
        pump.push_at(InputEvent::Pressed(d.into()), Duration::MAX);
    });
    let mut runtime = Runtime::builder().clock(&Clock::manual()).build(backend).unwrap();
    let input = steps_after_stall(&mut runtime, ms(100)).remove(0).input;
    assert_eq!([a, b, c, d].map(|key| input.press(key).unwrap().time), [40, 40, 100, 100].map(ms));
}

#[test]
fn the_games_own_event_keeps_its_place_among_the_input_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    let first_events = |mut runtime: Runtime<String>| {
        runtime.wait().unwrap();
        events(&mut runtime)
    };
    let builder = || Runtime::builder().recorded_events();
    let script = at(1).press(Key::V).user_event("pasted".to_owned()).release(Key::V);
    let expected = [
        Event::Input(InputEvent::Pressed(Key::V.into())),
        Event::User("pasted".to_owned()),
        Event::Input(InputEvent::Released(Key::V.into())),
    ];
    assert_eq!(first_events(builder().record(&path, &()).test(script).unwrap()), expected);
    let replay = builder().replay(Replay::open(&path).unwrap());
    assert_eq!(first_events(replay.build(Headless::new()).unwrap()), expected);
}

#[test]
fn the_games_own_events_are_refused_while_it_reads_none() {
    let taken = Rc::new(Cell::new(0));
    let count = Rc::clone(&taken);
    let backend = Pumping(move |pump: &mut Pump<'_>| {
        count.set(count.get() + u32::from(pump.push_user(())));
    });
    let mut runtime = Runtime::builder().clock(&Clock::manual()).build(backend).unwrap();
    (0..5000).for_each(|_| runtime.poll().unwrap());
    assert_eq!((taken.get(), events(&mut runtime).len()), (4096, 4096));
    runtime.poll().unwrap();
    assert_eq!(events(&mut runtime), [Event::User(())]);
}

#[test]
#[should_panic = "a user event of type `i32`, and the runtime's are of type `u8`"]
fn an_event_of_another_type_than_the_games_is_a_bug_that_names_both() {
    _ = Runtime::builder()
        .recorded_events::<u8>()
        .test(Script::new().user_event(7))
        .unwrap()
        .wait();
}

#[test]
fn the_displays_rate_is_followed_and_an_absurd_one_counts_as_60_hz() {
    struct Display(Rc<Cell<Option<u32>>>);

    impl Backend for Display {
        fn pump(&mut self, _: &mut Pump<'_>) {}

        fn display_period(&self) -> Option<Period> {
            self.0.get().map(Period::from_hz)
        }
    }

    let rate = Rc::new(Cell::new(Some(1)));
    let builder = Runtime::builder().clock(&Clock::manual());
    let mut runtime = builder.build(Display(Rc::clone(&rate))).unwrap();
    assert_eq!(runtime.frame_cap(), Some(Period::from_hz(60)));
    let cases = [(144, 144), (19, 60), (20, 20), (1001, 60), (1000, 1000)];
    let cases = cases.map(|(said, believed)| (Some(said), Some(believed)));
    for (said, believed) in cases.into_iter().chain([(None, None)]) {
        rate.set(said);
        let until = runtime.elapsed() + ms(550);
        ignore_until(&mut runtime, until);
        assert_eq!(runtime.frame_cap(), believed.map(Period::from_hz));
    }
}
