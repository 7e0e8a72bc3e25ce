//! Systems other than Unix.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};

/// A handler cannot be taken out again here, so the process has one set.
#[derive(Default)]
struct Handlers {
    caught: Arc<AtomicBool>,
    /// Whether a signal ends the process, as it does while no runtime wants it.
    unwanted: Arc<AtomicBool>,
    /// How many runtimes want the signals; `None` until the handlers are in.
    users: Mutex<Option<usize>>,
}

static HANDLERS: LazyLock<Handlers> = LazyLock::new(Handlers::default);

#[derive(Debug)]
pub(crate) struct Signals(());

impl Signals {
    pub(crate) fn catch() -> io::Result<Self> {
        let mut users = HANDLERS.users.lock();
        if users.is_none() {
            for signal in [SIGINT, SIGTERM] {
                for ends_process in [&HANDLERS.unwanted, &HANDLERS.caught] {
                    signal_hook::flag::register_conditional_default(signal, ends_process.clone())?;
                }
                signal_hook::flag::register(signal, Arc::clone(&HANDLERS.caught))?;
            }
        }
        *users.get_or_insert(0) += 1;
        HANDLERS.unwanted.store(false, SeqCst);
        Ok(Self(()))
    }

    pub(crate) fn caught(&self) -> bool {
        HANDLERS.caught.load(SeqCst)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        let mut users = HANDLERS.users.lock();
        *users = users.map(|users| users - 1);
        if *users == Some(0) {
            HANDLERS.unwanted.store(true, SeqCst);
            HANDLERS.caught.store(false, SeqCst);
        }
    }
}

#[derive(Debug)]
pub(crate) enum Process {}

impl Process {
    pub(crate) fn open(_id: u32) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn is_alive(&self) -> bool {
        match *self {}
    }
}

pub(crate) fn is_pipe(_: &Metadata) -> bool {
    false
}

pub(crate) fn is_descriptor_folder(_: &Path) -> bool {
    false
}

/// A new file takes its access rights from its folder here.
pub(crate) fn keep_owner(_: &File, _: &Metadata) {}

/// Windows can refuse to replace a file while another program, such as a game that follows it or a
/// virus scanner, has it open. That passes, so this keeps trying for about two seconds.
pub(crate) fn rename_over(from: &Path, to: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    for _ in 0..2000 {
        match fs::rename(from, to) {
            Err(error)
                if error.kind() == io::ErrorKind::PermissionDenied
                    || error.raw_os_error() == Some(SHARING_VIOLATION) =>
            {
                std::thread::sleep(Duration::from_millis(1));
            }
            result => return result,
        }
    }
    fs::rename(from, to)
}
