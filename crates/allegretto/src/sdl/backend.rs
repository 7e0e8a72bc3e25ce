//! SDL's events, as the runtime's.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use allegretto_timer::Period;
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseButton as SdlButton;
use sdl2::{EventPump, Sdl, VideoSubsystem};

use super::gamepads::Gamepads;
use super::{SdlError, failed_to, visible_video};
use crate::backend::{Backend, Pump};
use crate::input::{Button, InputEvent, Key, MouseButton};

type Observer = Box<dyn FnMut(&Event)>;

/// A [`Backend`] on SDL's event pump: keyboard, text, mouse, gamepads and the window.
pub struct SdlBackend {
    events: EventPump,
    video: VideoSubsystem,
    gamepads: Gamepads,
    observer: Option<Observer>,
    mouse: (i32, i32),
}

impl SdlBackend {
    /// Takes SDL's event pump, and opens gamepads as they come. If SDL cannot do gamepads on this
    /// system, that is traced as a warning and the rest works.
    pub fn new(sdl: &Sdl) -> Result<Self, SdlError> {
        let video = visible_video(sdl)?;
        video.text_input().stop();
        // The runtime decides whether closing the window quits.
        sdl2::hint::set("SDL_QUIT_ON_LAST_WINDOW_CLOSE", "0");
        let events = sdl.event_pump().map_err(failed_to("give its event pump"))?;
        Ok(Self { events, video, gamepads: Gamepads::new(sdl), observer: None, mouse: (0, 0) })
    }

    /// Shows every SDL event to `observer` first, for touch, dropped files or a GUI library.
    ///
    /// It is called during waits. What it learns is not part of a recording, unless it passes that on
    /// through an [event source](crate::Runtime::event_source).
    pub fn on_raw_event(mut self, observer: impl FnMut(&Event) + 'static) -> Self {
        self.observer = Some(Box::new(observer));
        self
    }

    fn translate(&mut self, event: Event, pump: &mut Pump<'_>) -> Option<InputEvent> {
        Some(match event {
            Event::Quit { .. } => InputEvent::Quit,
            Event::Window { win_event, .. } => window_event(win_event)?,
            Event::KeyDown { scancode, repeat: true, .. } => InputEvent::Repeated(key(scancode)?),
            Event::KeyDown { scancode, .. } => InputEvent::Pressed(key(scancode)?.into()),
            Event::KeyUp { scancode, .. } => InputEvent::Released(key(scancode)?.into()),
            Event::TextInput { text, .. } => {
                text.chars().for_each(|character| pump.push(InputEvent::Text(character)));
                return None;
            }
            Event::MouseMotion { x, y, xrel, yrel, .. } => {
                self.mouse = (x, y);
                InputEvent::MouseMoved { position: (x, y), delta: (xrel, yrel) }
            }
            Event::MouseButtonDown { mouse_btn, x, y, .. } => {
                // A touch screen clicks without moving there first.
                if std::mem::replace(&mut self.mouse, (x, y)) != (x, y) {
                    pump.push(InputEvent::MouseMoved { position: (x, y), delta: (0, 0) });
                }
                InputEvent::Pressed(mouse_button(mouse_btn)?)
            }
            Event::MouseButtonUp { mouse_btn, .. } => {
                InputEvent::Released(mouse_button(mouse_btn)?)
            }
            Event::MouseWheel { x, y, .. } => InputEvent::Wheel { delta: (x, y) },
            other => self.gamepads.translate(&other)?,
        })
    }
}

impl Backend for SdlBackend {
    fn pump(&mut self, pump: &mut Pump<'_>) {
        loop {
            // The sdl2 crate panics on text that is not UTF-8, after SDL has handed the event over.
            let event = match catch_unwind(AssertUnwindSafe(|| self.events.poll_event())) {
                Ok(Some(event)) => event,
                Ok(None) => return,
                Err(_) => {
                    tracing::warn!(target: "allegretto::sdl", "skipped an event that cannot be read");
                    continue;
                }
            };
            if let Some(observer) = &mut self.observer {
                observer(&event);
            }
            if let Some(event) = self.translate(event, pump) {
                pump.push(event);
            }
        }
    }

    /// The fastest display's, since the window can move. One that does not say counts as 60 Hz.
    fn display_period(&self) -> Option<Period> {
        let displays = 0..self.video.num_video_displays().unwrap_or(0);
        let rates = displays.filter_map(|display| self.video.desktop_display_mode(display).ok());
        let periods = rates.filter_map(|mode| Period::try_from_hz(mode.refresh_rate.into()).ok());
        periods.min().or(Some(Period::from_hz(60)))
    }

    fn set_cursor_visible(&mut self, visible: bool) {
        self.video.sdl().mouse().show_cursor(visible);
    }

    fn set_text_input(&mut self, on: bool) {
        if on { self.video.text_input().start() } else { self.video.text_input().stop() }
    }
}

impl fmt::Debug for SdlBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SdlBackend")
            .field("driver", &self.video.current_video_driver())
            .finish_non_exhaustive()
    }
}

fn key(scancode: Option<Scancode>) -> Option<Key> {
    Key::from_code(scancode? as u16)
}

fn mouse_button(button: SdlButton) -> Option<Button> {
    Some(Button::Mouse(match button {
        SdlButton::Left => MouseButton::Left,
        SdlButton::Middle => MouseButton::Middle,
        SdlButton::Right => MouseButton::Right,
        SdlButton::X1 => MouseButton::Back,
        SdlButton::X2 => MouseButton::Forward,
        SdlButton::Unknown => return None,
    }))
}

fn window_event(event: WindowEvent) -> Option<InputEvent> {
    Some(match event {
        WindowEvent::FocusGained => InputEvent::FocusGained,
        WindowEvent::FocusLost => InputEvent::FocusLost,
        WindowEvent::Minimized => InputEvent::Minimized,
        // A maximised window comes back from being minimised as maximised.
        WindowEvent::Restored | WindowEvent::Maximized => InputEvent::Restored,
        WindowEvent::SizeChanged(width, height) => {
            InputEvent::Resized { size: (width.try_into().ok()?, height.try_into().ok()?) }
        }
        WindowEvent::Exposed => InputEvent::Exposed,
        WindowEvent::Close => InputEvent::CloseRequested,
        _ => return None,
    })
}
