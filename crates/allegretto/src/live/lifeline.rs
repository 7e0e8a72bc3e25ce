//! Quitting on a signal, or when another process dies.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::{Clock, Time};

/// Looking at a process is a system call, so it is not done for every tick.
const PROCESS_POLL: Duration = Duration::from_millis(50);

/// What outside the program can make it quit.
#[derive(Debug, Default)]
pub(crate) struct Lifeline {
    signals: Option<Signals>,
    process: Option<Process>,
    next_look: Time,
}

impl Lifeline {
    pub(crate) fn watch_signals(&mut self) -> io::Result<()> {
        self.signals = Some(Signals::catch()?);
        Ok(())
    }

    pub(crate) fn watch_process(&mut self, id: u32) -> io::Result<()> {
        self.process = Some(Process::open(id)?);
        Ok(())
    }

    pub(crate) fn is_attached(&self) -> bool {
        self.signals.is_some() || self.process.is_some()
    }

    /// Whether a signal has come, or the process has died.
    pub(crate) fn is_cut(&mut self, clock: &Clock) -> bool {
        if let Some(process) = &self.process
            && clock.now() >= self.next_look
        {
            if !process.is_alive() {
                return true;
            }
            self.next_look = clock.now() + PROCESS_POLL;
        }
        self.signals.is_some() && HANDLERS.caught.load(SeqCst)
    }
}

/// A handler cannot be taken out again, so the process has one set. While no runtime wants the
/// signals, it does what they would have done.
#[derive(Default)]
struct Handlers {
    caught: Arc<AtomicBool>,
    unwanted: Arc<AtomicBool>,
    /// How many runtimes want them; `None` until the handlers are in.
    users: Mutex<Option<usize>>,
}

static HANDLERS: LazyLock<Handlers> = LazyLock::new(Handlers::default);

#[derive(Debug)]
struct Signals(());

impl Signals {
    fn catch() -> io::Result<Self> {
        let mut users = HANDLERS.users.lock().unwrap_or_else(PoisonError::into_inner);
        if users.is_none() {
            for signal in [SIGINT, SIGTERM] {
                signal_hook::flag::register_conditional_default(
                    signal,
                    Arc::clone(&HANDLERS.unwanted),
                )?;
                signal_hook::flag::register(signal, Arc::clone(&HANDLERS.caught))?;
            }
        }
        *users.get_or_insert(0) += 1;
        HANDLERS.unwanted.store(false, SeqCst);
        Ok(Self(()))
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        let mut users = HANDLERS.users.lock().unwrap_or_else(PoisonError::into_inner);
        *users = users.map(|users| users - 1);
        if *users == Some(0) {
            HANDLERS.unwanted.store(true, SeqCst);
            HANDLERS.caught.store(false, SeqCst);
        }
    }
}

#[cfg(unix)]
use unix::Process;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::fd::OwnedFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::process::{Pid, test_kill_process};

    #[derive(Debug)]
    pub(super) struct Process {
        id: Pid,
        /// Unlike the id, this cannot come to mean another process, and it knows a zombie for dead.
        descriptor: Option<OwnedFd>,
    }

    impl Process {
        pub(super) fn open(id: u32) -> io::Result<Self> {
            let id =
                id.try_into().ok().and_then(Pid::from_raw).ok_or(io::ErrorKind::InvalidInput)?;
            #[cfg(target_os = "linux")]
            let descriptor =
                rustix::process::pidfd_open(id, rustix::process::PidfdFlags::empty()).ok();
            #[cfg(not(target_os = "linux"))]
            let descriptor = None;
            Ok(Self { id, descriptor })
        }

        pub(super) fn is_alive(&self) -> bool {
            match &self.descriptor {
                Some(fd) => {
                    poll(&mut [PollFd::new(fd, PollFlags::IN)], Some(&Timespec::default())) != Ok(1)
                }
                None => test_kill_process(self.id) != Err(rustix::io::Errno::SRCH),
            }
        }
    }
}

#[cfg(not(unix))]
#[derive(Debug)]
enum Process {}

#[cfg(not(unix))]
impl Process {
    fn open(_id: u32) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn is_alive(&self) -> bool {
        match *self {}
    }
}
