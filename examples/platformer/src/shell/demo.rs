//! The demo: a recording, replayed by a second runtime inside the first.

use std::time::Duration;

use allegretto::{Clock, GAME, Headless, Key, MENU, Replay, Runtime};
use anyhow::Result;
use platformer::{Level, World, draw};

use super::Game;

const RECORDING: &[u8] = include_bytes!("../../replays/level-1.replay");

/// A recording of a built-in level, played at the caller's pace.
pub(super) struct Demo {
    pub(super) world: World,
    runtime: Runtime,
    /// How far the world is ahead of the caller, and the length of its last step.
    ahead: (Duration, Duration),
}

impl Demo {
    pub(super) fn new(replay: Replay, level: &Level) -> Result<Self> {
        let runtime =
            Runtime::builder().clock(&Clock::manual()).replay(replay).build(Headless::new())?;
        Ok(Self { world: World::new(level), runtime, ahead: Default::default() })
    }

    /// Lets `time` pass, and says whether there is more.
    pub(super) fn run(&mut self, time: Duration) -> Result<bool> {
        while self.ahead.0 < time {
            match self.runtime.wait_for(GAME) {
                Ok(step) => {
                    crate::advance(&mut self.world, &step, &mut self.runtime)?;
                    let period = step.period.as_duration();
                    self.ahead = (self.ahead.0 + period, period);
                }
                // Not passed on as a `Stop`, which would be taken for the outer runtime's.
                Err(stop) if stop.is_failure() => {
                    anyhow::bail!("the demo cannot be played: {stop}")
                }
                Err(_) => return Ok(false),
            }
        }
        self.ahead.0 -= time;
        Ok(true)
    }

    fn blend(&self) -> f32 {
        1.0 - self.ahead.0.div_duration_f32(self.ahead.1.max(Duration::from_nanos(1)))
    }
}

/// Plays the demo until it ends or something is pressed.
pub(super) fn show(game: &mut Game) -> Result<()> {
    let level = Level::built_in(1).expect("there is a first level");
    let mut demo = Demo::new(Replay::from_reader("the demo", RECORDING)?, &level)?;
    let mut shown = game.runtime.time_played();
    loop {
        game.wait()?;
        while game.runtime.take(GAME).is_some() {}
        let input = game.runtime.take(MENU).map(|step| step.input).unwrap_or_default();
        let now = game.runtime.time_played();
        if input.pressed_buttons().any(|button| button != Key::F3.into())
            || !demo.run(now.saturating_sub(std::mem::replace(&mut shown, now)))?
        {
            return Ok(());
        }
        game.draw(|picture, _, rates| {
            draw::world(picture, &demo.world, demo.blend());
            draw::hud(picture, &demo.world, rates);
            draw::badge(picture, "DEMO");
        })?;
    }
}
