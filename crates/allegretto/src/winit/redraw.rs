//! Drawing inside winit's redraw callback.

use crate::app::App;
use crate::runtime::Runtime;
use crate::stop::Stop;

impl<T> Runtime<T> {
    /// Draws the frame that is due, however many polls ago it fell due.
    pub(super) fn redraw(&mut self, app: &mut impl App<T>) -> Result<(), Stop> {
        self.forget_early_poll();
        self.dispatch_frame(app)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;
    use std::time::Duration;

    use super::*;
    use crate::{Clock, Frame, Headless, Replay, Script, Step};

    /// Counts its frames.
    #[derive(Default)]
    struct Painter(u64);

    impl App for Painter {
        fn step(&mut self, _: &mut Runtime, _: &Step) -> Result<(), Stop> {
            Ok(())
        }

        fn draw(&mut self, _: &mut Runtime, _: &Frame) -> Result<(), Stop> {
            self.0 += 1;
            Ok(())
        }
    }

    #[test]
    fn each_refresh_gets_its_frame_at_once_though_its_time_is_rounded_down() {
        let clock = Clock::manual();
        let mut runtime = Runtime::builder().clock(&clock).build(Headless::new()).unwrap();
        let mut painter = Painter::default();
        for refresh in 1..=600 {
            clock.advance(Duration::from_millis(refresh * 1000 / 60) - clock.now().as_duration());
            runtime.refresh_began(Duration::ZERO);
            runtime.dispatch_steps(&mut painter).unwrap();
            runtime.redraw(&mut painter).unwrap();
            assert_eq!(painter.0, refresh);
        }
    }

    #[test]
    fn a_watched_replay_draws_a_frame_that_fell_due_before_the_last_poll() {
        let script = Script::new().wait(Duration::from_secs(1)).quit();
        let builder = Runtime::builder().frame_cap(crate::Period::from_hz(50));
        let mut recorded = builder.record_in_memory(&()).test(script).unwrap();
        let mut frames = 0;
        while recorded.wait().is_ok() {
            frames += u64::from(recorded.take_frame().is_some());
        }
        let bytes = Cursor::new(recorded.recording().unwrap());

        let clock = Clock::manual();
        let replay = Replay::from_reader("memory", bytes).unwrap().in_real_time();
        let builder = Runtime::builder().clock(&clock).replay(replay);
        let mut runtime = builder.build(Headless::new()).unwrap();
        let mut painter = Painter::default();
        while runtime.dispatch_steps(&mut painter).and(runtime.dispatch_steps(&mut painter)).is_ok()
        {
            runtime.redraw(&mut painter).unwrap();
            clock.advance(Duration::from_millis(1));
        }
        assert!(frames >= 49 && painter.0 + 1 >= frames, "{} of {frames}", painter.0);
    }
}
