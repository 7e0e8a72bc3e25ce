//! What happens while the window is in the background.

use crate::{ChildClock, InputEvent, PauseGuard};

/// What the loop does while its window is out of focus or minimised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FocusPolicy {
    /// Pauses the game clock, rests the menu timer, draws nothing, and looks for input only every
    /// 100 ms. Coming back ends this pause and no other.
    #[default]
    Pause,
    /// Keeps stepping, and draws nothing. A network game needs this.
    Simulate,
    /// Changes nothing.
    CarryOn,
}

/// A window counts as focused until it says otherwise: with no window manager it never says.
#[derive(Debug, Default)]
pub(crate) struct Focus {
    pub(crate) policy: FocusPolicy,
    unfocused: bool,
    minimized: bool,
    pause: Option<PauseGuard>,
}

impl Focus {
    /// Says whether the event was about focus.
    pub(super) fn apply(&mut self, event: InputEvent) -> bool {
        match event {
            InputEvent::FocusLost => self.unfocused = true,
            InputEvent::FocusGained => self.unfocused = false,
            InputEvent::Minimized => self.minimized = true,
            InputEvent::Restored => self.minimized = false,
            _ => return false,
        }
        true
    }

    pub(super) fn update_pause(&mut self, game_clock: &ChildClock) {
        self.pause =
            self.is_dormant().then(|| self.pause.take().unwrap_or_else(|| game_clock.pause()));
    }

    /// Whether the loop is paused in the background.
    pub(super) fn is_dormant(&self) -> bool {
        self.is_background() && self.policy == FocusPolicy::Pause
    }

    pub(crate) fn is_drawing(&self) -> bool {
        !self.is_background() || self.policy == FocusPolicy::CarryOn
    }

    fn is_background(&self) -> bool {
        self.unfocused || self.minimized
    }
}
