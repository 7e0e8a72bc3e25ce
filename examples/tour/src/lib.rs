//! A window that shows text and bars, so that each program in `bin` is only its loop.

use std::time::Duration;

use allegretto::sdl::sdl2::Sdl;
use allegretto::sdl::sdl2::pixels::Color;
use allegretto::sdl::sdl2::rect::Rect;
use allegretto::sdl::{SdlBackend, Window, WindowOptions};
use anyhow::{Context, Error, Result};
use font8x8::legacy::BASIC_LEGACY;

const WIDTH: u32 = 360;
const HEIGHT: u32 = 180;
const MARGIN: i32 = 12;
const ROW_HEIGHT: usize = 16;
const BAR_LEFT: i32 = 188;
const BAR_WIDTH: u32 = 160;

const PAPER: Color = Color::RGB(24, 26, 38);
const INK: Color = Color::RGB(226, 228, 238);
const TRACK: Color = Color::RGB(52, 56, 78);
const BAR: Color = Color::RGB(255, 184, 76);

/// How long to run: the program's argument, in seconds, if it has one.
pub fn seconds_argument() -> Result<Option<Duration>> {
    let Some(text) = std::env::args().nth(1) else { return Ok(None) };
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.map(Some).with_context(|| format!("{text:?} is not a number of seconds, such as 2.5"))
}

/// One line of a [`Screen`].
#[derive(Clone, Copy, Debug)]
pub enum Row<'a> {
    /// Up to 42 characters.
    Text(&'a str),
    /// A label of up to 21 characters, and a bar that is full at 1.
    Bar(&'a str, f32),
}

/// A window of up to ten rows.
#[derive(Debug)]
pub struct Screen(Window);

impl Screen {
    /// Opens the window of the program called `name`, with vsync.
    pub fn open(name: &str) -> Result<Self> {
        Self::open_with_vsync(name, true)
    }

    /// As [`open`](Self::open), with vsync on or off.
    pub fn open_with_vsync(name: &str, vsync: bool) -> Result<Self> {
        let options = WindowOptions::new(format!("Allegretto tour: {name}"), 2 * WIDTH, 2 * HEIGHT);
        Ok(Self(options.logical_size(WIDTH, HEIGHT).vsync(vsync).open()?))
    }

    /// The window's input, for the runtime.
    pub fn backend(&self) -> Result<SdlBackend> {
        Ok(self.0.backend()?)
    }

    /// SDL itself, for sound.
    pub fn sdl(&self) -> &Sdl {
        &self.0.sdl
    }

    /// Draws `rows` and presents them, in a program that does not time its frames by the display.
    pub fn show(&mut self, rows: &[Row<'_>]) -> Result<()> {
        self.draw(rows).map(|()| self.present())
    }

    /// Makes `rows` the next picture.
    pub fn draw(&mut self, rows: &[Row<'_>]) -> Result<()> {
        self.0.canvas.set_draw_color(PAPER);
        self.0.canvas.clear();
        for (&row, y) in rows.iter().zip((MARGIN..).step_by(ROW_HEIGHT)) {
            let (Row::Text(text) | Row::Bar(text, _)) = row;
            self.fill(INK, letters(text, y))?;
            if let Row::Bar(_, fraction) = row {
                let bar = |width| Rect::new(BAR_LEFT, y - 1, width, 10);
                self.fill(TRACK, [bar(BAR_WIDTH)])?;
                self.fill(BAR, [bar((fraction.min(1.0) * BAR_WIDTH as f32) as u32)])?;
            }
        }
        Ok(())
    }

    /// Shows what was drawn. With vsync, this waits for the display.
    pub fn present(&mut self) {
        self.0.canvas.present();
    }

    fn fill(&mut self, color: Color, shapes: impl IntoIterator<Item = Rect>) -> Result<()> {
        self.0.canvas.set_draw_color(color);
        self.0.canvas.fill_rects(&Vec::from_iter(shapes)).map_err(Error::msg)
    }
}

/// A square for each lit pixel of `text`.
fn letters(text: &str, top: i32) -> Vec<Rect> {
    let mut squares = Vec::new();
    for (byte, left) in text.bytes().zip((MARGIN..).step_by(8)) {
        for (bits, y) in BASIC_LEGACY[usize::from(byte & 0x7f)].into_iter().zip(top..) {
            let lit = (0..8).filter(|x| bits >> x & 1 == 1);
            squares.extend(lit.map(|x| Rect::new(left + x, y, 1, 1)));
        }
    }
    squares
}
