//! The mouse: its place, its buttons and its wheel. The first finger on a touch screen acts as it.

use winit::dpi::PhysicalPosition;
use winit::event::{ElementState, MouseScrollDelta, Touch, TouchPhase};

use crate::input::{Button, FINE_PER_NOTCH, InputEvent, MouseButton};

/// Browsers and touchpads scroll by pixels. This is about what a browser makes of one notch.
const PIXELS_PER_NOTCH: f64 = 100.0;

#[derive(Debug, Default)]
pub(super) struct Mouse {
    /// `None` while it is outside the window.
    position: Option<(i32, i32)>,
    finger: Option<u64>,
    /// Once the wheel has turned by part of a notch: how far it has turned since, in fine units.
    fine_total: Option<[f64; 2]>,
}

impl Mouse {
    pub(super) fn moved(&mut self, to: PhysicalPosition<f64>, events: &mut Vec<InputEvent>) {
        let position = (to.x.floor() as i32, to.y.floor() as i32);
        // winit repeats the place when the focus comes.
        let from = self.position.replace(position);
        if from != Some(position) {
            let (x, y) = from.unwrap_or(position);
            let delta = (position.0.saturating_sub(x), position.1.saturating_sub(y));
            events.push(InputEvent::MouseMoved { position, delta });
        }
    }

    pub(super) fn left_window(&mut self) {
        self.position = None;
    }

    pub(super) fn touch(&mut self, touch: &Touch, events: &mut Vec<InputEvent>) {
        if touch.phase == TouchPhase::Started && self.finger.is_none() {
            (self.finger, self.position) = (Some(touch.id), None);
        }
        if self.finger != Some(touch.id) {
            return;
        }
        self.moved(touch.location, events);
        let left = Button::Mouse(MouseButton::Left);
        match touch.phase {
            TouchPhase::Started => events.push(InputEvent::Pressed(left)),
            TouchPhase::Moved => {}
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.finger = None;
                events.push(InputEvent::Released(left));
            }
        }
    }

    pub(super) fn wheel(&mut self, delta: MouseScrollDelta, events: &mut Vec<InputEvent>) {
        let [left, away] = match delta {
            MouseScrollDelta::LineDelta(x, y) => [x, y].map(f64::from),
            MouseScrollDelta::PixelDelta(it) => [it.x, it.y].map(|it| it / PIXELS_PER_NOTCH),
        };
        let notches = [-left, away].map(|it| if it.abs() < 1e6 { it } else { 0.0 });
        let mut whole = notches.map(|it| it as i32);
        if self.fine_total.is_some() || notches.iter().any(|it| it.fract() != 0.0) {
            let total = self.fine_total.get_or_insert_default();
            let per_notch = f64::from(FINE_PER_NOTCH);
            let fine = [0, 1].map(|axis| {
                let before = total[axis];
                total[axis] += notches[axis] * per_notch;
                let fine = total[axis].round() - before.round();
                // Whole notches are taken out of the total, and the rest waits for more.
                whole[axis] = (total[axis].round() / per_notch) as i32;
                total[axis] -= f64::from(whole[axis]) * per_notch;
                fine as i32
            });
            events.push(InputEvent::FineWheel { delta: fine.into() });
        }
        events.extend((whole != [0, 0]).then_some(InputEvent::Wheel { delta: whole.into() }));
    }
}

pub(super) fn button(button: winit::event::MouseButton, state: ElementState) -> Option<InputEvent> {
    use winit::event::MouseButton as Theirs;
    let button = Button::Mouse(match button {
        Theirs::Left => MouseButton::Left,
        Theirs::Middle => MouseButton::Middle,
        Theirs::Right => MouseButton::Right,
        Theirs::Back => MouseButton::Back,
        Theirs::Forward => MouseButton::Forward,
        Theirs::Other(_) => return None,
    });
    Some(if state.is_pressed() {
        InputEvent::Pressed(button)
    } else {
        InputEvent::Released(button)
    })
}

#[cfg(test)]
mod tests {
    use winit::event::DeviceId;

    use super::*;

    #[test]
    fn scrolling_by_pixels_adds_up_to_notches() {
        let (mut mouse, mut events) = (Mouse::default(), Vec::new());
        mouse.wheel(MouseScrollDelta::LineDelta(1.0, -2.0), &mut events);
        for _ in 0..3 {
            mouse.wheel(MouseScrollDelta::PixelDelta((0.0, 40.0).into()), &mut events);
        }
        let fine = InputEvent::FineWheel { delta: (0, 48) };
        let notches = |x, y| InputEvent::Wheel { delta: (x, y) };
        assert_eq!(events, [notches(-1, -2), fine, fine, fine, notches(0, 1)]);
    }

    #[test]
    fn only_the_first_finger_acts_as_the_mouse() {
        let (mut mouse, mut events) = (Mouse::default(), Vec::new());
        for (id, phase, x) in [
            (7, TouchPhase::Started, 10.0),
            (8, TouchPhase::Started, 90.0),
            (8, TouchPhase::Ended, 90.0),
            (7, TouchPhase::Ended, 13.0),
        ] {
            let (device_id, location) = (DeviceId::dummy(), (x, 5.0).into());
            mouse.touch(&Touch { device_id, phase, location, force: None, id }, &mut events);
        }
        let left = Button::Mouse(MouseButton::Left);
        let expected = [
            InputEvent::MouseMoved { position: (10, 5), delta: (0, 0) },
            InputEvent::Pressed(left),
            InputEvent::MouseMoved { position: (13, 5), delta: (3, 0) },
            InputEvent::Released(left),
        ];
        assert_eq!(events, expected);
    }
}
