//! Pixel art, drawn straight from its text: one character a pixel, a dot where it is clear, and
//! frames side by side with a space between them.

use super::palette::Palette;
use super::picture::{Color, Picture, Rect};

macro_rules! sprites {
    ($($name:ident = $file:literal,)*) => {$(
        pub(crate) const $name: Sprite = Sprite::new(include_bytes!(concat!("../../art/", $file)));
    )*};
}

sprites! {
    BEETLE = "beetle.txt",
    BELL = "bell.txt",
    COIN = "coin.txt",
    GROUND = "ground.txt",
    HERO = "hero.txt",
    LEDGE = "ledge.txt",
    METRONOME = "metronome.txt",
    NOTE = "note.txt",
    PEBBLES = "pebbles.txt",
    PLANTS = "plants.txt",
    PLATFORM = "platform.txt",
    SPIKES = "spikes.txt",
    STAR = "star.txt",
    TREES = "trees.txt",
    WASP = "wasp.txt",
}

/// The frames of [`HERO`].
pub(crate) mod pose {
    pub(crate) const STAND: usize = 0;
    pub(crate) const BLINK: usize = 1;
    pub(crate) const RUN: [usize; 4] = [2, 3, 4, 5];
    pub(crate) const RISE: usize = 6;
    pub(crate) const FALL: usize = 7;
    pub(crate) const HURT: usize = 8;
}

/// One frame of an art file, or a part of one.
#[derive(Clone, Copy)]
pub(crate) struct Sprite {
    text: &'static [u8],
    line_length: usize,
    area: Rect,
    flipped: bool,
    /// What takes the place of red.
    plumage: Option<Color>,
}

impl Sprite {
    const fn new(text: &'static [u8]) -> Self {
        let (mut width, mut line_length) = (0, 1);
        while !text[width].is_ascii_whitespace() {
            width += 1;
        }
        while text[line_length - 1] != b'\n' {
            line_length += 1;
        }
        let area = Rect(0, 0, width as i32, (text.len() / line_length) as i32);
        Self { text, line_length, area, flipped: false, plumage: None }
    }

    /// Another frame. Counting past the last starts again.
    pub(crate) fn frame(mut self, index: usize) -> Self {
        let pitch = self.area.2 as usize + 1;
        self.area.0 = (index % (self.line_length / pitch) * pitch) as i32;
        self
    }

    pub(crate) fn animated(self, seconds: f64, frames_per_second: f64) -> Self {
        self.frame((seconds * frames_per_second) as usize)
    }

    pub(crate) fn part(self, area: Rect) -> Self {
        Self { area, ..self }
    }

    pub(crate) fn flipped(self, flipped: bool) -> Self {
        Self { flipped, ..self }
    }

    pub(crate) fn plumage(self, plumage: Option<Color>) -> Self {
        Self { plumage, ..self }
    }

    /// Draws with the middle of the bottom edge at `(x, y)`.
    pub(crate) fn draw(self, picture: &mut Picture, palette: &Palette, (x, y): (i32, i32)) {
        let Rect(column, row, width, height) = self.area;
        let (left, top) = (x - width / 2, y - height);
        if left >= Picture::WIDTH || left + width <= 0 {
            return;
        }
        for dy in 0..height {
            let line = &self.text[(row + dy) as usize * self.line_length + column as usize..];
            for (dx, &symbol) in (0..width).zip(line) {
                let color = match (symbol, self.plumage) {
                    (b'.', _) => continue,
                    (b'r', Some(color)) => color,
                    _ => palette.ink(symbol),
                };
                let dx = if self.flipped { width - 1 - dx } else { dx };
                picture.plot(left + dx, top + dy, color);
            }
        }
    }
}
