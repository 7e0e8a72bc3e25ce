//! What a queue hands out.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::period::Period;
use crate::speed::Speed;
use crate::time::Time;

/// Names a timer, an event source or a child clock. No two in a process ever share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(u64);

impl SourceId {
    pub(crate) fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// An event from an [`EventQueue`](crate::EventQueue) whose user events carry a `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "ALLEGRO_EVENT")]
#[non_exhaustive]
pub enum QueueEvent<T = ()> {
    /// A timer's period ran out.
    Tick(Tick),
    /// A value was [emitted](crate::EventSource::emit).
    User(UserEvent<T>),
    /// A registered child clock paused, resumed or changed speed.
    Clock(ClockChange),
}

impl<T> QueueEvent<T> {
    /// The emitted value, if this is a user event.
    pub fn into_value(self) -> Option<T> {
        match self {
            Self::User(event) => Some(event.value),
            _ => None,
        }
    }

    /// Where the event came from.
    pub fn source(&self) -> SourceId {
        match self {
            Self::Tick(tick) => tick.source,
            Self::User(event) => event.source,
            Self::Clock(change) => change.source,
        }
    }
}

/// One period of a [`Timer`](crate::Timer) has run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "ALLEGRO_TIMER_EVENT")]
#[non_exhaustive]
pub struct Tick {
    /// The timer.
    pub source: SourceId,
    /// The timer's count, this tick and the missed ones included.
    pub count: i64,
    /// How many more ticks this one stands for, because they were over the backlog limit.
    pub missed: u64,
    /// The timer's period when the tick was posted.
    pub period: Period,
    /// When the tick numbered [`count`](Self::count) fell due, on the root clock.
    pub deadline: Time,
    /// How long after the deadline the tick was taken.
    pub late: Duration,
}

/// A value from an [`EventSource`](crate::EventSource).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "ALLEGRO_USER_EVENT")]
#[non_exhaustive]
pub struct UserEvent<T> {
    /// The source that emitted it.
    pub source: SourceId,
    /// When it was emitted, on the root clock.
    pub time: Time,
    /// What was emitted.
    pub value: T,
}

impl<T> UserEvent<T> {
    /// An event as a queue would hand it out, for tests.
    pub fn new(source: SourceId, time: Time, value: T) -> Self {
        Self { source, time, value }
    }
}

/// The new state of a [`ChildClock`](crate::ChildClock).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClockChange {
    /// The clock.
    pub source: SourceId,
    /// When the change was posted, on the root clock.
    pub time: Time,
    /// Whether the clock now stands still, by a pause of its own or of an ancestor.
    pub paused: bool,
    /// Its speed beside its parent.
    pub speed: Speed,
}

impl ClockChange {
    /// An event as a queue would hand it out, for tests.
    pub fn new(source: SourceId, time: Time, paused: bool, speed: Speed) -> Self {
        Self { source, time, paused, speed }
    }
}
