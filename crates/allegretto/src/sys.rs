//! All that differs between operating systems. No other module has a `cfg` for one.
//!
//! | Name | Is |
//! |---|---|
//! | [`Signals`] | The requests to quit that come from the terminal or the system |
//! | [`Process`] | Another process, which can be asked whether it is alive |
//! | [`is_pipe`] | Whether opening a file could wait for a reader |

#[cfg(not(unix))]
mod other;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod unix_signals;

#[cfg(not(unix))]
pub(crate) use other::{Process, Signals, is_pipe};
#[cfg(unix)]
pub(crate) use unix::{Process, is_pipe};
#[cfg(unix)]
pub(crate) use unix_signals::Signals;
