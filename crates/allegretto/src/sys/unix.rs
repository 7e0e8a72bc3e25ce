//! Processes and files on Unix.

use std::fs::Metadata;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileTypeExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, test_kill_process};

#[derive(Debug)]
pub(crate) struct Process {
    id: Pid,
    /// Unlike the id, this cannot come to mean another process, and it knows that a zombie is dead.
    descriptor: Option<OwnedFd>,
}

impl Process {
    pub(crate) fn open(id: u32) -> io::Result<Self> {
        let id = id.try_into().ok().and_then(Pid::from_raw).ok_or(io::ErrorKind::InvalidInput)?;
        #[cfg(target_os = "linux")]
        let descriptor = rustix::process::pidfd_open(id, rustix::process::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        let descriptor = None;
        Ok(Self { id, descriptor })
    }

    pub(crate) fn is_alive(&self) -> bool {
        match &self.descriptor {
            Some(fd) => {
                poll(&mut [PollFd::new(fd, PollFlags::IN)], Some(&Timespec::default())) != Ok(1)
            }
            None => test_kill_process(self.id) != Err(rustix::io::Errno::SRCH),
        }
    }
}

pub(crate) fn is_pipe(metadata: &Metadata) -> bool {
    metadata.file_type().is_fifo()
}
