//! What surrounds a program that runs as a process, and not in a page.

use std::ffi::OsString;
use std::io::Write;

pub(crate) const IS_BROWSER: bool = false;

pub(crate) fn print(text: &str, _is_error: bool) {
    // A closed stderr is no reason to stop a game.
    _ = writeln!(std::io::stderr(), "{text}");
}

pub(crate) fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os()
}

/// Only a browser has animation frames.
#[cfg(feature = "winit")]
pub(crate) fn animation_frame_age() -> Option<std::time::Duration> {
    None
}

/// Runs the loop to its end.
#[cfg(feature = "winit")]
pub(crate) fn run_winit(
    event_loop: winit::event_loop::EventLoop<()>,
    mut handler: impl winit::application::ApplicationHandler + 'static,
) -> Result<(), winit::error::EventLoopError> {
    event_loop.run_app(&mut handler)
}
