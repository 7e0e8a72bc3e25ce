//! The sky and the hills, in layers that scroll at their own speeds.

use super::palette::{Palette, WHITE};
use super::picture::{Picture, Rect, mix};
use super::{noise, sprite, wave};
use crate::Theme;

const BAND: i32 = 6;
const HORIZON: i32 = 168;

/// Draws the view from `x` pixels into a level and `altitude` pixels above its bottom.
pub(crate) fn draw(picture: &mut Picture, palette: &Palette, x: i32, altitude: i32, seconds: f64) {
    sky(picture, palette, seconds);
    clouds(picture, palette, x / 12 + (seconds * 3.0 % 1e6) as i32);
    mountains(picture, palette, x / 8, 140 + altitude / 10);
    hills(picture, palette, 1, x / 4, 148 + altitude / 6);
    hills(picture, palette, 2, x / 2, 168 + altitude / 3);
}

fn sky(picture: &mut Picture, palette: &Palette, seconds: f64) {
    let shade = |y: i32| {
        let (y, half) = (y.min(HORIZON - 1), HORIZON / 2);
        let index = (y / half) as usize;
        mix(palette.sky[index], palette.sky[index + 1], y % half, half)
    };
    for y in (0..Picture::HEIGHT).step_by(BAND as usize) {
        picture.fill(Rect(0, y, Picture::WIDTH, BAND), shade(y));
    }
    if palette.theme == Theme::Peaks {
        for star in 0..70 {
            let (x, y) = (noise(star, 1) % Picture::WIDTH, noise(star, 2) % 130);
            let glow = 60 + wave(seconds * 0.4 + f64::from(star) * 0.37, 40);
            picture.plot(x, y, mix(shade(y), WHITE, glow, 100));
        }
    }
    let (y, radius) = if palette.theme == Theme::Canyon { (88, 26) } else { (46, 13) };
    for (halo, strength) in [(10, 1), (5, 3), (0, 10)] {
        picture.disc(296, y, radius + halo, mix(shade(y), palette.sun, strength, 10));
    }
}

fn clouds(picture: &mut Picture, palette: &Palette, scroll: i32) {
    const SPACING: i32 = 120;
    let underside = mix(palette.cloud, palette.sky[1], 2, 5);
    for cloud in scroll / SPACING - 1..=(scroll + Picture::WIDTH) / SPACING {
        let (x, y) =
            (cloud * SPACING - scroll + 30 + noise(cloud, 3) % 60, 30 + noise(cloud, 4) % 60);
        for (drop, color) in [(2, underside), (0, palette.cloud)] {
            for (dx, radius) in [(-20, 3), (-12, 6), (0, 9), (11, 6), (19, 4)] {
                let radius = radius + noise(cloud, dx) % 3;
                picture.disc(x + dx, y + drop - radius, radius, color);
            }
            picture.fill(Rect(x - 20, y + drop - 4, 40, 5), color);
        }
    }
}

fn mountains(picture: &mut Picture, palette: &Palette, scroll: i32, base: i32) {
    let color = palette.hills[0];
    let cap = mix(color, WHITE, if palette.theme == Theme::Meadow { 6 } else { 3 }, 10);
    let ridge = |x: i32, period: i32| (x.rem_euclid(period) - period / 2).abs();
    for column in 0..Picture::WIDTH {
        let x = column + scroll;
        let peak = (6 * ridge(x, 170) + 2 * ridge(x + 40, 274) + 3 * ridge(x, 46)) / 12;
        let (height, cap_depth) = match palette.theme {
            // Flat tops and cliffs make mesas of the same ridges.
            Theme::Canyon => (peak / 16 * 14 + (peak % 16 - 12).max(0) * 4, 2),
            _ => (peak, (peak - 42) + ridge(x, 12)),
        };
        picture.fill(Rect(column, base - height, 1, height + 50), color);
        picture.fill(Rect(column, base - height, 1, cap_depth), cap);
    }
}

fn hills(picture: &mut Picture, palette: &Palette, layer: i32, scroll: i32, base: i32) {
    const SPACING: i32 = 44;
    let color = palette.hills[layer as usize];
    let top = |x: i32| {
        let turns = f64::from(x + layer * 150) / 230.0;
        base - (wave(turns, 900) + wave(turns * 2.3, 400)) / 100
    };
    if layer == 2 {
        for tree in scroll / SPACING - 1..=(scroll + Picture::WIDTH) / SPACING + 1 {
            let x = tree * SPACING + noise(tree, 5) % 30;
            let foot = (x - scroll, top(x) + 2 + noise(tree, 6) % 10);
            if noise(tree, 7) % 3 != 0 {
                sprite::TREES.frame(palette.theme as usize).draw(picture, palette, foot);
            }
        }
    }
    for column in 0..Picture::WIDTH {
        let y = top(column + scroll);
        picture.fill(Rect(column, y, 1, Picture::HEIGHT), color);
        picture.plot(column, y, mix(color, palette.sky[2], 1, 4));
    }
}
