//! Drawing in software, with smooth edges, so that things move by less than a pixel.

use allegretto::Overlay;
use font8x8::legacy::BASIC_LEGACY;

use crate::world::{HEIGHT, WIDTH};

/// Red, green and blue, as `0xRRGGBB`.
pub(crate) type Color = u32;

/// A rectangle of the field, by its centre.
#[derive(Clone, Copy)]
pub(crate) struct Rect {
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) half_width: f32,
    pub(crate) half_height: f32,
}

impl Rect {
    pub(crate) fn square([x, y]: [f32; 2], half_size: f32) -> Self {
        Self { x, y, half_width: half_size, half_height: half_size }
    }

    /// Zero for a point inside.
    pub(crate) fn distance_to(self, [x, y]: [f32; 2]) -> f32 {
        let across = ((x - self.x).abs() - self.half_width).max(0.0);
        let down = ((y - self.y).abs() - self.half_height).max(0.0);
        (across * across + down * down).sqrt()
    }

    fn grown(self, by: f32) -> Self {
        Self { half_width: self.half_width + by, half_height: self.half_height + by, ..self }
    }
}

/// Where the field lies in a window.
#[derive(Clone, Copy)]
pub(crate) struct View {
    /// Pixels for each unit of the field.
    scale: f32,
    corner: [f32; 2],
}

impl View {
    pub(crate) fn fit((width, height): (u32, u32)) -> Self {
        let (width, height) = (width as f32, height as f32);
        let scale = f32::min(width / WIDTH, height / HEIGHT);
        Self { scale, corner: [(width - WIDTH * scale) / 2.0, (height - HEIGHT * scale) / 2.0] }
    }

    pub(crate) fn field_x(self, pixel: i32) -> f32 {
        (pixel as f32 - self.corner[0]) / self.scale
    }
}

impl Default for View {
    fn default() -> Self {
        Self { scale: 1.0, corner: [0.0; 2] }
    }
}

pub(crate) struct Canvas<'a> {
    pixels: &'a mut [Color],
    size: [usize; 2],
    view: View,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(pixels: &'a mut [Color], (width, height): (u32, u32)) -> Self {
        Self { pixels, size: [width as usize, height as usize], view: View::fit((width, height)) }
    }

    /// Fills the field with a gradient, and the rest of the window with `border`.
    pub(crate) fn clear(&mut self, top: Color, bottom: Color, border: Color) {
        let [columns, rows] = self.span(Rect {
            x: WIDTH / 2.0,
            y: HEIGHT / 2.0,
            half_width: WIDTH / 2.0,
            half_height: HEIGHT / 2.0,
        });
        for (y, row) in self.pixels.chunks_exact_mut(self.size[0]).enumerate() {
            row.fill(border);
            if rows.contains(&y) {
                let share = (y - rows.start) as f32 / rows.len() as f32;
                row[columns.clone()].fill(mix(top, bottom, share));
            }
        }
    }

    /// Paints a rectangle whose corners have this `radius`.
    pub(crate) fn rounded(&mut self, rect: Rect, radius: f32, color: Color, opacity: f32) {
        let pixel = 1.0 / self.view.scale;
        let radius = radius.max(pixel / 2.0);
        self.paint(rect.grown(-radius), radius + pixel, color, |distance| {
            opacity * ((radius - distance) / pixel + 0.5).clamp(0.0, 1.0)
        });
    }

    /// Paints light around a rectangle, which fades out over `reach`.
    pub(crate) fn glow(&mut self, rect: Rect, reach: f32, color: Color, opacity: f32) {
        self.paint(rect, reach, color, |distance| {
            opacity * (1.0 - distance / reach).max(0.0).powi(3)
        });
    }

    /// Writes a line around this centre, with dots of this `size`.
    pub(crate) fn text(&mut self, text: &str, [x, y]: [f32; 2], size: f32, color: Color) {
        let (left, top) = (x - 4.0 * size * text.len() as f32, y - 4.0 * size);
        for (place, letter) in text.bytes().enumerate() {
            let dots = u64::from_le_bytes(BASIC_LEGACY[usize::from(letter & 127)]);
            for dot in (0..64).filter(|dot| dots >> dot & 1 == 1) {
                let (column, row) = ((8 * place + dot % 8) as f32, (dot / 8) as f32);
                let centre = [left + (column + 0.5) * size, top + (row + 0.5) * size];
                self.rounded(Rect::square(centre, size / 2.0), 0.0, color, 1.0);
            }
        }
    }

    /// Lays the overlay over the window's top left corner.
    pub(crate) fn overlay(&mut self, overlay: &Overlay) {
        let bytes = overlay.pixels();
        let rows = bytes.as_chunks::<4>().0.chunks_exact(overlay.width() as usize);
        for (row, below) in rows.zip(self.pixels.chunks_exact_mut(self.size[0])) {
            for (&[red, green, blue, alpha], pixel) in row.iter().zip(below) {
                let color = u32::from_be_bytes([0, red, green, blue]);
                *pixel = mix(*pixel, color, f32::from(alpha) / 255.0);
            }
        }
    }

    /// Paints each pixel within `reach` of `rect`, with the `opacity` for its distance.
    fn paint(&mut self, rect: Rect, reach: f32, color: Color, opacity: impl Fn(f32) -> f32) {
        let ([columns, rows], View { scale, corner }) = (self.span(rect.grown(reach)), self.view);
        let in_field = |pixel: usize, axis: usize| (pixel as f32 + 0.5 - corner[axis]) / scale;
        for y in rows {
            let row = &mut self.pixels[y * self.size[0]..][columns.clone()];
            for (x, pixel) in columns.clone().zip(row) {
                let distance = rect.distance_to([in_field(x, 0), in_field(y, 1)]);
                *pixel = mix(*pixel, color, opacity(distance));
            }
        }
    }

    /// The columns and the rows of the window that `rect` covers.
    fn span(&self, rect: Rect) -> [std::ops::Range<usize>; 2] {
        [(0, rect.x, rect.half_width), (1, rect.y, rect.half_height)].map(|(axis, centre, half)| {
            let pixel = |place: f32| {
                ((self.view.corner[axis] + place * self.view.scale).round() as usize)
                    .min(self.size[axis])
            };
            pixel(centre - half)..pixel(centre + half)
        })
    }
}

/// The colour that is this `share` of the way from one to the other.
pub(crate) fn mix(from: Color, to: Color, share: f32) -> Color {
    let share = (share * 256.0) as u32;
    // Red and blue are far enough apart to be mixed in one go.
    let part = |mask: u32| (((from & mask) * (256 - share) + (to & mask) * share) >> 8) & mask;
    part(0xff00ff) | part(0x00ff00)
}
