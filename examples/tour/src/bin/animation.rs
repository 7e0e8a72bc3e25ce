//! Two animations that differ only in their clock: one freezes in a pause, and one keeps going.

use std::time::Duration;

use allegretto::{Animation, Clock, Easing, FrameTiming, Key, MENU, Period, Repeat, Runtime};
use anyhow::Result;
use tour::{Row, Screen};

fn swing(clock: &Clock) -> Animation {
    let once = Animation::new(clock, Duration::from_millis(1700)).easing(Easing::InOut);
    once.repeat(Repeat::Forever).alternate()
}

fn main() -> Result<()> {
    let limit = tour::seconds_argument()?.unwrap_or(Duration::MAX);
    let mut screen = Screen::open("animation")?;
    // A timer of our own pauses and resumes the game, so that there is something to watch.
    let builder = Runtime::builder().timer("toggle", Period::from_secs(2));
    let builder = builder.frame_timing(FrameTiming::Fresh).quit_after(limit);
    let mut runtime = builder.build(screen.backend()?)?;

    // Neither is ever updated, or told of a pause. Each just reads its clock.
    let door = swing(runtime.game_clock());
    let spinner = swing(runtime.clock());
    let mut pause = None;

    while runtime.wait().is_ok() {
        // Ask `menu` for the key: `game` gets no presses while it is paused.
        let pressed = runtime.take(MENU).is_some_and(|step| step.input.pressed(Key::SPACE));
        if pressed {
            runtime.timer("toggle").stop();
        }
        if runtime.take("toggle").is_some() || pressed {
            // The game is paused for as long as the guard lives.
            let was_paused = pause.is_some();
            let new_pause = (!was_paused).then(|| runtime.pause());
            let what = if was_paused { "resumed" } else { "paused" };
            println!("{what}: door at {:.3}, spinner at {:.3}", door.value(), spinner.value());
            pause = new_pause;
        }
        if runtime.take_frame().is_some() {
            screen.draw(&[
                Row::Text(if runtime.is_paused() {
                    "The game is paused."
                } else {
                    "The game is running."
                }),
                Row::Text(""),
                Row::Bar("door, game clock", door.value()),
                Row::Bar("spinner, root clock", spinner.value()),
                Row::Text(""),
                Row::Text("It pauses by itself. Space takes over."),
            ])?;
            runtime.present(|| screen.present());
        }
    }
    Ok(())
}
