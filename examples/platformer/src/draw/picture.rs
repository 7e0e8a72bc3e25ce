//! The frame buffer and its plain shapes.

use std::fmt;

/// `0xRRGGBB`.
pub(crate) type Color = u32;

/// A frame of pixels, ready for a streaming texture.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// In pixels. Five times this size is full HD.
    pub const WIDTH: i32 = 384;
    /// In pixels.
    pub const HEIGHT: i32 = 216;
    /// Bytes in a row.
    pub const PITCH: usize = Self::WIDTH as usize * 4;

    /// A black picture.
    pub fn new() -> Self {
        Self { pixels: vec![rgba(0); (Self::WIDTH * Self::HEIGHT) as usize] }
    }

    /// The rows from the top, each pixel as red, green, blue and 255: SDL's `RGBA32`.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub(crate) fn plot(&mut self, x: i32, y: i32, color: Color) {
        if Rect::SCREEN.contains(x, y) {
            self.pixels[(y * Self::WIDTH + x) as usize] = rgba(color);
        }
    }

    pub(crate) fn fill(&mut self, area: Rect, color: Color) {
        self.rows(area).for_each(|row| row.fill(rgba(color)));
    }

    /// Lays a colour over an area, with an opacity from 0 to 1.
    pub(crate) fn tint(&mut self, area: Rect, color: Color, opacity: f32) {
        let part = (opacity.clamp(0.0, 1.0) * 256.0) as u16;
        let over = rgba(color).map(|channel| u16::from(channel) * part);
        for row in self.rows(area) {
            for pixel in row {
                *pixel = std::array::from_fn(|i| {
                    ((u16::from(pixel[i]) * (256 - part) + over[i]) >> 8) as u8
                });
            }
        }
    }

    pub(crate) fn outline(&mut self, Rect(x, y, width, height): Rect, color: Color) {
        self.fill(Rect(x + 1, y, width - 2, 1), color);
        self.fill(Rect(x + 1, y + height - 1, width - 2, 1), color);
        self.fill(Rect(x, y + 1, 1, height - 2), color);
        self.fill(Rect(x + width - 1, y + 1, 1, height - 2), color);
    }

    pub(crate) fn disc(&mut self, x: i32, y: i32, radius: i32, color: Color) {
        for dy in -radius..=radius {
            let dx = (radius * radius + radius / 2 - dy * dy).isqrt();
            self.fill(Rect(x - dx, y + dy, 2 * dx + 1, 1), color);
        }
    }

    fn rows(&mut self, Rect(x, y, width, height): Rect) -> impl Iterator<Item = &mut [[u8; 4]]> {
        let clip = |start: i32, length: i32, limit| {
            start.clamp(0, limit) as usize..(start + length.max(0)).clamp(0, limit) as usize
        };
        let (columns, rows) = (clip(x, width, Self::WIDTH), clip(y, height, Self::HEIGHT));
        let all = self.pixels.chunks_exact_mut(Self::WIDTH as usize);
        all.skip(rows.start).take(rows.len()).map(move |row| &mut row[columns.clone()])
    }
}

impl Default for Picture {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").finish_non_exhaustive()
    }
}

/// Left, top, width and height, in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect(pub i32, pub i32, pub i32, pub i32);

impl Rect {
    pub(crate) const SCREEN: Self = Self(0, 0, Picture::WIDTH, Picture::HEIGHT);

    /// A rectangle half way across the picture.
    pub(crate) const fn centered(top: i32, width: i32, height: i32) -> Self {
        Self((Picture::WIDTH - width) / 2, top, width, height)
    }

    pub(crate) fn contains(self, x: i32, y: i32) -> bool {
        (self.0..self.0 + self.2).contains(&x) && (self.1..self.1 + self.3).contains(&y)
    }

    pub(crate) fn grown(self, by: i32) -> Self {
        Self(self.0 - by, self.1 - by, self.2 + 2 * by, self.3 + 2 * by)
    }
}

/// The colour `part / whole` of the way from one to another.
pub(crate) fn mix(from: Color, to: Color, part: i32, whole: i32) -> Color {
    let (from, to) = (from.to_be_bytes().map(i32::from), to.to_be_bytes().map(i32::from));
    Color::from_be_bytes(std::array::from_fn(|i| {
        (from[i] + (to[i] - from[i]) * part / whole) as u8
    }))
}

fn rgba(color: Color) -> [u8; 4] {
    (color << 8 | 0xff).to_be_bytes()
}
