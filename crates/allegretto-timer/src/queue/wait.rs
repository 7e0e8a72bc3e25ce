//! The precise wait, in which the waiter drives: it sleeps until just before the next deadline, spins
//! for the rest, and posts the due ticks itself. No second thread has to wake up first.

use std::sync::Arc;
use std::task;
use std::time::Duration;

use super::spin::Spin;
use crate::real_time::RealTime;
use crate::wakeup::Waker;
use crate::{EventQueue, QueueEvent, Time};

/// With this many timers running, waking for each tick would cost more than the ticks themselves.
const CROWD: usize = 1_000;

/// The least time from one wake-up to the next in a crowd.
const CROWD_SPACING: Duration = Duration::from_millis(1);

/// Events that end a sleep this soon are a stream. Sleeping between them would cost their sender a
/// system call for each, so the waiter yields once first.
const STREAM_GAP: Duration = Duration::from_micros(50);

/// Beside a busy process, yielding can take this long.
const YIELD_RISK: Duration = Duration::from_millis(5);

/// The longest head start, and so the longest that one can hold up another thread.
const HEAD_START: Duration = Duration::from_micros(25);

/// A manual clock moves one polling interval at a time, so zero would hold it still for good.
const MIN_INTERVAL: Duration = Duration::from_micros(1);

/// The latest limit that is one: [`Time::MAX`] means none.
const LAST_LIMIT: Time = Time::from_nanos(u64::MAX - 1);

impl EventQueue {
    /// The [spin budget](Self::set_spin_budget) of a new queue: 0.8% of a core. That meets most
    /// deadlines of the four standard timers, for less than a timer thread would cost.
    pub const DEFAULT_SPIN_BUDGET: f64 = Spin::DEFAULT_BUDGET;
}

impl<T> EventQueue<T> {
    /// Takes the oldest event, waiting for one if need be.
    ///
    /// On a manual clock this moves the time to the next tick. With none coming, it waits for other
    /// threads on either clock.
    #[doc(alias = "al_wait_for_event")]
    pub fn wait(&mut self) -> QueueEvent<T> {
        loop {
            if let Some(event) = self.wait_until(Time::MAX) {
                return event;
            }
        }
    }

    /// As [`wait`](Self::wait), but gives up after `timeout` of the root clock's time.
    ///
    /// A timeout as long as [`Time::MAX`], such as [`Duration::MAX`], never ends. Any other ends
    /// when time does, at the latest.
    #[doc(alias = "al_wait_for_event_timed")]
    pub fn wait_timeout(&mut self, timeout: Duration) -> Option<QueueEvent<T>> {
        let latest = if timeout < Time::MAX.as_duration() { LAST_LIMIT } else { Time::MAX };
        self.wait_until((self.port.core.now() + timeout).min(latest))
    }

    /// As [`wait`](Self::wait), but gives up when the root clock reaches `limit`. A tick due at
    /// exactly that time is returned.
    #[doc(alias("al_wait_for_event_until", "al_init_timeout"))]
    pub fn wait_until(&mut self, limit: Time) -> Option<QueueEvent<T>> {
        if let Some(event) = self.try_next() {
            return Some(event);
        }
        let mut event = self.drive(limit, Duration::MAX, || false, Self::try_next);
        let now = self.end_head_start();
        if let Some(QueueEvent::Tick(tick)) = &mut event {
            tick.late = now - tick.deadline;
        }
        event
    }

    /// Waits until there is an event, and leaves it in the queue.
    #[doc(alias = "al_wait_for_event")]
    pub fn wait_ready(&mut self) {
        while !self.wait_ready_until(Time::MAX) {}
    }

    /// As [`wait_ready`](Self::wait_ready), but gives up when the root clock reaches `limit`. Says
    /// whether there is an event.
    #[doc(alias("al_wait_for_event_timed", "al_wait_for_event_until"))]
    pub fn wait_ready_until(&mut self, limit: Time) -> bool {
        self.wait_polling(limit, Duration::MAX, || false)
    }

    /// As [`wait_ready_until`](Self::wait_ready_until), while watching something that cannot wake a
    /// queue, such as a window system. It also returns as soon as `poll` returns true.
    ///
    /// `poll` is called first, at least every `interval`, when a [`Waker`] asks, and just before the
    /// final spin. What it finds then comes ahead of the tick, and does not make the tick late. An
    /// interval below 1 µs counts as 1 µs.
    pub fn wait_polling(
        &mut self,
        limit: Time,
        interval: Duration,
        poll: impl FnMut() -> bool,
    ) -> bool {
        let ready = self.wait_polling_ahead(limit, interval, poll);
        self.end_head_start();
        ready
    }

