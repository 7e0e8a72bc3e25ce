//! The input as one timer's steps see it.

use std::fmt;

use super::button::ButtonSet;
use super::event::add;
use super::{Button, Control, InputEvent, PadAxis, PadId};

pub(super) type Axes = [[i16; PadAxis::ALL.len()]; PadId::COUNT];

/// What is held, and what happened since the same timer's previous step.
///
/// Each timer has its own edges, so the 125 Hz menu cannot steal a tap from the 40 Hz game.
///
/// ```
/// use allegretto::{Input, InputEvent, Key, PadButton};
///
/// let jump = ([Key::SPACE, Key::Z], PadButton::South);
/// let tap = [InputEvent::Pressed(Key::Z.into()), InputEvent::Released(Key::Z.into())];
/// let input = Input::from_iter(tap);
/// assert!(input.pressed(jump) && input.released(jump) && !input.held(jump));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Input {
    held: ButtonSet,
    released: ButtonSet,
    presses: [u8; Button::COUNT],
    axes: Axes,
    mouse: (i32, i32),
    mouse_delta: (i32, i32),
    wheel: (i32, i32),
}

impl Input {
    /// Whether `control` is down.
    pub fn held(&self, control: impl Control) -> bool {
        control.buttons().any(|button| self.held.contains(button))
    }

    /// Whether `control` went down since the previous step, even if it is up again.
    pub fn pressed(&self, control: impl Control) -> bool {
        self.presses(control) > 0
    }

    /// How often `control` went down since the previous step, up to 255 for each button.
    pub fn presses(&self, control: impl Control) -> u32 {
        control.buttons().map(|button| u32::from(self.presses[button.index()])).sum()
    }

    /// Whether `control` came up since the previous step, even if it is down again.
    pub fn released(&self, control: impl Control) -> bool {
        control.buttons().any(|button| self.released.contains(button))
    }

    /// The buttons that went down since the previous step, for "press any key" and for rebinding.
    pub fn pressed_buttons(&self) -> impl Iterator<Item = Button> {
        let indices = (0..Button::COUNT).filter(|&index| self.presses[index] > 0);
        indices.filter_map(Button::from_index)
    }

    /// The position of `axis` on whichever gamepad has it furthest from rest.
    pub fn axis(&self, axis: PadAxis) -> i16 {
        let values = PadId::all().map(|pad| self.pad_axis(pad, axis));
        values.max_by_key(|value| value.unsigned_abs()).unwrap_or(0)
    }

    /// The position of `axis` on one gamepad; 0 if that is not connected.
    pub fn pad_axis(&self, pad: PadId, axis: PadAxis) -> i16 {
        self.axes[pad.index()][axis as usize]
    }

    /// Where the mouse is.
    pub fn mouse(&self) -> (i32, i32) {
        self.mouse
    }

    /// How far the mouse moved since the previous step.
    pub fn mouse_delta(&self) -> (i32, i32) {
        self.mouse_delta
    }

    /// How far the wheel turned since the previous step: to the right, and away from the player.
    pub fn wheel(&self) -> (i32, i32) {
        self.wheel
    }

    /// While `deaf`, only positions and releases get through.
    fn apply(&mut self, event: InputEvent, deaf: bool) {
        match event {
            InputEvent::Pressed(button) if !deaf => {
                self.held.set(button, true);
                self.presses[button.index()] = self.presses[button.index()].saturating_add(1);
            }
            InputEvent::Released(button) if self.held.set(button, false) => {
                self.released.set(button, true);
            }
            InputEvent::MouseMoved { position, delta } => {
                self.mouse = position;
                self.mouse_delta = add(self.mouse_delta, if deaf { (0, 0) } else { delta });
            }
            InputEvent::Wheel { delta } if !deaf => self.wheel = add(self.wheel, delta),
            InputEvent::PadMoved { pad, axis, value } => {
                self.axes[pad.index()][axis as usize] = value
            }
            _ => {}
        }
    }

    fn without_edges(&self) -> Self {
        Self { held: self.held, axes: self.axes, mouse: self.mouse, ..Self::default() }
    }
}

/// Nothing held, and the mouse at the origin.
impl Default for Input {
    fn default() -> Self {
        Self {
            held: ButtonSet::default(),
            released: ButtonSet::default(),
            presses: [0; Button::COUNT],
            axes: Axes::default(),
            mouse: (0, 0),
            mouse_delta: (0, 0),
            wheel: (0, 0),
        }
    }
}

/// What a first step would see after these events, for tests.
impl FromIterator<InputEvent> for Input {
    fn from_iter<I: IntoIterator<Item = InputEvent>>(events: I) -> Self {
        let mut input = Self::default();
        events.into_iter().for_each(|event| input.apply(event, false));
        input
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input")
            .field("held", &Vec::from_iter(self.held.iter()))
            .field("pressed", &Vec::from_iter(self.pressed_buttons()))
            .field("released", &Vec::from_iter(self.released.iter()))
            .field("mouse", &self.mouse)
            .finish_non_exhaustive()
    }
}

/// Collects the [`Input`] for one timer's next step.
#[derive(Debug, Default)]
pub(crate) struct View {
    next: Input,
    /// The edges in `next` that came after the game's last step.
    fresh: Input,
    /// What the last step saw as held.
    seen_held: ButtonSet,
}

impl View {
    pub(crate) fn apply(&mut self, event: InputEvent, deaf: bool) {
        self.next.apply(event, deaf);
        self.fresh.apply(event, deaf);
    }

    pub(crate) fn take(&mut self) -> Input {
        self.seen_held = self.next.held;
        self.fresh = self.held();
        std::mem::replace(&mut self.next, self.fresh.clone())
    }

    /// What is held, leaving the edges for the next step.
    pub(crate) fn held(&self) -> Input {
        self.next.without_edges()
    }

    /// Acts as if the presses that no step has seen had never happened.
    pub(crate) fn forget_presses(&mut self) {
        let mut kept = self.next.without_edges();
        self.next.pressed_buttons().for_each(|button| _ = kept.held.set(button, false));
        kept.released = self.next.released;
        kept.released &= self.seen_held;
        self.fresh = kept.clone();
        self.next = kept;
    }

    /// Notes that the game has had a step, and with it the edges so far.
    pub(crate) fn mark_used(&mut self) {
        self.fresh = self.held();
    }

    /// Forgets the edges that the game has had, except that what was seen held is still released.
    pub(crate) fn forget_used(&mut self) {
        let mut owed = self.next.released;
        owed &= self.seen_held;
        self.next = self.fresh.clone();
        owed.iter().for_each(|button| _ = self.next.released.set(button, true));
    }
}
