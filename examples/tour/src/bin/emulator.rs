//! An emulator whose master clock is the sound card. Each step makes one picture and one picture's
//! worth of sound, and the `game` timer is steered to keep the audio queue at a steady length.

use std::time::Duration;

use allegretto::sdl::sdl2::audio::AudioSpecDesired;
use allegretto::{FocusPolicy, FrameTiming, GAME, Period, Runtime, SECOND};
use anyhow::{Error, Result};
use tour::{Row, Screen};

/// The console's pictures a second, which is no display's rate.
const CONSOLE_HZ: f64 = 60.0988;
const SAMPLE_RATE: f64 = 48_000.0;

/// How much sound to keep queued, in seconds: enough to play through a late step.
const TARGET: f64 = 0.06;

/// How much faster the console runs when the queue is empty, and slower when it is twice too long.
const MOST_STEERING: f64 = 0.05;

/// A machine that plays one quiet note.
#[derive(Default)]
struct Console {
    pictures: u64,
    samples: u64,
}

impl Console {
    /// Runs until the next picture, and gives the sound up to there.
    fn run(&mut self) -> Vec<f32> {
        self.pictures += 1;
        let end = (self.pictures as f64 * SAMPLE_RATE / CONSOLE_HZ) as u64;
        let samples = std::mem::replace(&mut self.samples, end)..end;
        samples.map(|sample| if sample % 200 < 100 { 0.02 } else { -0.02 }).collect()
    }
}

fn main() -> Result<()> {
    let limit = tour::seconds_argument()?.unwrap_or(Duration::MAX);
    // Vsync would be a second master, and a slower display would starve the sound.
    let mut screen = Screen::open_with_vsync("emulator", false)?;
    let freq = Some(SAMPLE_RATE as i32);
    let spec = AudioSpecDesired { freq, channels: Some(1), samples: Some(512) };
    let audio = screen.sdl().audio().and_then(|audio| audio.open_queue(None, &spec));
    let audio = audio.map_err(|cause| Error::msg(cause).context("cannot open an audio device"))?;
    let mut runtime = Runtime::builder()
        .timer(GAME, Period::try_from_hz(CONSOLE_HZ)?)
        .frame_timing(FrameTiming::EachStep)
        .focus_policy(FocusPolicy::CarryOn)
        .quit_after(limit)
        .build(screen.backend()?)?;

    audio.queue_audio(&vec![0.0; (TARGET * SAMPLE_RATE) as usize]).map_err(Error::msg)?;
    audio.resume();
    let (mut console, mut queued, mut hz) = (Console::default(), TARGET, CONSOLE_HZ);

    while runtime.wait().is_ok() {
        // There is at most one step between two waits, and a frame comes with it.
        if runtime.take(GAME).is_some() {
            // The device takes a buffer at a time, so average what is left over several steps.
            let left = f64::from(audio.size()) / size_of::<f32>() as f64 / SAMPLE_RATE;
            queued += (left - queued) / 16.0;
            hz = CONSOLE_HZ * (1.0 + MOST_STEERING * (1.0 - queued / TARGET).max(-1.0));
            // Steering keeps the timer's phase, so it neither adds a step nor drops one.
            runtime.timer(GAME).steer(Period::try_from_hz(hz)?);
            audio.queue_audio(&console.run()).map_err(Error::msg)?;
        }
        if runtime.take(SECOND).is_some() {
            println!("{:.0} ms of sound queued, steering to {hz:.2} Hz", 1000.0 * queued);
        }
        if runtime.take_frame().is_some() {
            let pictures = console.pictures;
            screen.draw(&[
                Row::Text("The sound card sets the pace."),
                Row::Text(""),
                Row::Bar(&format!("picture {pictures}"), (pictures % 120) as f32 / 120.0),
                Row::Bar(&format!("{:.0} ms queued", 1e3 * queued), (queued / TARGET / 2.0) as f32),
                Row::Text(&format!("running at {hz:.2} Hz")),
            ])?;
            runtime.present(|| screen.present());
        }
    }
    let report = runtime.finish()?;
    println!("{} steps and {} frames", report.steps, report.frames);
    Ok(())
}
