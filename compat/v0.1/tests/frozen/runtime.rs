use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use allegretto::{
    Animation, App, Backend, Button, CatchUp, Clock, Control, Easing, Event, FocusPolicy, Frame,
    GAME, Headless, Input, InputEvent, Key, Loading, MENU, MOUSE_IDLE, MouseButton, NextInput,
    Pacing, PadAxis, PadButton, PadId, Percentiles, Period, Progress, Pump, Repeat, Report,
    Runtime, SECOND, Script, Step, Stop, Time, TimerOptions, TimerReport,
};

use crate::{Outcome, ms};

/// Presses Space after 60 ms. `Rc` keeps it from being `Send`, which a backend need not be.
struct Keyboard {
    pressed: bool,
    text_input: Rc<Cell<bool>>,
}

impl Backend for Keyboard {
    fn pump(&mut self, pump: &mut Pump<'_>) {
        if pump.clock().is_manual() && pump.elapsed() >= ms(60) && !self.pressed {
            self.pressed = true;
            pump.push(InputEvent::Pressed(Key::SPACE.into()));
        }
    }

    fn next_input(&self) -> NextInput {
        if self.pressed { NextInput::Never } else { NextInput::At(ms(60)) }
    }

    fn display_period(&self) -> Option<Period> {
        Some(Period::from_hz(50))
    }

    fn set_cursor_visible(&mut self, _: bool) {}

    fn set_text_input(&mut self, on: bool) {
        self.text_input.set(on);
    }
}

struct Silent;

impl Backend for Silent {
    fn pump(&mut self, _: &mut Pump<'_>) {}
}

#[derive(Default)]
struct Game {
    jumped_at: u64,
    value: u8,
    menus: u64,
    spawns: u64,
    frames: u64,
    shut_down: bool,
}

impl App<u8> for Game {
    fn event(&mut self, _: &mut Runtime<u8>, event: Event<u8>) -> Result<(), Stop> {
        if let Event::User(value) = event {
            self.value = value;
        }
        Ok(())
    }

    fn step(&mut self, _: &mut Runtime<u8>, step: &Step) -> Result<(), Stop> {
        if step.input.pressed(Key::SPACE) {
            self.jumped_at = step.number;
        }
        Ok(())
    }

    fn menu(&mut self, _: &mut Runtime<u8>, _: &Step) -> Result<(), Stop> {
        self.menus += 1;
        Ok(())
    }

    fn timer(&mut self, _: &mut Runtime<u8>, name: &str, _: &Step) -> Result<(), Stop> {
        self.spawns += u64::from(name == "spawn");
        Ok(())
    }

    fn draw(&mut self, _: &mut Runtime<u8>, frame: &Frame) -> Result<(), Stop> {
        self.frames = frame.number;
        Ok(())
    }

