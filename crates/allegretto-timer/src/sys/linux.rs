//! Linux's timer slack and scheduler slice.

use std::cell::Cell;
use std::io;
use std::num::NonZero;

use libc::{c_long, sched_attr};

/// The shortest slice that the kernel grants.
const SLICE_NANOS: u64 = 100_000;

const SIZE: u32 = size_of::<sched_attr>() as u32;

/// Linux lets a sleep run 50 µs long by default, to merge wake-ups. This ends that for this thread.
pub(super) fn minimize_timer_slack() {
    thread_local!(static DONE: Cell<bool> = const { Cell::new(false) });
    if !DONE.replace(true) {
        // If a sandbox forbids it, the spin margin grows to cover the slack.
        let _ = rustix::thread::set_current_timer_slack(Some(NonZero::<u64>::MIN));
    }
}

/// Says whether the thread now has the short slice.
pub(super) fn shorten_slice() -> io::Result<bool> {
    let before = attributes()?;
    // To the deadline policy the same field is a budget, which must not be cut.
    if ![libc::SCHED_OTHER, libc::SCHED_BATCH].contains(&before.sched_policy.cast_signed()) {
        return Ok(false);
    }
    call(Call::Set, sched_attr { sched_runtime: SLICE_NANOS, ..before })?;
    // Older kernels accept the request and ignore it.
    Ok(attributes()?.sched_runtime == SLICE_NANOS)
}

fn attributes() -> io::Result<sched_attr> {
    let blank = sched_attr {
        size: SIZE,
        sched_policy: 0,
        sched_flags: 0,
        sched_nice: 0,
        sched_priority: 0,
        sched_runtime: 0,
        sched_deadline: 0,
        sched_period: 0,
    };
    call(Call::Get, blank)
}

enum Call {
    Get,
    Set,
}

#[expect(unsafe_code, reason = "neither rustix nor nix wraps these two calls")]
fn call(call: Call, mut attributes: sched_attr) -> io::Result<sched_attr> {
    attributes.size = SIZE;
    let (pointer, size) = (&raw mut attributes, SIZE as c_long);
    let (this_thread, no_flags): (c_long, c_long) = (0, 0);
    // SAFETY: the kernel touches at most `SIZE` bytes behind the pointer, and only during the
    // call. They are a live `sched_attr`, for which any bits are valid.
    let status = unsafe {
        match call {
            Call::Get => {
                libc::syscall(libc::SYS_sched_getattr, this_thread, pointer, size, no_flags)
            }
            Call::Set => libc::syscall(libc::SYS_sched_setattr, this_thread, pointer, no_flags),
        }
    };
    if status == 0 { Ok(attributes) } else { Err(io::Error::last_os_error()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::request_short_slice;

    /// Gives the request's result on a new thread with this policy and the highest nice value,
    /// and that thread's attributes before and after.
    fn request_as(policy: i32) -> (Result<(), io::ErrorKind>, sched_attr, sched_attr) {
        let request = move || {
            let sched_policy = policy.cast_unsigned();
            let wanted = sched_attr { sched_policy, sched_nice: 19, ..attributes().unwrap() };
            call(Call::Set, wanted).unwrap();
            let before = attributes().unwrap();
            let result = request_short_slice().map_err(|error| error.kind());
            (result, before, attributes().unwrap())
        };
        std::thread::spawn(request).join().unwrap()
    }

    #[test]
    fn the_slice_reads_back_and_the_nice_value_and_policy_stay() {
        for policy in [libc::SCHED_OTHER, libc::SCHED_BATCH] {
            let (result, before, after) = request_as(policy);
            // A kernel that ignores slices reports none.
            let expected = match before.sched_runtime {
                0 => (Err(io::ErrorKind::Unsupported), 0),
                _ => (Ok(()), 100_000),
            };
            assert_eq!((result, after.sched_runtime), expected);
            assert_eq!((after.sched_policy.cast_signed(), after.sched_nice), (policy, 19));
        }
    }

    #[test]
    fn a_thread_with_another_policy_is_left_alone() {
        let (result, before, after) = request_as(libc::SCHED_IDLE);
        assert_eq!(result, Err(io::ErrorKind::Unsupported));
        assert_eq!(after.sched_runtime, before.sched_runtime);
    }
}
