//! A level editor for the mouse. All positions are in the picture's pixels.

use crate::draw::palette::{CREAM, GOLD, INK, NAVY, Palette, RED, SLATE, WHITE};
use crate::draw::picture::Rect;
use crate::draw::{sprite, text::Pen, tiles};
use crate::{Cell, Level, Picture, Tile};
use std::collections::VecDeque;
use std::time::Duration;

/// The part of the picture that shows the level, between the status line and the palette.
const CANVAS: Rect = Rect(0, 12, Picture::WIDTH, 176);
const SWATCH: i32 = 26;

/// How many strokes can be undone.
const MAX_UNDO: usize = 200;

/// A level being edited, with a brush and a scroll position.
#[derive(Clone, Debug)]
pub struct Editor {
    level: Level,
    brush: Tile,
    /// The level's pixel at the picture's top left.
    corner: (i32, i32),
    status: String,
    /// The level before each stroke, oldest first.
    history: VecDeque<Level>,
    /// Whether the next change belongs to the newest stroke in the history.
    in_stroke: bool,
}

impl Editor {
    /// Opens a level with its start in view and ground on the brush.
    pub fn new(level: Level) -> Self {
        let (x, y) = tiles::foot(level.start(), (0, 0));
        let status = level.name().to_owned();
        let mut editor = Self {
            level,
            brush: Tile::Ground,
            corner: (0, 0),
            status,
            history: VecDeque::new(),
            in_stroke: false,
        };
        editor.scroll(x - Picture::WIDTH / 2, y - Picture::HEIGHT / 2);
        editor
    }

    /// The level as it is now, always fit to play or save.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The tile that [`paint`](Self::paint) puts down.
    pub fn brush(&self) -> Tile {
        self.brush
    }

    /// Chooses the tile to paint.
    pub fn set_brush(&mut self, brush: Tile) {
        self.brush = brush;
    }

    /// The tile that the palette offers at a position, if any.
    pub fn brush_at(&self, x: i32, y: i32) -> Option<Tile> {
        swatches().find_map(|(tile, area)| area.contains(x, y).then_some(tile))
    }

    /// Paints the cell at a position, and says whether that changed it. See [`Level::set`].
    pub fn paint(&mut self, x: i32, y: i32) -> bool {
        self.put(x, y, self.brush)
    }

    /// Empties the cell at a position, and says whether that changed it. See [`Level::set`].
    pub fn erase(&mut self, x: i32, y: i32) -> bool {
        self.put(x, y, Tile::Empty)
    }

    /// Makes all the painting and erasing from here to the next call one stroke, for
    /// [`undo`](Self::undo).
    pub fn begin_stroke(&mut self) {
        self.in_stroke = false;
    }

    /// Takes back the last stroke that changed anything, and says whether there was one. The last 200
    /// are kept.
    pub fn undo(&mut self) -> bool {
        self.in_stroke = false;
        self.history.pop_back().map(|level| self.level = level).is_some()
    }

    /// Moves the view right and down by so many pixels, as far as the level goes.
    pub fn scroll(&mut self, dx: i32, dy: i32) {
        let Rect(_, top, width, height) = CANVAS;
        let right = self.level.width() * Tile::SIZE - width;
        let bottom = self.level.height() * Tile::SIZE - height - top;
        self.corner = (
            self.corner.0.saturating_add(dx).min(right).max(0),
            self.corner.1.saturating_add(dy).max(-top).min(bottom),
        );
    }

    /// Replaces the line at the top, which has room for 36 characters.
    pub fn set_status(&mut self, status: impl Into<String>) {
        self.status = status.into();
    }

