//! Pausing when the window loses the focus, and the two other things that a game can do then.

use std::time::Duration;

use allegretto::{Event, FocusPolicy, FrameTiming, GAME, InputEvent, Key, Runtime};
use anyhow::Result;
use tour::{Row, Screen};

const POLICIES: [(Key, FocusPolicy); 3] = [
    (Key::DIGIT_1, FocusPolicy::Pause),
    (Key::DIGIT_2, FocusPolicy::Simulate),
    (Key::DIGIT_3, FocusPolicy::CarryOn),
];

fn main() -> Result<()> {
    let limit = tour::seconds_argument()?.unwrap_or(Duration::MAX);
    let mut screen = Screen::open("focus")?;
    // Pausing is the default, and takes no code in the loop.
    let builder = Runtime::builder().frame_timing(FrameTiming::Fresh).quit_after(limit);
    let mut runtime = builder.build(screen.backend()?)?;
    let mut steps = 0;

    while runtime.wait().is_ok() {
        // The events only say what the runtime has done already.
        while let Some(event) = runtime.next_event() {
            let what = match event {
                Event::Input(InputEvent::FocusLost) => "focus lost",
                Event::Input(InputEvent::FocusGained) => "focus gained",
                Event::Input(InputEvent::Minimized) => "minimised",
                Event::Paused => "paused",
                Event::Resumed => "resumed",
                _ => continue,
            };
            println!("{:5.2} s: {what} at step {steps}", runtime.elapsed().as_secs_f32());
        }
        while let Some(step) = runtime.take(GAME) {
            steps = step.number;
            if let Some(&(_, policy)) = POLICIES.iter().find(|(key, _)| step.input.pressed(*key)) {
                runtime.set_focus_policy(policy);
                println!("the policy is now {policy:?}");
            }
        }
        // In the background no frame comes, unless the policy is to carry on.
        if runtime.take_frame().is_some() {
            screen.draw(&[
                Row::Text("Switch to another window, and come back."),
                Row::Text(""),
                Row::Bar(&format!("step {steps}"), (steps % 200) as f32 / 200.0),
                Row::Text(&format!("played {:.1} s", runtime.time_played().as_secs_f32())),
                Row::Text(&format!("paused {:.1} s", runtime.time_paused().as_secs_f32())),
                Row::Text(""),
                Row::Text(&format!("In the background: {:?}", runtime.focus_policy())),
                Row::Text("Keys: 1 Pause, 2 Simulate, 3 CarryOn"),
            ])?;
            runtime.present(|| screen.present());
        }
    }
    println!("played {:.2?}, paused {:.2?}", runtime.time_played(), runtime.time_paused());
    Ok(())
}
