//! A cooldown, a spawner and a level countdown. They are values in the game's state and advance by
//! steps, so a replay of the level ends just as the level did.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};
use std::io::Cursor;
use std::time::Duration;

use allegretto::{FrameTiming, GAME, Headless, Key, Period, Replay, Runtime, Step, StepTimer};
use anyhow::Result;
use tour::{Row, Screen};

#[derive(Hash)]
struct Level {
    cooldown: StepTimer,
    spawner: StepTimer,
    countdown: StepTimer,
    enemies: u32,
    hits: u32,
}

impl Level {
    fn new(length: Period, enemies: u32) -> Self {
        let mut cooldown = StepTimer::once(Period::from_millis(600));
        // The first shot is ready at once.
        cooldown.finish();
        let spawner = StepTimer::every(Period::from_millis(750));
        Self { cooldown, spawner, countdown: StepTimer::once(length), enemies, hits: 0 }
    }

    fn step(&mut self, step: &Step) {
        self.countdown.advance(step);
        self.cooldown.advance(step);
        self.enemies += self.spawner.advance(step);
        if step.input.held(Key::SPACE) && self.cooldown.is_finished() && self.enemies > 0 {
            self.cooldown.reset();
            (self.enemies, self.hits) = (self.enemies - 1, self.hits + 1);
            println!("a hit at step {}", step.number);
        }
    }
}

/// Plays until the countdown ends or the player quits. A replay runs the same code, with no screen.
fn play(runtime: &mut Runtime, length: Period, mut screen: Option<&mut Screen>) -> Result<()> {
    // Chance comes from outside the loop, so it is recorded.
    let enemies = runtime.recorded(|| 3 + RandomState::new().hash_one(()) as u32 % 5)?;
    let mut level = Level::new(length, enemies);

    while !level.countdown.is_finished() && runtime.wait().is_ok() {
        while let Some(step) = runtime.take(GAME).filter(|_| !level.countdown.is_finished()) {
            level.step(&step);
            runtime.check_state(BuildHasherDefault::<DefaultHasher>::new().hash_one(&level))?;
        }
        if let (Some(_), Some(screen)) = (runtime.take_frame(), &mut screen) {
            let left = level.countdown.remaining().as_secs_f32();
            screen.draw(&[
                Row::Text("Hold Space to shoot."),
                Row::Text(""),
                Row::Bar(&format!("cooldown, {} hits", level.hits), level.cooldown.fraction()),
                Row::Bar(&format!("spawner, {} enemies", level.enemies), level.spawner.fraction()),
                Row::Bar(&format!("countdown, {left:.1} s"), 1.0 - level.countdown.fraction()),
            ])?;
            runtime.present(|| screen.present());
        }
    }
    let Level { hits, enemies, countdown, .. } = level;
    println!("{hits} hits, {enemies} enemies left, {:?} to go", countdown.remaining());
    Ok(())
}

fn main() -> Result<()> {
    let length = tour::seconds_argument()?.unwrap_or(Duration::from_secs(15));
    let length = Period::try_from_secs(length.as_secs_f64())?;

    let mut screen = Screen::open("cooldowns")?;
    let builder = Runtime::builder().frame_timing(FrameTiming::Fresh).record_in_memory(&());
    let mut runtime = builder.build(screen.backend()?)?;
    play(&mut runtime, length, Some(&mut screen))?;
    let recording = runtime.recording().expect("it records in memory");

    println!("and the replay:");
    let replay = Replay::from_reader("the level", Cursor::new(recording))?;
    let mut runtime = Runtime::builder().replay(replay).build(Headless::new())?;
    play(&mut runtime, length, None)?;
    runtime.finish()?;
    Ok(())
}
