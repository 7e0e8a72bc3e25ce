//! Gamepads, as they are plugged in and out.

use sdl2::controller::{Button as SdlButton, GameController};
use sdl2::event::Event;
use sdl2::{GameControllerSubsystem, Sdl};

use crate::input::{Button, InputEvent, PadAxis, PadButton, PadId};

pub(super) struct Gamepads {
    subsystem: Option<GameControllerSubsystem>,
    /// By [`PadId`], each with SDL's number for it.
    open: [Option<(u32, GameController)>; PadId::COUNT],
}

impl Gamepads {
    pub(super) fn new(sdl: &Sdl) -> Self {
        // Buttons are named by their place, so Nintendo's labels must not swap them.
        sdl2::hint::set("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0");
        let subsystem = sdl.game_controller().inspect_err(|cause| {
            tracing::warn!(target: "allegretto::sdl", cause, "gamepads are not available");
        });
        Self { subsystem: subsystem.ok(), open: Default::default() }
    }

    /// Our buttons and axes are in the same order as SDL's.
    pub(super) fn translate(&mut self, event: &Event) -> Option<InputEvent> {
        let button = |which, button: SdlButton| {
            Some(Button::Pad(self.find(which)?, *PadButton::ALL.get(button as usize)?))
        };
        Some(match *event {
            Event::ControllerButtonDown { which, button: sdl, .. } => {
                InputEvent::Pressed(button(which, sdl)?)
            }
            Event::ControllerButtonUp { which, button: sdl, .. } => {
                InputEvent::Released(button(which, sdl)?)
            }
            Event::ControllerAxisMotion { which, axis, value, .. } => InputEvent::PadMoved {
                pad: self.find(which)?,
                axis: *PadAxis::ALL.get(axis as usize)?,
                value,
            },
            Event::ControllerDeviceAdded { which, .. } => {
                InputEvent::PadConnected(self.connect(which)?)
            }
            Event::ControllerDeviceRemoved { which, .. } => {
                let pad = self.find(which)?;
                self.open[pad.index()] = None;
                InputEvent::PadDisconnected(pad)
            }
            _ => return None,
        })
    }

    fn connect(&mut self, device: u32) -> Option<PadId> {
        let controller = (self.subsystem.as_ref()?.open(device))
            .inspect_err(
                |cause| tracing::warn!(target: "allegretto::sdl", %cause, "cannot open a gamepad"),
            )
            .ok()?;
        let instance = controller.instance_id();
        // SDL announces a pad again when its mapping changes.
        if self.find(instance).is_some() {
            return None;
        }
        let Some(pad) = PadId::all().find(|pad| self.open[pad.index()].is_none()) else {
            tracing::warn!(target: "allegretto::sdl", "ignoring a ninth gamepad");
            return None;
        };
        self.open[pad.index()] = Some((instance, controller));
        Some(pad)
    }

    fn find(&self, instance: u32) -> Option<PadId> {
        PadId::all()
            .find(|pad| self.open[pad.index()].as_ref().is_some_and(|open| open.0 == instance))
    }
}
