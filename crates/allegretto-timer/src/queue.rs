//! The event queue: taking events. Its submodules register sources and wait.

mod inbox;
mod register;
mod spin;
mod wait;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use slab::Slab;

pub(crate) use inbox::Port;
pub use register::Source;

use crate::schedule::Fate;
use crate::source::Subscription;
use crate::{Account, Clock, QueueEvent, Time, Timer, UserEvent};
use inbox::{Inbox, Message};
use spin::Spin;

/// Buffers start with room for this many, so that ticks which coincide allocate nothing.
const USUAL_EVENTS: usize = 32;

/// Collects the events of its [`Source`]s, oldest first, for one consumer.
///
/// `T` is the type of its user events. Ticks come in deadline order, and ticks due together in the
/// order that their timers were last started or resumed.
///
/// ```
/// use allegretto_timer::{Clock, EventQueue, EventSource, Period, QueueEvent};
///
/// let clock = Clock::manual();
/// let (game, chat) = (clock.timer(Period::from_hz(40)).build(), EventSource::new());
/// let mut queue = EventQueue::new(&clock);
/// queue.register(&game);
/// queue.register(&chat);
/// game.start();
/// chat.emit("hello")?;
///
/// assert_eq!(queue.wait().into_value(), Some("hello"));
/// assert!(matches!(queue.wait(), QueueEvent::Tick(tick) if tick.count == 1));
/// # Ok::<(), allegretto_timer::Refused<&str>>(())
/// ```
///
/// # The precise wait
///
/// A waiting thread sleeps until just before the next deadline, spins for the rest within the
/// [spin budget](Self::set_spin_budget), and posts the due ticks itself. It is never early. On Linux
/// its first wait sets that thread's timer slack to 1 ns for good, and threads that it starts later
/// inherit this.
#[doc(alias("ALLEGRO_EVENT_QUEUE", "al_destroy_event_queue"))]
pub struct EventQueue<T = ()> {
    port: Port<T>,
    /// The oldest message, once something has looked at it.
    front: Option<Message<T>>,
    subscriptions: Slab<Subscription<T>>,
    /// The buffer behind `drain`, kept for its capacity.
    drained: Vec<QueueEvent<T>>,
    spin: Spin,
    /// When the last sleep ended.
    woke: Time,
    /// Whether the last sleep was cut short almost at once, as by a stream of user events.
    streaming: bool,
    clock: Clock,
}

impl<T: Send + 'static> EventQueue<T> {
    /// An empty queue for the timers of `clock` and of every clock with the same root.
    #[doc(alias = "al_create_event_queue")]
    pub fn new(clock: &Clock) -> Self {
        let (inbox, core) = (Arc::new(Inbox::new()), Arc::clone(clock.core()));
        let key = core.with(|schedule, _| schedule.add_queue(inbox.clone()));
        Self {
            port: Port { inbox, core, key },
            front: None,
            subscriptions: Slab::new(),
            drained: Vec::with_capacity(USUAL_EVENTS),
            spin: Spin::new(),
            woke: Time::ZERO,
            streaming: false,
            clock: clock.clone(),
        }
    }
}

impl<T> EventQueue<T> {
    /// Takes the oldest event, if there is one.
    #[doc(alias("al_get_next_event", "next"))]
    pub fn try_next(&mut self) -> Option<QueueEvent<T>> {
        self.take(Fate::Delivered).inspect(trace)
    }

    /// Shows the oldest event and leaves it in the queue.
    ///
    /// Ticks can still fold into a tick that was peeked at, and dropping its timer still removes it.
    #[doc(alias = "al_peek_next_event")]
    pub fn peek(&mut self) -> Option<QueueEvent<&T>> {
        let key = self.port.key;
        while let Message::Notice(notice) = *self.fill_front()? {
            let event = (self.port.core).attend(key, |schedule, now| {
                (schedule.read(key, notice, now))
                    .or_else(|| schedule.take(key, notice, Fate::Discarded, now))
            });
            if event.is_some() {
                return event;
            }
            self.front = None;
        }
        let Some(Message::User { event, .. }) = &self.front else {
            return None;
        };
        Some(QueueEvent::User(UserEvent::new(event.source, event.time, &event.value)))
    }

    /// Whether there is no event to take.
    #[doc(alias = "al_is_event_queue_empty")]
    pub fn is_empty(&mut self) -> bool {
        self.peek().is_none()
    }

    /// Discards the oldest event, and says whether there was one.
    #[doc(alias = "al_drop_next_event")]
    pub fn drop_next(&mut self) -> bool {
        self.take(Fate::Discarded).is_some()
    }

    /// Takes every event that is pending now. Later ones stay for the next call, so a fast timer or
    /// a flood cannot keep a frame from ending.
    ///
    /// The events are taken even if the iterator is dropped early.
    pub fn drain(&mut self) -> impl Iterator<Item = QueueEvent<T>> {
        self.take_all(Fate::Delivered);
        self.drained.drain(..).inspect(trace)
    }

    /// Discards every pending event.
    #[doc(alias = "al_flush_event_queue")]
    pub fn flush(&mut self) {
        self.take_all(Fate::Discarded);
        self.drained.clear();
    }

