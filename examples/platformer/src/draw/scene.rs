//! The world in play.

use super::palette::{CONFETTI, INK, Palette};
use super::picture::{Picture, Rect};
use super::sprite::{self, pose};
use super::{particles, tiles, wave};
use crate::world::units::{PX_PER_S, Point};
use crate::world::view::View;
use crate::{Tile, World};

/// How far down the picture the camera keeps the hero's feet.
const EYE_LEVEL: i32 = 134;

/// Draws the world over the whole picture, `blend` of the way from its previous step (0) to its
/// current one (1).
pub fn world(picture: &mut Picture, world: &World, blend: f32) {
    let view = View::new(world, blend);
    let (level, now) = (&world.level, view.time());
    let palette = Palette::of(level.theme());
    let (x, y) = view.focus();
    let corner = (
        (x - Picture::WIDTH / 2).min(level.width() * Tile::SIZE - Picture::WIDTH).max(0),
        (y - EYE_LEVEL).max(0).min(level.height() * Tile::SIZE - Picture::HEIGHT),
    );
    let on_screen = |(x, y): (i32, i32)| (x - corner.0, y - corner.1);

    tiles::draw(picture, level, corner, seconds(now), Some(world.checkpoint));
    for platform in &world.platforms {
        let (x, y) = on_screen(view.patrol(platform).pixel());
        tiles::single(picture, palette, Tile::Platform, (x, y + Tile::SIZE), 0.0);
    }
    let hero_at = on_screen(view.hero());
    for enemy in &world.enemies {
        let at = on_screen(view.patrol(enemy).pixel());
        let (sprite, rate, faces_left) = match enemy.kind {
            Tile::Beetle => (sprite::BEETLE, 6.0, enemy.is_returning(now)),
            _ => (sprite::WASP, 14.0, hero_at.0 < at.0),
        };
        sprite.animated(seconds(now), rate).flipped(faces_left).draw(picture, palette, at);
    }
    for burst in world.bursts.iter().flatten() {
        particles::draw(picture, burst.cue, on_screen(burst.at.pixel()), seconds(now - burst.time));
    }
    hero(picture, world, hero_at, now);
    if let Some(died_at) = world.died_at {
        // Fade out, to soften the cut to the checkpoint.
        picture.tint(Rect::SCREEN, INK, (seconds(now - died_at) * 4.0 - 2.2) as f32);
    }
}

fn hero(picture: &mut Picture, world: &World, (x, y): (i32, i32), now: i64) {
    let (hero, time) = (&world.hero, seconds(now));
    let Point { x: run, y: fall } = hero.speed;
    let beat = (time * 14.0) as usize;
    let (pose, lift) = match world.died_at.map(|died_at| seconds(now - died_at)) {
        Some(age) => (pose::HURT, (age * (220.0 - 420.0 * age)) as i32),
        None if now < world.grace_until && beat.is_multiple_of(3) => return,
        None if !hero.grounded => (if fall < 0 { pose::RISE } else { pose::FALL }, 0),
        None if world.goal_reached() => (pose::RISE + beat / 2 % 2, wave(time, 10).abs()),
        None if run.abs() > 5 * PX_PER_S => (pose::RUN[beat % 4], 0),
        None if time % 3.0 > 2.85 => (pose::BLINK, 0),
        None => (pose::STAND, 0),
    };
    // The colours come and go in the last moments, as a warning.
    let star_left = world.power_up_left().as_secs_f64();
    let shines = star_left > 1.5 || star_left % 0.3 > 0.15;
    let plumage = shines.then_some(CONFETTI[beat / 2 % CONFETTI.len()]);
    let sprite = sprite::HERO.frame(pose).flipped(hero.faces_left).plumage(plumage);
    sprite.draw(picture, Palette::of(world.level.theme()), (x, y + 1 - lift));
}

fn seconds(microseconds: i64) -> f64 {
    microseconds as f64 / 1e6
}
