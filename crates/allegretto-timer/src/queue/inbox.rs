//! A queue's channel, and the deque that gives it a front and a middle.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, select_biased};
use crossbeam_utils::CachePadded;
use parking_lot::{Mutex, MutexGuard};

use crate::engine::Core;
use crate::schedule::{Notice, Outlet, QueueKey};
use crate::wakeup::Wakeup;
use crate::{SourceId, Time, UserEvent};

/// What travels through the channel.
pub(super) enum Message<T> {
    Notice(Notice),
    User {
        /// Where the queue keeps the source's subscription.
        slot: usize,
        event: UserEvent<T>,
    },
}

impl<T> Message<T> {
    pub(super) fn source(&self) -> SourceId {
        match self {
            Self::Notice(notice) => notice.source(),
            Self::User { event, .. } => event.source,
        }
    }
}

/// The part of a queue that other threads reach.
pub(super) struct Inbox<T> {
    sender: Sender<Message<T>>,
    receiver: Receiver<Message<T>>,
    /// Messages that have left the channel, and come before those still in it. Only a sweep ever
    /// competes with the consumer for this lock, so it stays off the senders' cache line.
    staged: CachePadded<Mutex<VecDeque<Message<T>>>>,
    pub(super) wakeup: Arc<Wakeup>,
    /// The next tick's deadline in nanoseconds, so that most calls need not lock the schedule.
    deadline: AtomicU64,
    timers: AtomicUsize,
    pub(super) paused: AtomicBool,
    pub(super) refusing: AtomicBool,
}

impl<T> Inbox<T> {
    pub(super) fn new() -> Self {
        let (sender, receiver) = crossbeam_channel::unbounded();
        Self {
            sender,
            receiver,
            staged: CachePadded::new(Mutex::new(VecDeque::with_capacity(super::USUAL_EVENTS))),
            wakeup: Arc::new(Wakeup::new()),
            deadline: AtomicU64::new(Time::MAX.as_nanos()),
            timers: AtomicUsize::new(0),
            paused: AtomicBool::new(false),
            refusing: AtomicBool::new(false),
        }
    }

    /// [`Time::MAX`] if no tick is coming.
    pub(super) fn deadline(&self) -> Time {
        Time::from_nanos(self.deadline.load(Ordering::Acquire))
    }

    pub(super) fn timers(&self) -> usize {
        self.timers.load(Ordering::Relaxed)
    }

    pub(super) fn pop(&self) -> Option<Message<T>> {
        let mut staged = self.staged.lock();
        staged.pop_front().or_else(|| self.receiver.try_recv().ok())
    }

    /// Locks the staged messages, which [`stage`](Self::stage) makes all of them.
    pub(super) fn lock(&self) -> MutexGuard<'_, VecDeque<Message<T>>> {
        self.staged.lock()
    }

    /// Moves what is in the channel now; a flood cannot keep this going.
    pub(super) fn stage(&self, staged: &mut VecDeque<Message<T>>) {
        staged.extend(self.receiver.try_iter().take(self.receiver.len()));
    }

    /// Sleeps until a message or a ring comes, and says whether the time ran out instead.
    pub(super) fn sleep(&self, timeout: Duration) -> bool {
        let mut staged = self.staged.lock();
        if !staged.is_empty() {
            return false;
        }
        // Not `recv_timeout`, which yields first: beside busy processes that costs milliseconds.
        select_biased! {
            recv(self.receiver) -> message => staged.extend(message),
            recv(self.wakeup.receiver()) -> _ => {}
            default(timeout) => return true,
        }
        false
    }

    /// Whether a sleep would end at once. Takes the ring, if there is one.
    pub(super) fn is_stirring(&self) -> bool {
        !self.receiver.is_empty() || self.wakeup.receiver().try_recv().is_ok()
    }

    fn send(&self, message: Message<T>) {
        // This cannot fail: the receiver lives in the same struct.
        let _ = self.sender.send(message);
    }
}

impl<T: Send> Outlet for Inbox<T> {
    fn post(&self, notice: Notice) {
        self.send(Message::Notice(notice));
    }

    fn expect(&self, deadline: Option<Time>, timers: usize) -> bool {
        let (before, deadline) = (self.deadline(), deadline.unwrap_or(Time::MAX));
        self.timers.store(timers, Ordering::Relaxed);
        self.deadline.store(deadline.as_nanos(), Ordering::Release);
        if deadline < before {
            self.wakeup.wake_thread();
        }
        deadline < before
    }

    fn is_task_waiting(&self) -> bool {
        self.wakeup.is_task_waiting()
    }

