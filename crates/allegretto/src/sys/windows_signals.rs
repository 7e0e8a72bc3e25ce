//! Ctrl-C, Ctrl-Break and the closing of the console, caught for as long as some runtime wants them.
//!
//! This calls `SetConsoleCtrlHandler` itself. The crates that wrap it safely cannot decline an event
//! once their handler is in, and a program must find Ctrl-C as it was when the runtime is gone.
#![expect(unsafe_code, reason = "no safe wrapper can pass an event on")]

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{io, process, thread};

use parking_lot::Mutex;
use windows_sys::Win32::Foundation::{FALSE, STATUS_CONTROL_C_EXIT, TRUE};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, CTRL_CLOSE_EVENT, CTRL_SHUTDOWN_EVENT, SetConsoleCtrlHandler,
};
use windows_sys::core::BOOL;

/// How many runtimes want the events; `None` until the handler is in.
///
/// The handler is never taken out. That would wait for a call of it that is under way, and the call
/// for a closing console does not return.
static USERS: Mutex<Option<usize>> = Mutex::new(None);

static CAUGHT: AtomicBool = AtomicBool::new(false);

#[derive(Debug)]
pub(crate) struct Signals(());

impl Signals {
    pub(crate) fn catch() -> io::Result<Self> {
        let mut users = USERS.lock();
        // SAFETY: the handler is a plain function, which is safe to call on any thread at any time.
        if users.is_none() && unsafe { SetConsoleCtrlHandler(Some(handle), TRUE) } == FALSE {
            return Err(io::Error::last_os_error());
        }
        *users.get_or_insert(0) += 1;
        Ok(Self(()))
    }

    pub(crate) fn caught(&self) -> bool {
        CAUGHT.load(SeqCst)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        let mut users = USERS.lock();
        *users = users.map(|users| users - 1);
        if *users == Some(0) {
            CAUGHT.store(false, SeqCst);
        }
    }
}

/// Windows calls this on a new thread. `FALSE` passes the event on to the handlers from before.
extern "system" fn handle(event: u32) -> BOOL {
    let is_closing = match event {
        CTRL_C_EVENT | CTRL_BREAK_EVENT => false,
        CTRL_CLOSE_EVENT | CTRL_SHUTDOWN_EVENT => true,
        _ => return FALSE,
    };
    let is_second = match *USERS.lock() {
        None | Some(0) => return FALSE,
        Some(_) => CAUGHT.swap(true, SeqCst),
    };
    if is_closing {
        // Windows ends the process as soon as this returns, and otherwise after five seconds.
        loop {
            thread::park();
        }
    }
    if is_second {
        process::exit(STATUS_CONTROL_C_EXIT);
    }
    TRUE
}
