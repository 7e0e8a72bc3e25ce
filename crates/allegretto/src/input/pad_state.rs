//! What a backend remembers of a gamepad, to report it again when the game leaves the background.

use super::{Button, InputEvent, PadAxis, PadButton, PadId};

#[derive(Debug, Default)]
pub(crate) struct PadState {
    buttons: [bool; PadButton::ALL.len()],
    axes: [i16; PadAxis::ALL.len()],
}

impl PadState {
    /// Takes one of this gamepad's events.
    pub(crate) fn follow(&mut self, event: InputEvent) {
        match event {
            InputEvent::Pressed(Button::Pad(_, button)) => self.buttons[button as usize] = true,
            InputEvent::Released(Button::Pad(_, button)) => self.buttons[button as usize] = false,
            InputEvent::PadMoved { axis, value, .. } => self.axes[axis as usize] = value,
            _ => {}
        }
    }

    /// The events for the buttons that are down, and for the axes that are not at rest.
    pub(crate) fn held(&self, pad: PadId) -> impl Iterator<Item = InputEvent> {
        let buttons = PadButton::all().zip(self.buttons).filter(|&(_, is_down)| is_down);
        let axes = PadAxis::all().zip(self.axes).filter(|&(_, value)| value != 0);
        buttons
            .map(move |(button, _)| InputEvent::Held(Button::Pad(pad, button)))
            .chain(axes.map(move |(axis, value)| InputEvent::PadMoved { pad, axis, value }))
    }
}