    fn wake_task(&self) {
        self.wakeup.wake_task();
    }

    fn sweep(&self, core: &Core, queue: QueueKey) {
        // If the consumer holds the lock it is reading, and skips the orphans itself.
        let Some(mut staged) = self.staged.try_lock() else {
            return;
        };
        self.stage(&mut staged);
        core.with(|schedule, now| {
            if schedule.has_queue(queue, self) {
                staged.retain(|message| match message {
                    Message::Notice(notice) => schedule.read::<()>(queue, *notice, now).is_some(),
                    Message::User { .. } => true,
                });
                schedule.swept(queue, staged.len());
            }
        });
        // A spinning waiter watches the channel, which the messages have just left.
        self.wakeup.wake_thread();
    }
}

impl<T> fmt::Debug for Inbox<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inbox").finish_non_exhaustive()
    }
}

/// All that it takes to post to a queue.
pub(crate) struct Port<T> {
    pub(super) inbox: Arc<Inbox<T>>,
    pub(super) core: Arc<Core>,
    pub(super) key: QueueKey,
}

impl<T> Port<T> {
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.inbox, &other.inbox)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.inbox.paused.load(Ordering::Relaxed)
    }

    pub(crate) fn is_refusing(&self) -> bool {
        self.inbox.refusing.load(Ordering::Relaxed)
    }

    /// Posts the ticks that are due, and gives the time. Mostly none is, and no lock is taken.
    pub(super) fn post_due(&self) -> Time {
        let now = self.core.now();
        if now < self.inbox.deadline() {
            return now;
        }
        self.core.attend(self.key, |_, now| now)
    }

    /// Gives the task that the caller must wake once it holds no lock, if one is waiting.
    #[must_use]
    pub(crate) fn emit(&self, slot: usize, source: SourceId, value: T) -> Option<Arc<Wakeup>> {
        let event = UserEvent::new(source, self.post_due(), value);
        self.inbox.send(Message::User { slot, event });
        self.inbox.wakeup.is_task_waiting().then(|| Arc::clone(&self.inbox.wakeup))
    }
}

impl<T> Clone for Port<T> {
    fn clone(&self) -> Self {
        Self { inbox: Arc::clone(&self.inbox), core: Arc::clone(&self.core), key: self.key }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Clock, EventQueue, Period};

    #[test]
    fn only_an_earlier_deadline_rings_the_bell() {
        let inbox = Inbox::<()>::new();
        for (nanos, rings) in [(5, true), (5, false), (9, false), (7, true)] {
            inbox.expect(Some(Time::from_nanos(nanos)), 1);
            assert_eq!(inbox.is_stirring(), rings, "{nanos}");
        }
    }

    #[test]
    fn a_message_ends_a_sleep_whether_it_is_staged_or_not() {
        let inbox = Inbox::new();
        assert!(inbox.sleep(Duration::ZERO));
        let event = UserEvent::new(SourceId::unique(), Time::ZERO, ());
        inbox.send(Message::User { slot: 0, event });
        assert!(inbox.is_stirring());
        assert!(!inbox.sleep(Duration::ZERO) && !inbox.sleep(Duration::ZERO));
        assert!(inbox.pop().is_some());
    }

    #[test]
    fn only_running_timers_count_towards_a_crowd() {
        let clock = Clock::manual();
        let mut queue: EventQueue = EventQueue::new(&clock);
        let timers = [(); 3].map(|()| clock.timer(Period::MAX).build());
        timers.iter().for_each(|timer| queue.register(timer));
        clock.start_together(&[&timers[0], &timers[1]]);
        assert_eq!(queue.port.inbox.timers(), 2);
    }

    #[test]
    fn a_sweep_waits_until_it_is_worth_its_cost() {
        let clock = Clock::manual();
        let mut queue: EventQueue = EventQueue::new(&clock);
        for (ticks, left) in [(1000, 1000), (24, 0), (5, 5)] {
            let timer = clock.timer(Period::MIN).build();
            queue.register(&timer);
            timer.start();
            clock.advance(Duration::from_micros(ticks));
            drop(timer);
            assert_eq!(queue.port.inbox.receiver.len() + queue.port.inbox.lock().len(), left);
        }
    }

    #[test]
    fn a_sweep_may_come_after_its_queue_was_dropped() {
        let port = EventQueue::<()>::new(&Clock::manual()).port.clone();
        port.inbox.sweep(&port.core, port.key);
        assert_eq!(Arc::strong_count(&port.inbox), 1);
    }
}