    /// Pauses the queue, or ends its pause. Pending events can still be taken.
    ///
    /// A paused queue counts new ticks as discarded, and user events pass it by. A clock's changes
    /// arrive as one when the pause ends. To stop time itself, pause a
    /// [`ChildClock`](crate::ChildClock) instead.
    #[doc(alias = "al_pause_event_queue")]
    pub fn set_paused(&mut self, paused: bool) {
        let Port { inbox, core, key } = &self.port;
        core.change(|schedule, now| schedule.set_paused(*key, paused, now));
        inbox.paused.store(paused, Ordering::Relaxed);
    }

    /// Whether the queue is [paused](Self::set_paused).
    #[doc(alias = "al_is_event_queue_paused")]
    pub fn is_paused(&self) -> bool {
        self.port.is_paused()
    }

    /// While set, user events are refused as [full](crate::Refusal::Full) and ticks go on. It is back
    /// pressure for a consumer that must keep taking ticks but has no room for more values.
    pub fn set_refusing(&mut self, refusing: bool) {
        self.port.inbox.refusing.store(refusing, Ordering::Relaxed);
    }

    /// Where `timer`'s ticks went since it was registered. All zero if it is not registered.
    pub fn account_of(&self, timer: &Timer) -> Account {
        if !self.clock.is_related(timer.clock()) {
            return Account::default();
        }
        let Port { core, key, .. } = &self.port;
        core.attend(*key, |schedule, _| schedule.account_of(*key, timer.key()))
    }

    /// Where the ticks of all timers went, including timers that were unregistered or dropped.
    pub fn account(&self) -> Account {
        let Port { core, key, .. } = &self.port;
        core.attend(*key, |schedule, _| schedule.account(*key))
    }

    fn pop(&mut self) -> Option<Message<T>> {
        self.front.take().or_else(|| self.port.inbox.pop()).or_else(|| {
            // A tick that is not posted yet comes after all that is.
            self.port.post_due();
            self.port.inbox.pop()
        })
    }

    fn fill_front(&mut self) -> Option<&Message<T>> {
        self.front = self.pop();
        self.front.as_ref()
    }

    fn take(&mut self, fate: Fate) -> Option<QueueEvent<T>> {
        loop {
            let message = self.pop()?;
            let Port { core, key, .. } = &self.port;
            let event = match message {
                Message::Notice(notice) => {
                    core.attend(*key, |schedule, now| schedule.take(*key, notice, fate, now))
                }
                Message::User { slot, event } => {
                    self.subscriptions[slot].release_one();
                    Some(QueueEvent::User(event))
                }
            };
            if event.is_some() {
                return event;
            }
        }
    }

    /// Moves all events to `drained` at one instant, so that no tick slips into the room made.
    fn take_all(&mut self, fate: Fate) {
        let Port { inbox, core, key } = &self.port;
        let mut staged = inbox.lock();
        core.attend(*key, |schedule, now| {
            inbox.stage(&mut staged);
            for message in self.front.take().into_iter().chain(staged.drain(..)) {
                self.drained.extend(match message {
                    Message::Notice(notice) => schedule.take(*key, notice, fate, now),
                    Message::User { slot, event } => {
                        self.subscriptions[slot].release_one();
                        Some(QueueEvent::User(event))
                    }
                });
            }
        });
    }

    /// Removes the chosen messages. The caller has cut their sources off.
    fn discard(&mut self, chosen: impl Fn(&Message<T>) -> bool) {
        let mut staged = self.port.inbox.lock();
        self.port.inbox.stage(&mut staged);
        let messages = self.front.take().into_iter().chain(staged.drain(..));
        let (discarded, kept): (Vec<_>, _) = messages.partition(chosen);
        staged.extend(kept);
        // A value's `Drop` is the user's code.
        drop(staged);
        for message in &discarded {
            if let Message::User { slot, .. } = message {
                self.subscriptions[*slot].release_one();
            }
        }
    }
}

impl<T> Drop for EventQueue<T> {
    fn drop(&mut self) {
        for (_, subscription) in &mut self.subscriptions {
            subscription.cancel(&self.port);
        }
        self.port.core.with(|schedule, _| schedule.remove_queue(self.port.key));
        if let Some(time) = self.port.core.manual_time() {
            time.set_alarm(&self.port.inbox.wakeup, None);
        }
        self.port.inbox.wakeup.forget_task();
        // Left in the inbox, the values would be dropped by whichever thread lets go of it last, and
        // the channel leaks the rest if one of them panics.
        self.discard(|_| true);
    }
}

impl<T> fmt::Debug for EventQueue<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventQueue").field("paused", &self.is_paused()).finish_non_exhaustive()
    }
}

fn trace<T>(event: &QueueEvent<T>) {
    if let QueueEvent::Tick(tick) = event {
        tracing::trace!(
            target: "allegretto_timer::tick",
            source = ?tick.source, count = tick.count, missed = tick.missed,
            late_ns = tick.late.as_nanos() as u64,
            "tick"
        );
    }
}
