//! Outlined text in an 8 by 8 font.

use super::palette::INK;
use super::picture::{Color, Picture, Rect};
use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};

/// The width and height of a character at scale 1.
pub(crate) const GLYPH: i32 = 8;
/// More than fit across the picture. It bounds the work and the coordinates for any text.
const MAX_CHARACTERS: usize = 64;

/// How text looks.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    scale: i32,
    upper: Color,
    lower: Color,
}

impl Pen {
    pub(crate) const fn plain(color: Color) -> Self {
        Self::shaded(1, color, color)
    }

    pub(crate) const fn shaded(scale: i32, upper: Color, lower: Color) -> Self {
        Self { scale, upper, lower }
    }

    pub(crate) fn width(self, text: &str) -> i32 {
        text.chars().take(MAX_CHARACTERS).count() as i32 * GLYPH * self.scale
    }

    pub(crate) fn write_centered(self, picture: &mut Picture, top: i32, text: &str) {
        self.write(picture, (Picture::WIDTH - self.width(text)) / 2, top, text);
    }

    pub(crate) fn write(self, picture: &mut Picture, left: i32, top: i32, text: &str) {
        let Self { scale, upper, lower } = self;
        let dots = text.chars().take(MAX_CHARACTERS).zip(0..).flat_map(|(character, index)| {
            dots(character).map(move |(x, y)| (left + (index * GLYPH + x) * scale, y))
        });
        // All the outlines first, or each would cut into the dots before it.
        for (x, y) in dots.clone() {
            let shadow = scale / 2;
            picture.fill(Rect(x, top + y * scale, scale, scale + shadow).grown(1), INK);
        }
        for (x, y) in dots {
            picture.fill(Rect(x, top + y * scale, scale, scale), if y < 4 { upper } else { lower });
        }
    }
}

fn dots(character: char) -> impl Iterator<Item = (i32, i32)> + Clone {
    let rows = match character as usize {
        code @ ..0x80 => BASIC_LEGACY[code],
        code @ 0xa0..0x100 => LATIN_LEGACY[code - 0xa0],
        _ => BASIC_LEGACY[usize::from(b'?')],
    };
    let bits = u64::from_le_bytes(rows);
    (0..64).filter(move |bit| bits >> bit & 1 == 1).map(|bit| (bit % GLYPH, bit / GLYPH))
}
