//! Dust, sparks and confetti. A burst is a pure function of its age, so it needs no stepping.

use super::noise;
use super::palette::{CONFETTI, CREAM, GOLD, PINK, RED, VIOLET, WHITE};
use super::picture::{Picture, Rect};
use crate::Cue;
use std::f64::consts::TAU;

/// Draws the burst of a cue that happened `age` seconds ago at `(x, y)`.
pub(super) fn draw(picture: &mut Picture, cue: Cue, (x, y): (i32, i32), age: f64) {
    // The life is in seconds, and the other three in pixels.
    let (count, life, height, reach, fall, colors): (_, _, _, _, _, &[_]) = match cue {
        Cue::Jump | Cue::Land => (6, 0.3, 2, 16.0, -4.0, &[CREAM, WHITE]),
        Cue::Coin => (8, 0.35, 8, 14.0, 0.0, &[GOLD, WHITE]),
        Cue::Stomp => (12, 0.5, 6, 24.0, 14.0, &[VIOLET, WHITE, GOLD]),
        Cue::Hurt => (14, 0.8, 8, 34.0, 18.0, &[RED, PINK, CREAM]),
        Cue::Checkpoint | Cue::PowerUp => (18, 0.8, 12, 34.0, 4.0, &CONFETTI),
        Cue::Goal => (70, 2.2, 30, 100.0, 50.0, &CONFETTI),
    };
    let progress = age / life;
    if !(0.0..1.0).contains(&progress) {
        return;
    }
    let flatness = if matches!(cue, Cue::Jump | Cue::Land) { 0.2 } else { 1.0 };
    let spread = reach * (1.0 - (1.0 - progress).powi(3));
    let size = (3.4 - 2.4 * progress) as i32;
    for (index, &color) in (0..count).zip(colors.iter().cycle()) {
        let (sin, cos) = (TAU * f64::from(index) / f64::from(count)).sin_cos();
        let distance = spread * f64::from(40 + noise(index, count) % 60) / 100.0;
        let dx = (cos * distance) as i32;
        let dy = (sin * distance * flatness + fall * progress * progress) as i32;
        picture.fill(Rect(x + dx - 1, y - height + dy - 1, size, size), color);
    }
}
