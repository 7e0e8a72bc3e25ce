//! A gamepad's stick as a direction.

use super::button::{PadAxis, PadId};
use super::view::Input;

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stick {
    /// [`PadAxis::LeftX`] and [`PadAxis::LeftY`].
    Left,
    /// [`PadAxis::RightX`] and [`PadAxis::RightY`].
    Right,
}

impl Input {
    /// As [`pad_stick`](Self::pad_stick), on whichever gamepad has `stick` furthest from rest.
    pub fn stick(&self, stick: Stick, dead_zone: f32) -> (f32, f32) {
        let positions = PadId::all().map(|pad| self.pad_stick(pad, stick, dead_zone));
        positions.max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or_default()
    }

    /// Where one gamepad's stick points, to the right and down, with a length from 0 to 1.
    ///
    /// It is zero within a circle whose radius is `dead_zone`, a share of the stick's reach; 0.2
    /// suits most pads. From there the length grows evenly, and the direction is never bent.
    ///
    /// ```
    /// use allegretto::{Input, InputEvent, PadAxis, PadId, Stick};
    ///
    /// let drift = InputEvent::PadMoved { pad: PadId::FIRST, axis: PadAxis::LeftX, value: 3000 };
    /// assert_eq!(Input::from_iter([drift]).pad_stick(PadId::FIRST, Stick::Left, 0.2), (0.0, 0.0));
    /// ```
    pub fn pad_stick(&self, pad: PadId, stick: Stick, dead_zone: f32) -> (f32, f32) {
        let axes = match stick {
            Stick::Left => [PadAxis::LeftX, PadAxis::LeftY],
            Stick::Right => [PadAxis::RightX, PadAxis::RightY],
        };
        let [x, y] = axes.map(|axis| f32::from(self.pad_axis(pad, axis)) / f32::from(i16::MAX));
        let (reach, dead_zone) = (length((x, y)), dead_zone.max(0.0));
        if reach.min(1.0) <= dead_zone {
            return (0.0, 0.0);
        }
        let scaled = (reach.min(1.0) - dead_zone) / (1.0 - dead_zone);
        (x / reach * scaled, y / reach * scaled)
    }
}

/// Unlike `hypot`, this gives the same bits on every system, as a replay needs.
fn length((x, y): (f32, f32)) -> f32 {
    (x * x + y * y).sqrt()
}
