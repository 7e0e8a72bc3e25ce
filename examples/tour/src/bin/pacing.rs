//! One loop under each of the three pacings in turn, and what each costs.

use std::time::Duration;

use allegretto::{FocusPolicy, GAME, Pacing, Period, Runtime, TimerOptions};
use anyhow::Result;
use cpu_time::ProcessTime;
use tour::{Row, Screen};

const PACINGS: [(Pacing, &str); 3] = [
    (Pacing::EventDriven, "Sleeps until you move the mouse."),
    (Pacing::TimerPaced, "Sleeps until the next tick."),
    (Pacing::FreeRunning, "Never sleeps."),
];

fn main() -> Result<()> {
    let total = tour::seconds_argument()?.unwrap_or(Duration::from_secs(9));
    let each = Period::try_from_secs(total.as_secs_f64() / 3.0)?;
    // With vsync or a frame cap, the display would set the pace under every pacing.
    let mut screen = Screen::open_with_vsync("pacing", false)?;
    // A timer of our own runs under every pacing, even the event-driven one.
    let mut runtime = Runtime::builder()
        .timer("next", TimerOptions::new(each).one_shot())
        .frame_cap(None)
        .focus_policy(FocusPolicy::CarryOn)
        .build(screen.backend()?)?;

    println!("{:<12} {:>9} {:>9} {:>7}", "pacing", "steps/s", "frames/s", "CPU");
    for (pacing, meaning) in PACINGS {
        runtime.set_pacing(pacing);
        runtime.timer("next").restart();
        let (name, mut steps, mut frames) = (format!("{pacing:?}"), 0_u32, 0_u32);
        let (start, cpu) = (runtime.elapsed(), ProcessTime::now());

        // The loop is the same each time. The pacing decides what ends its wait.
        while runtime.take("next").is_none() {
            if runtime.wait().is_err() {
                return Ok(());
            }
            while runtime.take(GAME).is_some() {
                steps += 1;
            }
            if runtime.take_frame().is_some() {
                frames += 1;
                screen.show(&[
                    Row::Text(&name),
                    Row::Text(meaning),
                    Row::Text(""),
                    Row::Bar(&format!("{steps} steps"), (steps % 40) as f32 / 40.0),
                    Row::Bar(&format!("{frames} frames"), (frames % 400) as f32 / 400.0),
                ])?;
            }
        }

        let seconds = (runtime.elapsed() - start).as_secs_f64();
        let [steps, frames] = [steps, frames].map(|count| f64::from(count) / seconds);
        let percent = 100.0 * cpu.elapsed().as_secs_f64() / seconds;
        println!("{name:<12} {steps:>9.1} {frames:>9.1} {percent:>6.1}%");
    }
    Ok(())
}
