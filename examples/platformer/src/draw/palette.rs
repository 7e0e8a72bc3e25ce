//! The colours that the characters of the art files stand for.

use super::picture::Color;
use crate::Theme;

pub(crate) const INK: Color = 0x231c38;
pub(crate) const WHITE: Color = 0xffffff;
pub(crate) const CREAM: Color = 0xfff1d0;
pub(crate) const GOLD: Color = 0xffd541;
pub(crate) const ORANGE: Color = 0xf59425;
pub(crate) const RED: Color = 0xe8433f;
pub(crate) const PINK: Color = 0xff9a8a;
pub(crate) const VIOLET: Color = 0xc9a0f5;
pub(crate) const ICE: Color = 0xa5e2ff;
pub(crate) const GREY: Color = 0xb4b8d0;
pub(crate) const SLATE: Color = 0x575678;
pub(crate) const NAVY: Color = 0x322b55;
pub(crate) const CONFETTI: [Color; 5] = [GOLD, PINK, ICE, WHITE, VIOLET];

/// Letters mean the same in every theme.
#[rustfmt::skip]
const LETTERS: [(u8, Color); 18] = [
    (b'k', INK), (b'w', WHITE), (b'c', CREAM), (b'y', GOLD), (b'o', ORANGE), (b'd', 0xa85a1c),
    (b'r', RED), (b'R', 0xa52641), (b'i', PINK), (b'v', VIOLET), (b'p', 0x8f5bd6), (b'P', 0x5b3a9e),
    (b'l', ICE), (b'g', GREY), (b'G', SLATE), (b't', 0xe6b877), (b'n', 0xb57a45), (b'N', 0x74452f),
];

/// The colours of one theme.
pub(crate) struct Palette {
    pub theme: Theme,
    /// At the top, half way down, and at the horizon.
    pub sky: [Color; 3],
    pub sun: Color,
    pub cloud: Color,
    /// From far to near.
    pub hills: [Color; 3],
    inks: [Color; 128],
}

impl Palette {
    pub(crate) fn of(theme: Theme) -> &'static Self {
        &PALETTES[theme as usize]
    }

    pub(crate) fn ink(&self, symbol: u8) -> Color {
        self.inks[usize::from(symbol)]
    }
}

/// Digits are the theme's own: 0 outlines the ground, 1 to 3 are its cover and 4 to 6 its soil,
/// from light to dark; 7 and 8 are distant trees, and 9 is petals.
const fn inks(digits: [Color; 10]) -> [Color; 128] {
    let mut inks = [0; 128];
    let mut i = 0;
    while i < LETTERS.len() {
        inks[LETTERS[i].0 as usize] = LETTERS[i].1;
        inks[b'0' as usize + i % 10] = digits[i % 10];
        i += 1;
    }
    inks
}

#[rustfmt::skip]
static PALETTES: [Palette; 3] = [
    Palette {
        theme: Theme::Meadow,
        sky: [0x4b9be8, 0x8fd0f5, 0xe4f7ee],
        sun: 0xfffbd9,
        cloud: WHITE,
        hills: [0x9cc3e6, 0x93d1b4, 0x6fbb93],
        inks: inks([0x33262e, 0xc2ec62, 0x6cc24a, 0x35874a, 0xb98353, 0x96613f, 0x744634, 0x5dab88, 0x7cc79a, 0xff8fb8]),
    },
    Palette {
        theme: Theme::Canyon,
        sky: [0x54397f, 0xe0708a, 0xffd08a],
        sun: 0xfff0b8,
        cloud: 0xf9ad9c,
        hills: [0xdb8a86, 0xb5657a, 0x80476b],
        inks: inks([0x361b33, 0xffe6a3, 0xf2bb6b, 0xc98646, 0xcf7048, 0xad523d, 0x863a38, 0x6b3b62, 0x935473, 0xff6d94]),
    },
    Palette {
        theme: Theme::Peaks,
        sky: [0x0e1033, 0x232f68, 0x4f72a6],
        sun: 0xeaf0ff,
        cloud: 0x35467f,
        hills: [0x475d9a, 0x31427a, 0x222f5e],
        inks: inks([0x14132e, 0xffffff, 0xdcecff, 0x96b5e6, 0x8089b8, 0x636a9c, 0x4a4e7d, 0x1b2650, 0x3f5690, 0x7fe3ff]),
    },
];
