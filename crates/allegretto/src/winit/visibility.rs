//! Whether the window has the focus, and whether it can be seen.

use std::time::Duration;

use web_time::Instant;
use winit::window::Window;

use crate::input::InputEvent;

/// winit has no event for minimising, and asking takes a round trip to an X server.
const ASK_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Debug, Default)]
pub(super) struct Visibility {
    /// `None` until the window first has it. winit reports a new window as having lost the focus.
    has_focus: Option<bool>,
    /// A hidden tab, or a window that others cover completely.
    is_occluded: bool,
    is_minimized: bool,
    last_asked: Option<Instant>,
    /// What the runtime was last told.
    is_hidden: bool,
}

impl Visibility {
    pub(super) fn set_focus(&mut self, has_focus: bool, events: &mut Vec<InputEvent>) {
        self.last_asked = None;
        if has_focus {
            self.is_minimized = false;
            self.report(events);
        }
        if has_focus || self.has_focus.is_some() {
            let changed = self.has_focus.replace(has_focus) != Some(has_focus);
            let event = if has_focus { InputEvent::FocusGained } else { InputEvent::FocusLost };
            events.extend(changed.then_some(event));
        }
    }

    pub(super) fn set_occluded(&mut self, is_occluded: bool, events: &mut Vec<InputEvent>) {
        self.is_occluded = is_occluded;
        self.report(events);
    }

    /// Asks whether the window is minimised, if it might be.
    pub(super) fn look(&mut self, window: &Window, events: &mut Vec<InputEvent>) {
        if self.has_focus != Some(true)
            && self.last_asked.is_none_or(|at| at.elapsed() >= ASK_INTERVAL)
        {
            self.last_asked = Some(Instant::now());
            self.is_minimized = window.is_minimized().unwrap_or(false);
            self.report(events);
        }
    }

    fn report(&mut self, events: &mut Vec<InputEvent>) {
        let is_hidden = self.is_occluded || self.is_minimized;
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            events.push(if is_hidden { InputEvent::Minimized } else { InputEvent::Restored });
        }
    }
}
