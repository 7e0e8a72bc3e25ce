//! A high-resolution wait that another thread can end.
//!
//! Windows rounds the timeout of a parked thread up to its system tick, which is usually 15.6 ms.
//! `std::thread::sleep` avoids that with a high-resolution timer, but nothing can end it early. This
//! waits for such a timer and for an event at once.
#![expect(
    unsafe_code,
    reason = "the standard library cannot wait for a timer and an event at once"
)]

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::ptr::null;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering, fence};
use std::time::Duration;

use windows_sys::Win32::Foundation::{FALSE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{
    CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, CREATE_WAITABLE_TIMER_MANUAL_RESET, CreateEventW,
    CreateWaitableTimerExW, INFINITE, SetEvent, SetWaitableTimer, TIMER_ALL_ACCESS,
    WaitForMultipleObjects,
};

/// One thread at a time may wait, and any may notify it.
#[derive(Debug, Default)]
pub(super) struct PreciseWait {
    /// Made at the first wait. `None` if Windows refuses, as it does before Windows 10 version 1803.
    handles: OnceLock<Option<Handles>>,
    /// Whether the waiter needs the event. Otherwise, notifying makes no system call.
    waiting: AtomicBool,
}

impl PreciseWait {
    /// Waits until `timeout` is over or `is_woken` returns true, and says whether the time ran out.
    /// `is_woken` is asked first, and after each [`notify`](Self::notify).
    ///
    /// Gives `None` if the system cannot wait in this way.
    pub(super) fn wait(&self, timeout: Duration, is_woken: impl Fn() -> bool) -> Option<bool> {
        let handles = self.handles.get_or_init(Handles::new).as_ref()?;
        handles.start_timer(timeout)?;
        let timed_out = loop {
            self.waiting.store(true, Ordering::Release);
            // With the fence in `notify`: either this sees the message, or the sender sees the flag.
            fence(Ordering::SeqCst);
            if is_woken() {
                break Some(false);
            }
            match handles.wait() {
                // It may be left over from an earlier wait, so look again.
                Some(Signalled::Event) => {}
                Some(Signalled::Timer) => break Some(true),
                None => break None,
            }
        };
        self.waiting.store(false, Ordering::Relaxed);
        timed_out
    }

    /// Makes the waiter, if there is one, ask `is_woken` again.
    pub(super) fn notify(&self) {
        fence(Ordering::SeqCst);
        if self.waiting.load(Ordering::Relaxed)
            && self.waiting.swap(false, Ordering::Acquire)
            && let Some(Some(handles)) = self.handles.get()
        {
            handles.set_event();
        }
    }
}

#[derive(Debug)]
struct Handles {
    /// Resets when a wait has seen it.
    event: OwnedHandle,
    /// Resets when it is started.
    timer: OwnedHandle,
}

enum Signalled {
    Event,
    Timer,
}

impl Handles {
    fn new() -> Option<Self> {
        let flags = CREATE_WAITABLE_TIMER_HIGH_RESOLUTION | CREATE_WAITABLE_TIMER_MANUAL_RESET;
        // SAFETY: the attributes and the name may be null. Each call gives null or a new handle,
        // which nothing else owns.
        let [event, timer] = unsafe {
            [
                CreateEventW(null(), FALSE, FALSE, null()),
                CreateWaitableTimerExW(null(), null(), flags, TIMER_ALL_ACCESS),
            ]
            .map(|handle| OwnedHandle::try_from(HandleOrNull::from_raw_handle(handle)).ok())
        };
        Some(Self { event: event?, timer: timer? })
    }

    fn start_timer(&self, timeout: Duration) -> Option<()> {
        // A negative time counts from now, in units of 100 ns.
        let due = -i64::try_from(timeout.as_nanos().div_ceil(100)).ok()?;
        let timer = self.timer.as_raw_handle();
        // SAFETY: the handle is open, `due` outlives the call, and there is no callback.
        (unsafe { SetWaitableTimer(timer, &due, 0, None, null(), FALSE) } != FALSE).then_some(())
    }

    fn set_event(&self) {
        // SAFETY: the handle is open. With an event of our own, the call cannot fail.
        unsafe { SetEvent(self.event.as_raw_handle()) };
    }

    fn wait(&self) -> Option<Signalled> {
        let handles = [self.event.as_raw_handle(), self.timer.as_raw_handle()];
        // SAFETY: the array has two handles, and both stay open during the call.
        let result = unsafe { WaitForMultipleObjects(2, handles.as_ptr(), FALSE, INFINITE) };
        match result - WAIT_OBJECT_0 {
            0 => Some(Signalled::Event),
            1 => Some(Signalled::Timer),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::thread;
    use std::time::Instant;

    use super::*;

    const FOR_EVER: Duration = Duration::from_nanos(u64::MAX);

    #[test]
    fn an_undisturbed_wait_is_one_sleep_for_the_whole_time() {
        let (wait, looks, start) = (PreciseWait::default(), Cell::new(0), Instant::now());
        let is_woken = || looks.replace(looks.get() + 1) > 0;
        assert_eq!(wait.wait(Duration::from_millis(30), is_woken), Some(true));
        // The timer's clock is not quite `Instant`'s.
        assert!(start.elapsed() > Duration::from_millis(28));
    }

    #[test]
    fn no_notification_is_lost_however_it_races_with_the_wait() {
        let (wait, sent) = (PreciseWait::default(), AtomicBool::new(false));
        for _ in 0..300 {
            thread::scope(|scope| {
                scope.spawn(|| {
                    sent.store(true, Ordering::Relaxed);
                    wait.notify();
                });
                let is_woken = || sent.swap(false, Ordering::Relaxed);
                assert_eq!(wait.wait(FOR_EVER, is_woken), Some(false));
            });
        }
    }

    #[test]
    fn what_an_earlier_wait_left_signalled_does_not_end_the_next() {
        let wait = PreciseWait::default();
        let notify_late = || {
            wait.notify();
            thread::sleep(Duration::from_millis(5));
            true
        };
        assert_eq!(wait.wait(Duration::from_millis(1), notify_late), Some(false));
        let start = Instant::now();
        assert_eq!(wait.wait(Duration::from_millis(30), || false), Some(true));
        assert!(start.elapsed() > Duration::from_millis(28));
    }
}