    fn shutdown(&mut self, _: &mut Runtime<u8>) {
        self.shut_down = true;
    }
}

struct Quitter;

impl App for Quitter {
    fn step(&mut self, runtime: &mut Runtime, _: &Step) -> Result<(), Stop> {
        Err(runtime.quit())
    }
}

#[test]
fn an_app_runs_on_a_backend_of_its_own() -> Outcome {
    let text_input = Rc::new(Cell::new(false));
    let backend: Box<dyn Backend> =
        Box::new(Keyboard { pressed: false, text_input: text_input.clone() });
    let mut runtime = Runtime::builder()
        .clock(&Clock::manual())
        .timer(
            "spawn",
            TimerOptions::new(Period::from_millis(300)).on_game_clock().backlog(2).one_shot(),
        )
        .user_events::<u8>()
        .quit_after(ms(1000))
        .build(backend)?;
    assert_eq!(runtime.frame_cap(), Some(Period::from_hz(50)));
    runtime.set_text_input(true);
    runtime.event_source().emit(9)?;
    let mut game = Game::default();
    let report = runtime.run(&mut game)?;
    assert_eq!((game.jumped_at, game.value, game.menus, game.spawns), (3, 9, 125, 1));
    assert!(game.shut_down && text_input.get());

    let Report { elapsed, steps, state_hash, frames, dropped_events, .. } = report;
    assert_eq!(
        (elapsed, steps, state_hash, frames, dropped_events),
        (ms(1000), 40, None, game.frames, 0)
    );
    let TimerReport { name, period, achieved_hz, account, lateness, .. } =
        report.timer(GAME).unwrap();
    assert_eq!(
        (name.as_str(), *period, account.delivered, report.timers.len()),
        (GAME, Period::from_hz(40), 40, 5)
    );
    let _: [f64; 2] = [*achieved_hz, report.frame_rate];
    for Percentiles { p50, p90, p99, max, .. } in [*lateness, report.frame_time, report.step_time] {
        let _: [Duration; 4] = [p50, p90, p99, max];
    }
    assert!(report.to_json().contains("\"spawn\""));
    Ok(())
}

#[test]
fn an_app_and_a_backend_need_one_method_each() -> Outcome {
    assert_eq!((Silent.next_input(), Silent.display_period()), (NextInput::Unknown, None));
    assert_eq!(
        Runtime::builder().clock(&Clock::manual()).build(Silent)?.run(&mut Quitter)?.steps,
        1
    );
    let (clock, mut events) = (Clock::manual(), Vec::new());
    Headless::scripted(Script::new().quit()).pump(&mut Pump::new(&clock, Time::ZERO, &mut events));
    assert_eq!(events, [InputEvent::Quit]);
    Ok(())
}

#[test]
fn the_standard_timers_keep_their_defaults() -> Outcome {
    let runtime = Runtime::builder().test(Script::new())?;
    assert_eq!([GAME, MENU, SECOND, MOUSE_IDLE], ["game", "menu", "second", "mouse_idle"]);
    let timers =
        Vec::from_iter(runtime.timers().map(|timer| (timer.period().as_hz(), timer.backlog())));
    assert_eq!(timers, [(40.0, 5), (125.0, 1), (1.0, 1), (1.0, 1)]);
    assert_eq!(
        (runtime.pacing(), runtime.focus_policy(), runtime.frame_cap()),
        (Pacing::TimerPaced, FocusPolicy::Pause, None)
    );
    Ok(())
}

#[test]
fn a_loop_of_ones_own_switches_forces_and_loads() -> Outcome {
    let script = Script::new()
        .press(Key::A)
        .move_mouse(3, 4)
        .wait(ms(30))
        .release(Key::A)
        .tap(MouseButton::Left);
    let script = script
        .hold(Key::B, ms(10))
        .text("a")
        .freeze(ms(10))
        .lose_focus()
        .gain_focus()
        .event(InputEvent::Exposed);
    assert_eq!(script.duration(), ms(50));
    let mut runtime = Runtime::builder()
        .pacing(Pacing::FreeRunning)
        .frame_cap(Period::from_hz(60))
        .focus_policy(FocusPolicy::Simulate)
        .spin_budget(0.0)
        .pump_interval(ms(4))
        .test(script)?;
    runtime.set_pacing(Pacing::TimerPaced);
    runtime.set_frame_cap(None);
    runtime.set_focus_policy(FocusPolicy::CarryOn);
    runtime.set_catch_up(CatchUp::Unbounded);
    runtime.set_catch_up(CatchUp::Bounded);
    let step = runtime.wait_for(GAME)?;
    assert!(step.input.held(Key::A) && step.input.mouse() == (3, 4));
    runtime.force(SECOND);
    runtime.discard(MENU);
    assert!(runtime.take(SECOND).is_some() && runtime.take(MENU).is_none());
    let mut forward = Vec::new();
    runtime.run_steps(2, |step| forward.push(step.fast_forward));
    assert_eq!(forward, [true, false]);

    let job = |loading: &mut Loading<'_, Stop>| loading.progress("tiles", 1, 2).map(|()| 7);
    assert_eq!(runtime.load(|_: Progress<'_>| Ok(()), job)?, 7);
    let progress = Progress::new("tiles", 1, 2);
    assert_eq!(
        (progress.phase, progress.index, progress.total, progress.fraction()),
        ("tiles", 1, 2, 0.5)
    );

    let _cursor = runtime.keep_cursor_visible();
    runtime.set_pacing(Pacing::EventDriven);
    runtime.request_frame();
    runtime.poll()?;
    assert!(
        !runtime.take_frame().unwrap().skippable
            && runtime.is_cursor_visible()
            && runtime.playback().is_none()
    );
    let _: Vec<Duration> = runtime.recent_frame_times().collect();
    assert!(runtime.report().steps >= 1 && runtime.clock().is_manual());
    Ok(())
}

#[test]
fn a_loop_stops_for_a_handle_or_when_it_starves() -> Outcome {
    let mut runtime = Runtime::builder().build(Headless::new())?;
    let handle = runtime.handle();
    let worker = handle.clone();
    let _pause = std::thread::spawn(move || (worker.pause(), worker.quit())).join().unwrap();
    while runtime.wait().is_ok() {}
    assert!(
        matches!(runtime.wait(), Err(Stop::Quit)) && handle.is_quitting() && !handle.is_aborted()
    );

    let mut runtime = Runtime::builder().test(Script::new())?;
    let _pause = runtime.pause();
    let stop = runtime.wait_for(GAME).unwrap_err();
    assert!(matches!(stop, Stop::Starved(_)) && stop.is_failure());
    Ok(())
}

#[test]
fn a_test_makes_its_own_steps() {
    fn pressed(step: &Step, control: impl Control) -> bool {
        step.input.pressed(control)
    }
    let south = Button::from((PadId::FIRST, PadButton::South));
    let mut step = Step::new(Period::from_hz(40), Input::from_iter([InputEvent::Pressed(south)]));
    step.missed = 2;
    assert!(pressed(&step, south) && pressed(&step, ([Key::Z, Key::SPACE], PadButton::South)));
    assert!(!pressed(&step, &[MouseButton::Left][..]));
    assert_eq!(step.input.pad_axis(PadId::new(7).unwrap(), PadAxis::LeftX), 0);
    assert_eq!(TimerReport::new("net", step.period).account.due, 0);
}

#[test]
fn keys_keep_their_codes() {
    macro_rules! count_from {
        ($first:literal: $($key:ident)*) => {
            for (code, key) in ($first..).zip([$(Key::$key),*]) {
                assert_eq!((key.code(), Key::from_code(code)), (code, Some(key)));
            }
        };
    }
    count_from!(4: A B C D E F G H I J K L M N O P Q R S T U V W X Y Z);
    count_from!(30: DIGIT_1 DIGIT_2 DIGIT_3 DIGIT_4 DIGIT_5 DIGIT_6 DIGIT_7 DIGIT_8 DIGIT_9 DIGIT_0);
    count_from!(40: ENTER ESCAPE BACKSPACE TAB SPACE MINUS EQUALS LEFT_BRACKET RIGHT_BRACKET BACKSLASH);
    count_from!(51: SEMICOLON APOSTROPHE GRAVE COMMA PERIOD SLASH CAPS_LOCK);
    count_from!(58: F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 PRINT_SCREEN SCROLL_LOCK PAUSE);
    count_from!(73: INSERT HOME PAGE_UP DELETE END PAGE_DOWN RIGHT LEFT DOWN UP NUM_LOCK);
    count_from!(84: KEYPAD_DIVIDE KEYPAD_MULTIPLY KEYPAD_MINUS KEYPAD_PLUS KEYPAD_ENTER);
    count_from!(89: KEYPAD_1 KEYPAD_2 KEYPAD_3 KEYPAD_4 KEYPAD_5 KEYPAD_6 KEYPAD_7 KEYPAD_8);
    count_from!(97: KEYPAD_9 KEYPAD_0 KEYPAD_PERIOD);
    count_from!(224: LEFT_CTRL LEFT_SHIFT LEFT_ALT LEFT_GUI RIGHT_CTRL RIGHT_SHIFT RIGHT_ALT RIGHT_GUI);
}

#[test]
fn an_animation_follows_its_clock() {
    let clock = Clock::manual();
    let mut swing = Animation::new(&clock, ms(100))
        .delay(ms(10))
        .easing(Easing::Linear)
        .repeat(Repeat::Times(2))
        .alternate();
    let endless = swing.clone().repeat(Repeat::Forever);
    clock.advance(ms(135));
    assert_eq!(swing.value(), 0.75);
    clock.advance(ms(100));
    assert!(swing.is_finished() && !endless.is_finished());
    swing.restart();
    assert!(!swing.is_finished());
    assert_eq!(
        [Easing::In, Easing::Out, Easing::InOut, Easing::Overshoot].map(|easing| easing.apply(1.0)),
        [1.0; 4]
    );
}
