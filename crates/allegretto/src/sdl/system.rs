//! What the backend needs of the operating system: to be woken by the window system's socket, to
//! read the X server's clock, and to let its screensaver start. Only Linux has any of it.

#[cfg_attr(target_os = "linux", path = "system/linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system/other.rs")]
mod this;

pub(super) use this::{SocketWatch, enable_screensaver, x11_clock};
