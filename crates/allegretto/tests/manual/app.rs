//! The loop that the library runs.

use allegretto::*;

use crate::rig::*;

/// Notes each call, and does `on_step` in each game step.
struct Diary {
    calls: Vec<String>,
    on_step: fn(&mut Runtime) -> Result<(), Stop>,
}

impl Diary {
    fn run(
        script: Script,
        on_step: fn(&mut Runtime) -> Result<(), Stop>,
    ) -> (String, Result<Report, Stop>) {
        let mut diary = Self { calls: Vec::new(), on_step };
        let builder = Runtime::builder().timer("net", Period::from_hz(20));
        let result = builder.test(script).unwrap().run(&mut diary);
        (diary.calls.join(" "), result)
    }

    fn note(&mut self, call: &str) -> Result<(), Stop> {
        self.calls.push(call.into());
        Ok(())
    }
}

impl App for Diary {
    fn event(&mut self, _: &mut Runtime, _: Event) -> Result<(), Stop> {
        self.note("event")
    }

    fn step(&mut self, runtime: &mut Runtime, _: &Step) -> Result<(), Stop> {
        self.note("step").and_then(|()| (self.on_step)(runtime))
    }

    fn menu(&mut self, _: &mut Runtime, _: &Step) -> Result<(), Stop> {
        self.note("menu")
    }

    fn timer(&mut self, _: &mut Runtime, name: &str, _: &Step) -> Result<(), Stop> {
        self.note(name)
    }

    fn draw(&mut self, _: &mut Runtime, _: &Frame) -> Result<(), Stop> {
        self.note("draw")
    }

    fn shutdown(&mut self, _: &mut Runtime) {
        self.calls.push("shutdown".into());
    }
}

/// Makes the first frame one with everything in it.
fn busy_frame() -> Script {
    Script::new().freeze(ms(50)).press(Key::A)
}

#[test]
fn a_frame_is_events_game_steps_menu_other_timers_and_drawing_even_when_it_asks_to_quit() {
    let (calls, result) = Diary::run(busy_frame(), |runtime| {
        runtime.handle().quit();
        Ok(())
    });
    assert_eq!(calls, "event step step menu net draw shutdown");
    assert_eq!(result.unwrap().steps, 2);
}

#[test]
fn returning_a_stop_skips_the_rest_of_the_frame_but_not_shutdown() {
    assert_eq!(Diary::run(busy_frame(), |runtime| Err(runtime.quit())).0, "event step shutdown");
}

#[test]
fn an_abort_skips_shutdown_too() {
    let (calls, result) = Diary::run(busy_frame(), |runtime| {
        runtime.handle().abort();
        Ok(())
    });
    assert_eq!((&*calls, result.is_ok()), ("event step", true));
}

#[test]
fn events_that_came_with_the_quit_are_handled() {
    assert_eq!(Diary::run(at(1).press(Key::A).quit(), |_| Ok(())).0, "event event shutdown");
}

#[test]
fn a_failure_in_a_nested_loop_shuts_down_and_is_returned() {
    let (calls, result) = Diary::run(busy_frame(), |runtime| {
        let _pause = runtime.pause();
        loop {
            runtime.wait_for(GAME)?;
        }
    });
    assert_eq!(calls, "event step shutdown");
    assert!(matches!(result, Err(Stop::Starved(_))));
}
