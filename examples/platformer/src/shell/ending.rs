//! The screen after the last level.

use std::time::Duration;

use allegretto::{GAME, MENU, MouseButton};
use anyhow::Result;
use platformer::{World, draw};

use super::Game;
use super::controls::{CONFIRM, PAUSE};

/// Shows the totals of the `finished` levels until the player goes on.
pub(crate) fn ending(game: &mut Game, finished: &[World]) -> Result<()> {
    let played = finished.iter().map(World::time_played).sum();
    let (coins, deaths) =
        (finished.iter().map(World::coins).sum(), finished.iter().map(World::deaths).sum());
    let since = game.runtime.elapsed();
    loop {
        game.wait()?;
        while game.runtime.take(GAME).is_some() {}
        let shown = game.runtime.elapsed() - since;
        // A player who is still jumping for joy should get to see it.
        if let Some(step) = game.runtime.take(MENU)
            && shown > Duration::from_secs(1)
            && step.input.pressed(((CONFIRM, PAUSE), MouseButton::Left))
        {
            return Ok(());
        }
        game.draw(|picture, _, _| draw::ending(picture, shown, played, coins, deaths))?;
    }
}
