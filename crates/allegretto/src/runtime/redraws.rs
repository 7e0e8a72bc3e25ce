//! What winit's loop needs, since it draws only inside a redraw callback.

use std::time::Duration;

use super::Runtime;

impl<T> Runtime<T> {
    /// Makes a wait that would block fail instead.
    pub(crate) fn forbid_waits(&mut self) {
        self.driver.forbid_waits();
    }

    /// Whether a frame is due, or will be at the next [refresh](Self::refresh_began).
    pub(crate) fn awaits_redraw(&self) -> bool {
        self.delivery.has_frame() || self.driver.awaits_refresh()
    }

    /// Says that the display asked for a frame `age` ago. From then on frames fall due only so.
    pub(crate) fn refresh_began(&mut self, age: Duration) {
        self.driver.refresh_began(age);
    }

    /// Lets the game have the last turn's frame, though a poll has since come before its turn.
    pub(crate) fn forget_early_poll(&mut self) {
        self.driver.forget_early_poll();
    }
}
