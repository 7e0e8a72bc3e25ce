//! A level's grid, as the game and the editor both show it.

use super::palette::{GREY, INK, Palette};
use super::picture::{Picture, Rect};
use super::{backdrop, noise, sprite, wave};
use crate::{Cell, Level, Tile};

const SIZE: i32 = Tile::SIZE;

/// Draws the backdrop and the grid, with the level's pixel `corner` at the picture's top left.
///
/// `lit` is the checkpoint in use. The hero is left to the caller.
pub(crate) fn draw(
    picture: &mut Picture,
    level: &Level,
    corner: (i32, i32),
    seconds: f64,
    lit: Option<Cell>,
) {
    let palette = Palette::of(level.theme());
    let altitude = level.height() * SIZE - Picture::HEIGHT - corner.1;
    backdrop::draw(picture, palette, corner.0, altitude.max(0), seconds);

    // The margin is for sprites that reach out of their cell.
    let in_view = |start: i32, length| start / SIZE - 2..(start + length) / SIZE + 3;
    let cells = in_view(corner.1, Picture::HEIGHT)
        .flat_map(|row| in_view(corner.0, Picture::WIDTH).map(move |column| (column, row)));
    for cell in cells.clone().filter(|&cell| level.get(cell) == Tile::Ground) {
        ground(picture, level, cell, foot(cell, corner));
    }
    for cell in cells {
        let at = foot(cell, corner);
        match level.get(cell) {
            Tile::Ground | Tile::Start => {}
            Tile::Checkpoint if lit == Some(cell) => {
                sprite::METRONOME
                    .frame(1 + (seconds * 6.0) as usize % 4)
                    .draw(picture, palette, at);
            }
            tile => single(picture, palette, tile, at, seconds + f64::from(cell.0) * 0.07),
        }
    }
}

/// Where in the picture the middle of a cell's bottom edge is.
pub(crate) fn foot((column, row): Cell, corner: (i32, i32)) -> (i32, i32) {
    (column * SIZE + SIZE / 2 - corner.0, (row + 1) * SIZE - corner.1)
}

/// Draws a tile as it looks with no neighbours.
pub(crate) fn single(
    picture: &mut Picture,
    palette: &Palette,
    tile: Tile,
    (x, y): (i32, i32),
    seconds: f64,
) {
    let (sprite, lift) = match tile {
        Tile::Empty => return,
        Tile::Ground => return block(picture, palette, (x, y), |_, _| false),
        Tile::Rail | Tile::Cable => {
            for step in [-4, 4] {
                let (dx, dy) = if tile == Tile::Rail { (step, -10) } else { (0, step - 8) };
                picture.disc(x + dx, y + dy, 1, INK);
                picture.plot(x + dx, y + dy, GREY);
            }
            return;
        }
        Tile::Ledge => (sprite::LEDGE, 8),
        Tile::Coin => (sprite::COIN.frame([0, 0, 0, 1, 2, 3][(seconds * 9.0) as usize % 6]), 2),
        Tile::Spikes => (sprite::SPIKES, 0),
        Tile::Beetle => (sprite::BEETLE.animated(seconds, 6.0), 0),
        Tile::Wasp => (sprite::WASP.animated(seconds, 14.0), 0),
        Tile::Platform => (sprite::PLATFORM, 5),
        Tile::Star => (sprite::STAR.animated(seconds, 5.0), 2 + wave(seconds, 2)),
        Tile::Checkpoint => (sprite::METRONOME, 0),
        Tile::Start => (sprite::HERO, 0),
        Tile::Goal => (sprite::BELL.animated(seconds, 3.0), 0),
    };
    sprite.draw(picture, palette, (x, y - lift));
}

fn ground(picture: &mut Picture, level: &Level, (column, row): Cell, (x, y): (i32, i32)) {
    let palette = Palette::of(level.theme());
    // Ground goes on past the sides and the bottom, so it has no edge there.
    let neighbour = |dx: i32, dy: i32| {
        level.get(((column + dx).clamp(0, level.width() - 1), (row + dy).min(level.height() - 1)))
    };
    block(picture, palette, (x, y), |dx, dy| neighbour(dx, dy) == Tile::Ground);

    let luck = noise(column, row);
    let variant = luck as usize / 16;
    match neighbour(0, -1) {
        Tile::Ground if luck % 4 == 0 => {
            sprite::PEBBLES.frame(variant).draw(picture, palette, (x, y - 3 - luck % 7));
        }
        Tile::Empty if luck % 3 == 0 => {
            sprite::PLANTS.frame(variant).draw(picture, palette, (x, y - SIZE));
        }
        _ => {}
    }
}

/// The art is an island of four by four quarter cells. Each quarter of a block comes from its rim
/// where the block is exposed, and from its middle where it `joins` a neighbour.
pub(crate) fn block(
    picture: &mut Picture,
    palette: &Palette,
    (x, y): (i32, i32),
    joins: impl Fn(i32, i32) -> bool,
) {
    const HALF: i32 = SIZE / 2;
    let source = |side: i32, joined: bool| match (side < 0, joined) {
        (true, false) => 0,
        (false, true) => HALF,
        (true, true) => 2 * HALF,
        (false, false) => 3 * HALF,
    };
    for (dx, dy) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
        let quarter = Rect(source(dx, joins(dx, 0)), source(dy, joins(0, dy)), HALF, HALF);
        let at = (x + dx * HALF / 2, y + (dy - 1) * HALF / 2);
        sprite::GROUND.part(quarter).draw(picture, palette, at);
    }
}
