use std::task::Waker;

use allegretto::{
    AddTimerError, App, Backend, Clock, Event, EventQueue, EventSource, FrameTiming, GAME,
    InputEvent, Key, Overlay, PadId, Period, Pump, QueueEvent, Refusal, Runtime, Script, Step,
    StepTimer, Stick, Stop,
};

use crate::{Outcome, ms};

struct Steps(u64);

impl App for Steps {
    fn step(&mut self, _: &mut Runtime, step: &Step) -> Result<(), Stop> {
        self.0 = step.number;
        Ok(())
    }
}

#[test]
fn a_host_sleeps_and_dispatches() -> Outcome {
    let (mut runtime, mut steps) = (Runtime::builder().test(Script::new())?, Steps(0));
    while steps.0 < 4 {
        let sleep = runtime.next_wake(Waker::noop()).unwrap();
        runtime.clock().stall(sleep);
        runtime.dispatch(&mut steps)?;
    }
    assert_eq!(runtime.elapsed(), ms(100));
    Ok(())
}

#[test]
fn a_task_gets_ticks_and_values_that_cannot_be_cloned() -> Outcome {
    struct Unique(u8);
    let (clock, source) = (Clock::manual(), EventSource::new());
    let timer = clock.timer(Period::from_hz(10)).build();
    let mut queue = EventQueue::new(&clock);
    queue.register(&timer);
    queue.register(&source);
    timer.start();
    assert_eq!(queue.next_wake(Waker::noop()), Some(ms(100)));

    assert!(source.emit_to_one(Unique(7)).is_ok());
    let event = pollster::block_on(queue.wait_async());
    assert!(matches!(event, QueueEvent::User(user) if user.value.0 == 7));
    clock.advance(ms(100));
    assert!(pollster::block_on(queue.wait_async()).tick_of(&timer).is_some());

    let mut other = EventQueue::new(&Clock::driven());
    other.register(&source);
    let refused = source.emit_to_one(Unique(8)).err().unwrap();
    assert!(matches!((refused.reason, refused.value.0), (Refusal::SeveralQueues, 8)));
    Ok(())
}

#[test]
fn a_cooldown_begins_ready_and_can_be_changed() -> Outcome {
    let step = Runtime::builder().test(Script::new())?.wait_for(GAME)?;
    let mut cooldown = StepTimer::once(Period::from_millis(100));
    cooldown.finish();
    assert!(cooldown.is_finished());
    cooldown.reset();
    cooldown.pause();
    assert_eq!(cooldown.advance(&step), 0);
    cooldown.resume();
    cooldown.set_elapsed(ms(50));
    cooldown.set_period(Period::from_millis(50));
    assert_eq!((cooldown.remaining(), cooldown.advance(&step)), (ms(25), 1));
    assert_eq!(StepTimer::stopwatch().advance(&step), 0);
    Ok(())
}

#[test]
fn a_timer_that_cannot_be_added_says_why() -> Outcome {
    let mut runtime = Runtime::builder().test(Script::new())?;
    let mut add = |name| runtime.add_timer(name, Period::from_hz(1));
    assert!(matches!(add(GAME), Err(AddTimerError::NameInUse(name)) if name == GAME));
    assert!(matches!(add(""), Err(AddTimerError::BadName(_))));
    assert!(!matches!(add("wave"), Err(AddTimerError::TooMany)));
    Ok(())
}

#[test]
fn a_backend_gives_true_times_and_events_of_the_games_own() -> Outcome {
    struct Once(bool);
    impl Backend for Once {
        fn pump(&mut self, pump: &mut Pump<'_>) {
            if pump.elapsed() >= ms(20) && !std::mem::replace(&mut self.0, true) {
                pump.push_at(InputEvent::Pressed(Key::A.into()), ms(19));
                assert!(pump.push_user(7_u8));
            }
        }
    }
    let builder = Runtime::builder().user_events::<u8>().clock(&Clock::manual());
    let mut runtime = builder.build(Once(false))?;
    let input = runtime.wait_for(GAME)?.input;
    assert_eq!(input.press(Key::A).unwrap().time, ms(19));
    assert_eq!(input.pad_stick(PadId::FIRST, Stick::Right, 0.2), (0.0, 0.0));
    assert_eq!(std::iter::from_fn(|| runtime.next_event()).last(), Some(Event::User(7)));
    Ok(())
}

#[test]
fn the_report_and_the_overlay_show_the_display() -> Outcome {
    assert_eq!(FrameTiming::default(), FrameTiming::Smooth);
    let runtime = Runtime::builder().frame_timing(FrameTiming::Plain).test(Script::new())?;
    let report = runtime.report();
    assert_eq!((report.refresh_hz, report.locked, report.missed_refreshes), (None, false, 0));
    assert_eq!(report.timer(GAME).unwrap().ignored, 0);
    let overlay = Overlay::new(&runtime);
    assert_eq!(overlay.pixels().len() as u32, overlay.width() * overlay.height() * 4);
    assert!(!runtime.playback().is_some_and(|playback| playback.diverged));
    Ok(())
}
