//! Where input comes from.

use std::time::Duration;

use allegretto_timer::{Clock, Period, Time};

use crate::input::InputEvent;

/// A window system, or a stand-in for one.
///
/// The library has [`Headless`](crate::Headless) and `sdl::SdlBackend`. The runtime never blocks in a
/// backend: it blocks on its queue, and pumps the backend in between.
///
/// ```
/// use allegretto::{Backend, InputEvent, Pump, Runtime, Stop};
/// use std::sync::mpsc::{Receiver, channel};
///
/// struct Remote(Receiver<InputEvent>);
///
/// impl Backend for Remote {
///     fn pump(&mut self, pump: &mut Pump<'_>) {
///         self.0.try_iter().for_each(|event| pump.push(event));
///     }
/// }
///
/// let (sender, receiver) = channel();
/// let mut runtime = Runtime::builder().build(Remote(receiver))?;
/// sender.send(InputEvent::Quit)?;
/// assert!(matches!(runtime.wait(), Err(Stop::Quit)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Backend {
    /// Pushes all the input that has arrived, in order, without waiting for more.
    fn pump(&mut self, pump: &mut Pump<'_>);

    /// When [`pump`](Self::pump) will have more. The default is not to know.
    fn next_input(&self) -> NextInput {
        NextInput::Unknown
    }

    /// The time between the display's refreshes, which is the default frame cap. The default is none.
    fn display_period(&self) -> Option<Period> {
        None
    }

    /// Shows or hides the mouse cursor. The default does nothing.
    fn set_cursor_visible(&mut self, _visible: bool) {}

    /// Starts or stops sending [`InputEvent::Text`]; it is off at first. The default does nothing.
    fn set_text_input(&mut self, _on: bool) {}
}

impl<B: Backend + ?Sized> Backend for Box<B> {
    fn pump(&mut self, pump: &mut Pump<'_>) {
        (**self).pump(pump);
    }

    fn next_input(&self) -> NextInput {
        (**self).next_input()
    }

    fn display_period(&self) -> Option<Period> {
        (**self).display_period()
    }

    fn set_cursor_visible(&mut self, visible: bool) {
        (**self).set_cursor_visible(visible);
    }

    fn set_text_input(&mut self, on: bool) {
        (**self).set_text_input(on);
    }
}

/// When a [`Backend`] will have more input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NextInput {
    /// At any moment, so the runtime pumps at intervals.
    Unknown,
    /// This long after the timers started.
    At(Duration),
    /// There will be no more.
    Never,
}

/// Takes a [`Backend`]'s input.
#[derive(Debug)]
pub struct Pump<'a> {
    clock: &'a Clock,
    start: Time,
    events: &'a mut Vec<InputEvent>,
}

impl<'a> Pump<'a> {
    /// A pump that appends to `events`, as if the timers had started at `start` on `clock`.
    pub fn new(clock: &'a Clock, start: Time, events: &'a mut Vec<InputEvent>) -> Self {
        Self { clock, start, events }
    }

    /// Hands over one event. The runtime drops a press of what is down, and a release of what is up.
    pub fn push(&mut self, event: InputEvent) {
        event.merge_into(self.events);
    }

    /// How long ago the timers started.
    pub fn elapsed(&self) -> Duration {
        self.clock.now() - self.start
    }

    /// The runtime's root clock.
    pub fn clock(&self) -> &Clock {
        self.clock
    }
}
