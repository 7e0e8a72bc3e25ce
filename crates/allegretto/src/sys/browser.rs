//! What surrounds a program that runs in a page.

use std::ffi::OsString;

use web_sys::console;

/// A page has no files, and one thread, which may not sleep.
pub(crate) const IS_BROWSER: bool = true;

pub(crate) fn print(text: &str, is_error: bool) {
    if is_error { console::error_1(&text.into()) } else { console::log_1(&text.into()) }
}

/// A page has none, and the standard library panics if it is asked for them.
pub(crate) fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    std::iter::empty()
}

/// How long ago the refresh began whose animation frame is running.
///
/// winit drops the time that `requestAnimationFrame` gives its callback. The document's timeline
/// stands at that same time for as long as the frame's callbacks run.
#[cfg(feature = "winit")]
pub(crate) fn animation_frame_age() -> Option<std::time::Duration> {
    let window = web_sys::window()?;
    let began = window.document()?.timeline().current_time()?;
    let millis = (window.performance()?.now() - began).max(0.0);
    std::time::Duration::try_from_secs_f64(millis / 1e3).ok()
}

/// Hands the loop to the browser, and returns at once.
#[cfg(feature = "winit")]
pub(crate) fn run_winit(
    event_loop: winit::event_loop::EventLoop<()>,
    handler: impl winit::application::ApplicationHandler + 'static,
) -> Result<(), winit::error::EventLoopError> {
    winit::platform::web::EventLoopExtWebSys::spawn_app(event_loop, handler);
    Ok(())
}