    /// Covers the picture, `elapsed` into the tiles' animations, marking the cell at `pointer`.
    pub fn draw(&self, picture: &mut Picture, pointer: Option<(i32, i32)>, elapsed: Duration) {
        let palette = Palette::of(self.level.theme());
        let foot = |cell| tiles::foot(cell, self.corner);
        tiles::draw(picture, &self.level, self.corner, elapsed.as_secs_f64(), None);
        tiles::single(picture, palette, Tile::Start, foot(self.level.start()), 0.0);
        self.draw_grid(picture);
        if let Some((x, y)) = pointer.and_then(|(x, y)| self.cell_at(x, y)).map(foot) {
            tiles::single(picture, palette, self.brush, (x, y), 0.0);
            picture.outline(
                Rect(x - Tile::SIZE / 2, y - Tile::SIZE, Tile::SIZE, Tile::SIZE).grown(1),
                WHITE,
            );
        }

        picture.fill(Rect(0, 0, Picture::WIDTH, CANVAS.1), NAVY);
        Pen::plain(CREAM).write(picture, 4, 2, &self.status);
        let named = pointer.and_then(|(x, y)| self.brush_at(x, y)).unwrap_or(self.brush);
        let (name, pen) = (format!("{named:?}"), Pen::plain(GOLD));
        let left = Picture::WIDTH - 4 - pen.width(&name);
        picture.fill(Rect(left - 6, 0, Picture::WIDTH, CANVAS.1), INK);
        pen.write(picture, left, 2, &name);
        self.draw_palette(picture, palette);
    }

    fn put(&mut self, x: i32, y: i32, tile: Tile) -> bool {
        let before = (!self.in_stroke).then(|| self.level.clone());
        let changed = self.cell_at(x, y).is_some_and(|cell| self.level.set(cell, tile));
        if changed && let Some(before) = before {
            if self.history.len() == MAX_UNDO {
                self.history.pop_front();
            }
            self.history.push_back(before);
            self.in_stroke = true;
        }
        changed
    }

    fn draw_grid(&self, picture: &mut Picture) {
        let (left, top) = (-self.corner.0, -self.corner.1);
        let (width, height) = (self.level.width() * Tile::SIZE, self.level.height() * Tile::SIZE);
        for x in (0..=width).step_by(Tile::SIZE as usize) {
            picture.tint(Rect(left + x, top, 1, height), WHITE, 0.16);
        }
        for y in (0..=height).step_by(Tile::SIZE as usize) {
            picture.tint(Rect(left, top + y, width, 1), WHITE, 0.16);
        }
    }

    fn draw_palette(&self, picture: &mut Picture, palette: &Palette) {
        picture.fill(Rect(0, CANVAS.1 + CANVAS.3, Picture::WIDTH, Picture::HEIGHT), NAVY);
        for (tile, area) in swatches() {
            picture.fill(area.grown(-1), SLATE);
            let (x, y) = (area.0 + SWATCH / 2, area.1 + SWATCH - 4);
            match tile {
                Tile::Empty => Pen::shaded(2, RED, RED).write(picture, x - 7, y - 18, "x"),
                // These two are too big for a swatch.
                Tile::Platform => {
                    sprite::PLATFORM.part(Rect(0, 0, 20, 11)).draw(picture, palette, (x, y - 3));
                }
                Tile::Goal => sprite::BELL.part(Rect(11, 9, 18, 18)).draw(picture, palette, (x, y)),
                _ => tiles::single(picture, palette, tile, (x, y), 0.0),
            }
            if tile == self.brush {
                picture.outline(area, GOLD);
                picture.outline(area.grown(-1), GOLD);
            }
        }
    }

    fn cell_at(&self, x: i32, y: i32) -> Option<Cell> {
        let cell = |position: i32, corner: i32| (position + corner).div_euclid(Tile::SIZE);
        CANVAS.contains(x, y).then(|| (cell(x, self.corner.0), cell(y, self.corner.1)))
    }
}

fn swatches() -> impl Iterator<Item = (Tile, Rect)> {
    let Rect(left, top, ..) =
        Rect::centered(CANVAS.1 + CANVAS.3 + 1, SWATCH * Tile::ALL.len() as i32, SWATCH);
    (0..)
        .zip(Tile::ALL)
        .map(move |(index, tile)| (tile, Rect(left + index * SWATCH, top, SWATCH, SWATCH)))
}
