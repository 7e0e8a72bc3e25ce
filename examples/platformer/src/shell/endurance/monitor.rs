//! A modelled display, so that frames are paced as they are in a window.

use std::time::Duration;

use allegretto::Runtime;
use test_display::{Display, Picture, PresentMode, Scene};

/// A double buffer at 59.94 Hz. Drawing takes 2 to 8 ms with some spikes, and presents return up to
/// 2 ms late.
pub(in crate::shell) struct Monitor(Display);

impl Monitor {
    pub(super) fn new() -> Self {
        Self(Display::new(Scene { spikes: true, ..Scene::new(59.94, PresentMode::Queue(1)) }))
    }

    /// Spends the time that drawing and presenting a frame take.
    pub(in crate::shell) fn show(&mut self, runtime: &mut Runtime) {
        let clock = runtime.clock().clone();
        let now = || clock.now().as_nanos() as f64 / 1e6;
        let spend = |millis: f64| clock.stall(Duration::from_secs_f64(millis / 1e3));
        spend(self.0.draw_cost(now()));
        let picture = Picture { number: 0, steps: 0, blend: 0.0, input_time: 0.0 };
        runtime.present(|| spend(self.0.present(now(), picture) - now()));
        // The model needs only its last picture, and memory is being measured.
        self.0.shown.drain(..self.0.shown.len() - 1);
    }
}
