//! Frames on a model of a display. `just bench frames` has the long form of the targets here.

mod changes;
mod each_step;
mod plain;
mod targets;

use allegretto::{Builder, FrameTiming, Runtime};
use test_display::{Game, Scene, Score, Style};

/// How long frames get to settle, in milliseconds.
const WARM_UP: f64 = 6_000.0;

fn smooth() -> Builder {
    Runtime::builder()
}

fn fresh() -> Builder {
    Runtime::builder().frame_timing(FrameTiming::Fresh)
}

/// A game whose frames have settled.
fn settled(builder: Builder, scene: Scene, style: Style) -> Game {
    let mut game = Game::new(builder, scene, style);
    game.play(WARM_UP);
    game
}

/// Plays on for `seconds`, and judges those.
fn score(game: &mut Game, seconds: f64) -> Score {
    let start = game.play(seconds * 1000.0);
    game.display.score(start)
}
