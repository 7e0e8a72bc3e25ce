//! A system on which input is pumped at intervals, and has the pump's time.

use std::time::Duration;

use allegretto_timer::Waker;
use sdl2::VideoSubsystem;

pub(in crate::sdl) enum SocketWatch {}

impl SocketWatch {
    pub(in crate::sdl) fn start(_: &VideoSubsystem, _window: u32, _: Waker) -> Option<Self> {
        None
    }

    pub(in crate::sdl) fn rearm(&self) -> bool {
        match *self {}
    }
}

pub(in crate::sdl) fn x11_clock() -> Option<Duration> {
    None
}

pub(in crate::sdl) fn enable_screensaver(video: &VideoSubsystem, _window: Option<u32>) {
    video.enable_screen_saver();
}