    /// For the `allegretto` crate alone. As `wait_polling`, but it may return some microseconds early,
    /// with this thread's clock moved ahead. Call `end_head_start` before any result is acted on.
    #[doc(hidden)]
    pub fn wait_polling_ahead(
        &mut self,
        limit: Time,
        interval: Duration,
        poll: impl FnMut() -> bool,
    ) -> bool {
        let ready = |queue: &mut Self| (!queue.is_empty()).then_some(());
        self.drive(limit, interval.max(MIN_INTERVAL), poll, ready).is_some()
    }

    /// For the `allegretto` crate alone. Gives the root clock's time.
    #[doc(hidden)]
    pub fn end_head_start(&self) -> Time {
        let core = &self.port.core;
        core.real_time().map_or_else(|| core.now(), RealTime::end_head_start)
    }

    /// When the next tick that is not posted yet falls due, on the root clock. `None` if none will
    /// as things stand: the timers are stopped, or their clocks or this queue are paused.
    pub fn next_deadline(&self) -> Option<Time> {
        self.port.post_due();
        Some(self.port.inbox.deadline()).filter(|&deadline| deadline != Time::MAX)
    }

    /// For a host that owns the sleep: how much of the root clock's time may pass before it should
    /// take events. Zero if one is ready, or if a [`Waker`] has asked for a poll since the last
    /// call; `None` if no tick is coming.
    ///
    /// `waker` is called once, on any thread and with no lock held, if the answer stops being true:
    /// a value is emitted, a registered clock changes, a [`Waker`] is used, a tick is due sooner,
    /// or a manual clock is advanced to the deadline. It replaces the waker of the last call. On a
    /// real clock the deadline itself calls nothing, so the host must time its own sleep.
    ///
    /// ```
    /// use allegretto_timer::{Clock, EventQueue, Period};
    /// use std::{task::Waker, time::Duration};
    ///
    /// let clock = Clock::manual();
    /// let game = clock.timer(Period::from_hz(40)).build();
    /// let mut queue: EventQueue = EventQueue::new(&clock);
    /// queue.register(&game);
    /// assert_eq!(queue.next_wake(Waker::noop()), None);
    /// game.start();
    /// assert_eq!(queue.next_wake(Waker::noop()), Some(Duration::from_millis(25)));
    /// ```
    pub fn next_wake(&mut self, waker: &task::Waker) -> Option<Duration> {
        self.port.inbox.wakeup.set_task(waker);
        // Read first: another thread may post the tick, and move the deadline on, at any moment.
        let deadline = self.port.inbox.deadline();
        if self.port.inbox.wakeup.take_poll_request() || !self.is_empty() {
            return Some(Duration::ZERO);
        }
        let deadline = Some(deadline).filter(|&deadline| deadline != Time::MAX);
        if let Some(time) = self.port.core.manual_time() {
            time.set_alarm(&self.port.inbox.wakeup, deadline);
        }
        deadline.map(|deadline| deadline - self.port.core.now())
    }

    /// A handle that interrupts this queue's sleep in [`wait_polling`](Self::wait_polling).
    pub fn waker(&self) -> Waker {
        Waker(Arc::clone(&self.port.inbox.wakeup))
    }

    /// The share of one core that waits may spend spinning.
    pub fn spin_budget(&self) -> f64 {
        self.spin.budget()
    }

    /// Sets the share of one core that waits may spend spinning, from 0 to 1. Other values are
    /// clamped, and NaN counts as 0.
    ///
    /// At 0 a wait never spins, and is as late as the system's sleep. Up to the default it spins
    /// for three deadlines in four, and above it for nearly all. What that does not take goes unused.
    pub fn set_spin_budget(&mut self, share: f64) {
        self.spin.set_budget(share);
    }

