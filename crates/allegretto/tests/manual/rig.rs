//! A loop that takes everything and notes it down, and a backend that notes what it is asked.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use allegretto::*;

pub(crate) const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub(crate) const fn secs(secs: u64) -> Duration {
    Duration::from_secs(secs)
}

/// A script that begins at `millis`.
pub(crate) fn at(millis: u64) -> Script {
    Script::new().wait(ms(millis))
}

/// A runtime with the default options that plays `script`.
pub(crate) fn playing(script: Script) -> Runtime {
    Runtime::builder().test(script).unwrap()
}

/// A runtime with the default options and no input, which a test may stall for any time.
pub(crate) fn idle() -> Runtime {
    playing(Script::new().wait(Duration::MAX))
}

pub(crate) fn pressed(button: impl Into<Button>) -> Event {
    Event::Input(InputEvent::Pressed(button.into()))
}

pub(crate) fn released(button: impl Into<Button>) -> Event {
    Event::Input(InputEvent::Released(button.into()))
}

pub(crate) fn steps<T>(runtime: &mut Runtime<T>, timer: &str) -> Vec<Step> {
    std::iter::from_fn(|| runtime.take(timer)).collect()
}

pub(crate) fn events<T>(runtime: &mut Runtime<T>) -> Vec<Event<T>> {
    std::iter::from_fn(|| runtime.next_event()).collect()
}

/// Stalls for `duration`, and gives the game steps of the next wait.
pub(crate) fn steps_after_stall(runtime: &mut Runtime, duration: Duration) -> Vec<Step> {
    runtime.clock().stall(duration);
    runtime.wait().unwrap();
    steps(runtime, GAME)
}

/// Waits, taking nothing, until `time` has come.
pub(crate) fn ignore_until<T>(runtime: &mut Runtime<T>, time: Duration) {
    while runtime.elapsed() < time {
        runtime.wait().unwrap();
    }
}

/// The timer's account, which is checked to balance.
#[track_caller]
pub(crate) fn account<T>(runtime: &Runtime<T>, timer: &str) -> Account {
    let account = runtime.report().timer(timer).unwrap().account;
    assert!(account.is_balanced(), "{timer}: {account:?}");
    account
}

/// What a loop was given, and when.
#[derive(Debug, Default)]
pub(crate) struct Seen {
    pub(crate) waits: usize,
    pub(crate) events: Vec<Event>,
    pub(crate) frames: Vec<(Duration, Frame)>,
    steps: Vec<(Duration, String, Step)>,
}

impl Seen {
    /// Runs the usual loop until `time` has come, or until it quits.
    pub(crate) fn until(runtime: &mut Runtime, time: Duration) -> Self {
        let names = Vec::from_iter(runtime.timers().map(|timer| timer.name().to_owned()));
        let mut seen = Self::default();
        while runtime.elapsed() < time {
            let waited = runtime.wait();
            seen.events.extend(events(runtime));
            if let Err(stop) = waited {
                assert!(!stop.is_failure(), "{stop}");
                break;
            }
            seen.waits += 1;
            let now = runtime.elapsed();
            for name in &names {
                let steps = steps(runtime, name).into_iter();
                seen.steps.extend(steps.map(|step| (now, name.clone(), step)));
            }
            seen.frames.extend(runtime.take_frame().map(|frame| (now, frame)));
        }
        seen
    }

    /// Plays `script` to its end, and quits once the ticks due by then are taken.
    pub(crate) fn of(builder: Builder, script: Script) -> Self {
        let mut runtime = builder.quit_after(script.duration()).test(script).unwrap();
        Self::until(&mut runtime, Duration::MAX)
    }

    pub(crate) fn steps(&self, timer: &str) -> Vec<&Step> {
        self.steps.iter().filter(|(_, name, _)| name == timer).map(|(.., step)| step).collect()
    }

    pub(crate) fn times(&self, timer: &str) -> Vec<Duration> {
        self.steps.iter().filter(|(_, name, _)| name == timer).map(|(time, ..)| *time).collect()
    }

    pub(crate) fn frame_times(&self) -> Vec<Duration> {
        self.frames.iter().map(|(time, _)| *time).collect()
    }

    /// How many presses of `control` the timer's steps saw in all.
    pub(crate) fn presses(&self, timer: &str, control: impl Control + Copy) -> u32 {
        self.steps(timer).iter().map(|step| step.input.presses(control)).sum()
    }
}

/// Plays a script but, like a window, cannot say when it will have input.
#[derive(Debug)]
pub(crate) struct Spy(Headless, Rc<RefCell<Calls>>);

#[derive(Debug, Default)]
pub(crate) struct Calls {
    pub(crate) pumps: Vec<Duration>,
    pub(crate) cursor: Vec<bool>,
}

impl Spy {
    pub(crate) fn on(builder: Builder, script: Script) -> (Runtime, Rc<RefCell<Calls>>) {
        let calls = Rc::default();
        let spy = Self(Headless::scripted(script), Rc::clone(&calls));
        (builder.clock(&Clock::manual()).build(spy).unwrap(), calls)
    }
}

impl Backend for Spy {
    fn pump(&mut self, pump: &mut Pump<'_>) {
        self.1.borrow_mut().pumps.push(pump.elapsed());
        self.0.pump(pump);
    }

    fn set_cursor_visible(&mut self, visible: bool) {
        self.1.borrow_mut().cursor.push(visible);
    }
}

impl Calls {
    pub(crate) fn longest_gap(&self) -> Duration {
        self.pumps.array_windows().map(|[earlier, later]| *later - *earlier).max().unwrap()
    }
}
