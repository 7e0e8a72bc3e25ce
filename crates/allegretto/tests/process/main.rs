//! The runtime in a process of its own: in a real window, with sound, and under signals.
//!
//! One thread at a time may own SDL, and signals go to a whole process. So each test has two parts: a
//! program, which runs in a copy of this binary, and the test proper, which acts on it from outside.

#![cfg(unix)]

mod program;
mod signals;

#[cfg(feature = "sdl2")]
mod audio;
#[cfg(feature = "sdl2")]
mod focus;
#[cfg(feature = "sdl2")]
mod gamepads;
#[cfg(feature = "sdl2")]
mod presses;
#[cfg(feature = "sdl2")]
mod raw_sdl;
#[cfg(feature = "sdl2")]
mod several_windows;
#[cfg(all(feature = "sdl2", target_os = "linux"))]
mod waking;
#[cfg(feature = "sdl2")]
mod window;