    /// Waits until `look` finds something, `poll` returns true, or the time is `limit`. The caller
    /// ends any head start.
    fn drive<R>(
        &mut self,
        limit: Time,
        interval: Duration,
        mut poll: impl FnMut() -> bool,
        mut look: impl FnMut(&mut Self) -> Option<R>,
    ) -> Option<R> {
        let _span = tracing::trace_span!(target: "allegretto_timer::wait", "wait").entered();
        let mut rest = Rest::Interrupted;
        loop {
            // After a spin the tick is due now, and the last poll was a moment ago.
            let polled = rest != Rest::Spun && {
                self.port.inbox.wakeup.take_poll_request();
                poll()
            };
            let now = self.port.core.now();
            if let Rest::Slept { until, .. } = rest {
                // The poll counts as overshoot, so that the margin leaves room for it.
                self.spin.overshot(now - until);
            }
            let found = look(self);
            self.streaming |= found.is_some() && rest == Rest::Yielded;
            // A manual clock may have reached `Time::MAX`, which is no limit.
            if found.is_some() || polled || (now >= limit && limit != Time::MAX) {
                return found;
            }
            let target = self.port.inbox.deadline().min(limit);
            rest = match rest {
                // The deadline moved away during the spin. Chasing it must not hold up the poll.
                Rest::Spun => {
                    self.end_head_start();
                    Rest::Interrupted
                }
                Rest::Slept { ahead_of, .. } if ahead_of == target => self.spin_until(target),
                _ if self.port.core.manual_time().is_some() => {
                    self.jump(target.min(now + interval))
                }
                _ => self.approach(target, interval, now),
            };
        }
    }

    /// Gets nearer to `target` on a real clock.
    fn approach(&mut self, target: Time, interval: Duration, now: Time) -> Rest {
        let crowded = self.port.inbox.timers() >= CROWD && target < self.woke + CROWD_SPACING;
        let wake = if crowded {
            self.woke + CROWD_SPACING
        } else {
            target - self.spin.margin(now, target)
        };
        if wake <= now {
            return self.spin_until(target);
        }

        if std::mem::take(&mut self.streaming) && now + YIELD_RISK < wake {
            std::thread::yield_now();
            return Rest::Yielded;
        }

        // Equal hops: a last poll just before `wake` could overshoot the deadline itself.
        let hops = (wake - now).as_nanos().div_ceil(interval.as_nanos());
        let hop = Duration::from_nanos(((wake - now).as_nanos() / hops) as u64);
        sharpen_sleep();
        let timed_out = self.sleep(hop);
        self.woke = self.port.core.now();
        self.streaming = !timed_out && self.woke < now + STREAM_GAP;
        if timed_out && hops == 1 && !crowded {
            Rest::Slept { until: wake, ahead_of: target }
        } else {
            Rest::Interrupted
        }
    }

    #[cfg(not(windows))]
    fn sleep(&self, timeout: Duration) -> bool {
        self.port.inbox.sleep(timeout)
    }

    /// A parked thread's timeout rounds up to the system tick here, while `thread::sleep` is precise.
    #[cfg(windows)]
    fn sleep(&self, timeout: Duration) -> bool {
        const SYSTEM_TICK: Duration = Duration::from_millis(16);
        const NAP: Duration = Duration::from_millis(1);
        let end = self.port.core.now() + timeout;
        let mut quiet = self.port.inbox.sleep(timeout.saturating_sub(SYSTEM_TICK));
        while quiet && self.port.core.now() < end {
            std::thread::sleep((end - self.port.core.now()).min(NAP));
            quiet = !self.port.inbox.is_stirring();
        }
        quiet
    }

    fn spin_until(&mut self, target: Time) -> Rest {
        let start = self.port.core.now();
        let mut now = start;
        while now + HEAD_START < target {
            if self.port.inbox.is_stirring() {
                self.spin.spun(now - start);
                return Rest::Interrupted;
            }
            std::hint::spin_loop();
            now = self.port.core.now();
        }
        self.spin.spun(target - start);
        if let Some(time) = self.port.core.real_time() {
            time.begin_head_start(target);
        }
        Rest::Spun
    }

    /// Moves a manual clock to `target`, unless another thread has something to say first.
    fn jump(&mut self, target: Time) -> Rest {
        if target == Time::MAX {
            self.port.inbox.sleep(Duration::MAX);
        } else if !self.port.inbox.is_stirring()
            && let Some(time) = self.port.core.manual_time()
        {
            time.approach(target, &self.port.inbox.wakeup, |timeout| _ = self.sleep(timeout));
        }
        Rest::Interrupted
    }
}

/// How the waiter last passed the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rest {
    /// It slept as planned, to within the spin margin of a target.
    Slept { until: Time, ahead_of: Time },
    /// It spun to its target, the last of the way by a head start.
    Spun,
    /// It let a stream of user events get ahead.
    Yielded,
    /// Anything else.
    Interrupted,
}

/// Linux lets a sleep run 50 µs long by default, to merge wake-ups.
fn sharpen_sleep() {
    #[cfg(target_os = "linux")]
    {
        thread_local!(static DONE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
        if !DONE.replace(true) {
            // If a sandbox forbids it, the margin grows to cover the slack.
            let _ = rustix::thread::set_current_timer_slack(Some(std::num::NonZero::<u64>::MIN));
        }
    }
}
