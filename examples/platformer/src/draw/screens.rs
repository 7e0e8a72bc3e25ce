//! The screens before and after play.

use super::overlays::{HEADING, bar, clock, panel};
use super::palette::{CREAM, GOLD, GREY, ICE, NAVY, ORANGE, Palette, WHITE};
use super::picture::{Picture, Rect};
use super::sprite::{self, pose};
use super::text::Pen;
use super::{backdrop, noise, particles, tiles, wave};
use crate::{Cue, Theme, Tile};
use std::time::Duration;

const FLOOR: i32 = Picture::HEIGHT - 24;

/// Draws the title, `elapsed` into its animation, leaving room for a [`Menu`](crate::Menu) of up
/// to six items.
pub fn title(picture: &mut Picture, elapsed: Duration) {
    const NAME: &str = "ALLEGRETTO";
    let seconds = elapsed.as_secs_f64();
    let palette = Palette::of(Theme::Meadow);
    parade(picture, palette, seconds);

    // The letters drop on to a stave one by one, and then ride it like notes.
    let sway = |x: i32| wave(f64::from(x) / 300.0 - seconds * 0.5, 5);
    for x in 0..Picture::WIDTH {
        for line in 0..5 {
            picture.tint(Rect(x, 23 + line * 8 + sway(x), 1, 1), WHITE, 0.7);
        }
    }
    for index in 0..NAME.len() {
        let x = 33 + 32 * index as i32;
        let to_go = (1.0 - (seconds * 2.0 - index as f64 * 0.12)).clamp(0.0, 1.0);
        let y = 25 + sway(x + 16) - (to_go * to_go * 70.0) as i32;
        let glints = (seconds * 14.0) as usize % 50 == index + 25;
        let pen = if glints { Pen::shaded(4, WHITE, CREAM) } else { Pen::shaded(4, GOLD, ORANGE) };
        pen.write(picture, x, y, &NAME[index..=index]);
    }
    for x in [16, Picture::WIDTH - 16] {
        sprite::NOTE.draw(picture, palette, (x, 44 + sway(x)));
    }
    Pen::plain(CREAM).write_centered(picture, 70, "a little game in good time");
}

/// Draws a bar that is `index / total` full, under the name of the `phase` of loading.
pub fn loading(picture: &mut Picture, phase: &str, index: usize, total: usize) {
    let done = (index as f32 / total.max(1) as f32).min(1.0);
    let area = Rect::centered(116, 224, 8);
    picture.fill(Rect::SCREEN, NAVY);
    HEADING.write_centered(picture, 62, "LOADING");
    bar(picture, area, done, GOLD);
    let at = (area.0 + (area.2 as f32 * done) as i32, area.1 - 1);
    sprite::HERO.frame(pose::RUN[index % 4]).draw(picture, Palette::of(Theme::default()), at);
    Pen::plain(GREY).write_centered(picture, 136, &format!("{phase} {index}/{total}"));
}

/// Draws the ending, `elapsed` into its fireworks, with the totals of the whole game.
pub fn ending(picture: &mut Picture, elapsed: Duration, played: Duration, coins: u32, deaths: u32) {
    let seconds = elapsed.as_secs_f64();
    parade(picture, Palette::of(Theme::Peaks), seconds);
    for rocket in 0..3 {
        let time = seconds + f64::from(rocket) * 0.8;
        let round = (time / 2.4) as i32;
        let at = (rocket * 140 + noise(round, rocket) % 100, 60 + noise(rocket, round) % 50);
        particles::draw(picture, Cue::Goal, at, time % 2.4);
    }
    Pen::shaded(4, GOLD, ORANGE).write_centered(picture, 22 + wave(seconds * 0.5, 3), "BRAVO!");

    let area = Rect::centered(70, 200, 84);
    panel(picture, area);
    let totals = [
        ("Time played", clock(played)),
        ("Coins", coins.to_string()),
        ("Deaths", deaths.to_string()),
    ];
    for (row, (label, value)) in (0..).zip(totals) {
        let (y, pen) = (area.1 + 13 + row * 15, Pen::plain(GOLD));
        Pen::plain(WHITE).write(picture, area.0 + 14, y, label);
        pen.write(picture, area.0 + area.2 - 14 - pen.width(&value), y, &value);
    }
    Pen::plain(ICE).write_centered(picture, area.1 + 64, "Thanks for playing");
}

/// The hero running for ever over flat ground, with a beetle in pursuit.
fn parade(picture: &mut Picture, palette: &Palette, seconds: f64) {
    let scroll = (seconds * 60.0 % 1e6) as i32;
    backdrop::draw(picture, palette, scroll, 50, seconds);
    for column in scroll / Tile::SIZE..=(scroll + Picture::WIDTH) / Tile::SIZE {
        let (x, _) = tiles::foot((column, 0), (scroll, 0));
        tiles::block(picture, palette, (x, FLOOR + Tile::SIZE), |_, dy| dy >= 0);
        tiles::block(picture, palette, (x, FLOOR + 2 * Tile::SIZE), |_, _| true);
        if noise(column, 0) % 3 == 0 {
            sprite::PLANTS.frame(noise(column, 1) as usize).draw(picture, palette, (x, FLOOR));
        }
    }
    let hop = wave(seconds * 0.4, 100) - 75;
    let pose = if hop > 0 { pose::RISE } else { pose::RUN[(seconds * 12.0) as usize % 4] };
    sprite::HERO.frame(pose).draw(picture, palette, (84, FLOOR + 1 - hop.max(0)));
    tiles::single(
        picture,
        palette,
        Tile::Beetle,
        (40 + wave(seconds * 0.3, 10), FLOOR),
        seconds * 2.0,
    );
}
