//! A host that draws only inside its redraw callback.

use std::time::Duration;

use super::{Driver, Source};

impl<T> Driver<T> {
    pub(crate) fn forbid_waits(&mut self) {
        self.must_return_to_host = true;
    }

    pub(crate) fn awaits_refresh(&self) -> bool {
        matches!(&self.source, Source::Live(live) if live.core().awaits_refresh())
    }

    /// Lets the game have a replay's frame that is due, though it has been polled since.
    pub(crate) fn forget_early_poll(&mut self) {
        if let Source::Playback(playback) = &mut self.source {
            playback.forget_early_poll();
        }
    }

    /// A replay's frames come from its recording.
    pub(crate) fn refresh_began(&mut self, age: Duration) {
        if let Source::Live(live) = &mut self.source {
            live.core_mut().refresh_began(self.outside.clock().now() - age);
        }
    }
}
