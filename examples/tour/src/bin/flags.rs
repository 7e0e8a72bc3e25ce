//! Four timers, each with its own update flag, and a menu that is a loop inside the loop.

use std::time::Duration;

use allegretto::{FrameTiming, GAME, Key, MENU, MOUSE_IDLE, Runtime, SECOND};
use anyhow::Result;
use tour::{Row, Screen};

fn main() -> Result<()> {
    let limit = tour::seconds_argument()?.unwrap_or(Duration::MAX);
    let mut screen = Screen::open("flags")?;
    let builder = Runtime::builder().frame_timing(FrameTiming::Fresh).quit_after(limit);
    let mut runtime = builder.build(screen.backend()?)?;
    let (mut game, mut menu, mut second) = (0, 0, 0);

    // One wait raises the flag of every timer that is due. Taking a step lowers it.
    while runtime.wait().is_ok() {
        // `game` may owe several steps after a hiccup, so take them all.
        while let Some(step) = runtime.take(GAME) {
            game = step.number;
            if step.input.pressed(Key::ESCAPE) {
                pause_menu(&mut runtime, &mut screen)?;
            }
        }
        // The others have a backlog of 1: a plain flag.
        if let Some(step) = runtime.take(MENU) {
            menu = step.number;
        }
        if let Some(step) = runtime.take(SECOND) {
            second = step.count;
            println!("second {second}: {game} game steps, {menu} menu steps");
        }
        if runtime.take(MOUSE_IDLE).is_some() {
            println!("the mouse is idle, so the cursor hides");
        }
        if runtime.take_frame().is_some() {
            screen.draw(&[
                Row::Text("Each bar fills once a second."),
                Row::Text(""),
                Row::Bar(&format!("game, 40 Hz {game:>8}"), (game % 40) as f32 / 40.0),
                Row::Bar(&format!("menu, 125 Hz {menu:>7}"), (menu % 125) as f32 / 125.0),
                Row::Bar(
                    &format!("second, 1 Hz {second:>7}"),
                    runtime.timer(SECOND).phase() as f32,
                ),
                Row::Bar("mouse_idle, 1 s", runtime.mouse_idle_time().as_secs_f32().min(1.0)),
                Row::Text(""),
                Row::Text("Move the mouse. Escape opens a menu."),
            ])?;
            // From how its presents return, the runtime learns when the display refreshes.
            runtime.present(|| screen.present());
        }
    }
    println!("{}", runtime.finish()?);
    Ok(())
}

/// Waits on the same runtime, and takes only the flags that it cares for.
fn pause_menu(runtime: &mut Runtime, screen: &mut Screen) -> Result<()> {
    let _pause = runtime.pause();
    println!("menu opened");
    // A quit ends this loop, and then the outer one: every later wait fails too.
    while let Ok(step) = runtime.wait_for(MENU) {
        // This is a new press. The one that opened the menu does not leak in.
        if step.input.pressed(Key::ESCAPE) {
            break;
        }
        if runtime.take_frame().is_some() {
            screen.draw(&[
                Row::Text("A nested loop. The game is paused."),
                Row::Text(""),
                Row::Bar("menu, 125 Hz", (step.number % 125) as f32 / 125.0),
                Row::Text(""),
                Row::Text("Escape goes back."),
            ])?;
            runtime.present(|| screen.present());
        }
    }
    println!("menu closed");
    Ok(())
}
