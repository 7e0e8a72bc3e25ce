//! Input that wakes the loop, with nothing else to do so.

use std::cell::Cell;
use std::process::Command;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, task, thread};

use allegretto::sdl::SdlBackend;
use allegretto::sdl::sdl2::event::Event as SdlEvent;
use allegretto::*;
use test_desktop::eventually;

use crate::program::{narrate, program};
use crate::raw_sdl::VirtualPad;
use crate::window::{options, play, run_alone};

/// SDL's backend without its slow pumps, which would paper over a lost wake-up. It shares what the
/// backend itself last said of its input.
struct OnlyWoken(SdlBackend, Rc<Cell<NextInput>>);

impl Backend for OnlyWoken {
    fn pump(&mut self, pump: &mut Pump<'_>) {
        self.0.pump(pump);
        self.1.set(self.0.next_input());
    }

    fn next_input(&self) -> NextInput {
        match self.0.next_input() {
            NextInput::Wakes { .. } => NextInput::Wakes { pump_every: Duration::MAX },
            other => other,
        }
    }

    fn set_waker(&mut self, waker: Waker) {
        self.0.set_waker(waker);
    }

    fn set_text_input(&mut self, on: bool) {
        self.0.set_text_input(on);
    }
}

/// A runtime that has no timers running, and has settled down to being woken.
fn only_woken(backend: SdlBackend) -> (Runtime, Rc<Cell<NextInput>>) {
    let said = Rc::new(Cell::new(NextInput::Unknown));
    let builder = Runtime::builder().pacing(Pacing::EventDriven);
    let mut runtime = builder.build(OnlyWoken(backend, Rc::clone(&said))).unwrap();
    runtime.timers().for_each(Timer::stop);
    poll_until_woken(&mut runtime, &said, true);
    (runtime, said)
}

fn poll_until_woken(runtime: &mut Runtime, said: &Cell<NextInput>, is_woken: bool) {
    eventually("the backend says how it is to be pumped", || {
        runtime.poll().unwrap();
        matches!(said.get(), NextInput::Wakes { .. }) == is_woken
    });
}

fn type_and_await_each_key(game: Command) {
    play(game, |desktop, _, game| {
        for _ in 0..20 {
            desktop.xdotool("key a");
            game.wait_for_line("Released(Key(A))");
        }
    });
}

#[test]
fn each_key_wakes_a_loop_that_presents() {
    type_and_await_each_key(program(|| {
        let mut window = options().open().unwrap();
        let (mut runtime, said) = only_woken(window.backend().unwrap());
        // The first wait must end, for the events so far to be printed.
        runtime.request_frame();
        narrate(&mut runtime, |_, _| {
            assert_ne!(said.get(), NextInput::Unknown);
            // The release comes meanwhile, and presenting reads it off the socket.
            thread::sleep(Duration::from_millis(20));
            window.canvas.present();
        });
    }));
}

#[test]
fn each_key_wakes_a_host() {
    struct Unpark(thread::Thread);

    impl task::Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    type_and_await_each_key(program(|| {
        let mut window = options().open().unwrap();
        let (mut runtime, _) = only_woken(window.backend().unwrap());
        let waker = Arc::new(Unpark(thread::current())).into();
        println!("ready");
        while runtime.poll().is_ok() {
            std::iter::from_fn(|| runtime.next_event()).for_each(|event| println!("{event:?}"));
            thread::sleep(Duration::from_millis(20));
            window.canvas.present();
            runtime.next_wake(&waker).map_or_else(thread::park, thread::park_timeout);
        }
    }));
}

#[test]
fn an_event_that_another_thread_pushes_into_sdl_wakes_the_loop() {
    run_alone(program(|| {
        let window = options().open().unwrap();
        let events = window.sdl.event().unwrap();
        events.register_custom_event::<u8>().unwrap();
        let backend = window
            .backend()
            .unwrap()
            .user_events(|event| matches!(event, SdlEvent::User { .. }).then_some(()));
        let (mut runtime, said) = only_woken(backend);
        let (sender, (ask, asked)) = (events.event_sender(), mpsc::channel());
        thread::spawn(move || {
            for () in asked {
                thread::sleep(Duration::from_millis(15));
                sender.push_custom_event(0_u8).unwrap();
            }
        });
        for _ in 0..3 {
            poll_until_woken(&mut runtime, &said, true);
            ask.send(()).unwrap();
            while !std::iter::from_fn(|| runtime.next_event()).any(|event| event == Event::User(()))
            {
                runtime.wait().unwrap();
            }
        }
    }));
}

#[test]
fn the_interval_is_back_while_a_gamepad_is_plugged_in_or_text_is_typed() {
    run_alone(program(|| {
        let window = options().open().unwrap();
        let (mut runtime, said) = only_woken(window.backend().unwrap());
        let pad = VirtualPad::plug_in();
        poll_until_woken(&mut runtime, &said, false);
        drop(pad);
        poll_until_woken(&mut runtime, &said, true);
        for on in [true, false] {
            runtime.set_text_input(on);
            poll_until_woken(&mut runtime, &said, !on);
        }
    }));
}

#[test]
fn the_watching_thread_ends_with_the_runtime() {
    let is_watching = || {
        let tasks = fs::read_dir("/proc/self/task").unwrap();
        let mut names =
            tasks.filter_map(|task| fs::read_to_string(task.ok()?.path().join("comm")).ok());
        // The system keeps 15 bytes of a name.
        names.any(|name| name.starts_with("allegretto-inpu"))
    };
    run_alone(program(|| {
        let window = options().open().unwrap();
        for _ in 0..2 {
            let runtime = only_woken(window.backend().unwrap());
            eventually("the thread starts", is_watching);
            drop(runtime);
            eventually("the thread ends", || !is_watching());
        }
    }));
}
