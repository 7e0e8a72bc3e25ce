//! Every timer, clock and queue under one root clock, as a pure function of `now`.
//!
//! Nothing here reads a clock or takes a lock. A timer that feeds no queue costs nothing while it
//! runs: its count is worked out when someone asks. Each queue has its own agenda, so a waiter wakes
//! only for its own timers.

mod agenda;
mod backlog;
mod cadence;
mod clock_tree;
mod clocks;
mod ladder;
mod queues;
mod timers;

use std::sync::Arc;

use slab::Slab;
use smallvec::SmallVec;

pub(crate) use backlog::Fate;
pub(crate) use cadence::{Cadence, Change};
pub(crate) use clock_tree::{ClockCall, ClockKey, ClockTree};

use crate::engine::Core;
use crate::{ClockChange, Period, SourceId, Time};

#[derive(Debug)]
pub(crate) struct Schedule {
    pub(crate) clocks: ClockTree,
    timers: Slab<timers::TimerState>,
    queues: Slab<queues::QueueState>,
    /// How many times any timer was started or resumed; it orders ticks that are due together.
    starts: u64,
    to_wake: Outlets,
}

pub(crate) type Outlets = SmallVec<[Arc<dyn Outlet>; 4]>;

impl Schedule {
    pub(crate) fn new() -> Self {
        Self {
            clocks: ClockTree::new(),
            timers: Slab::new(),
            queues: Slab::new(),
            starts: 0,
            to_wake: Outlets::new(),
        }
    }

    pub(crate) fn take_tasks_to_wake(&mut self) -> Outlets {
        std::mem::take(&mut self.to_wake)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TimerKey(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QueueKey(u32);

impl TimerKey {
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl QueueKey {
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the schedule posts. The queue brings it back to be turned into an event.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Notice {
    Tick { timer: TimerKey, source: SourceId, count: i64, period: Period, deadline: Time },
    Clock(ClockChange),
}

impl Notice {
    pub(crate) fn source(&self) -> SourceId {
        match self {
            Self::Tick { source, .. } => *source,
            Self::Clock(change) => change.source,
        }
    }
}

/// The sending end of a queue, whatever its type of user event.
pub(crate) trait Outlet: Send + Sync + std::fmt::Debug {
    fn post(&self, notice: Notice);

    /// Says when the next tick is due, and about how many timers are running.
    fn expect(&self, deadline: Option<Time>, timers: usize) -> bool;

    fn is_task_waiting(&self) -> bool;

    fn wake_task(&self);

    /// Removes the notices of sources that were dropped. Called with no lock held.
    fn sweep(&self, core: &Core, queue: QueueKey);
}

/// The queues that hold so many notices of dropped sources that they should be swept.
#[must_use]
#[derive(Debug, Default)]
pub(crate) struct Litter(Vec<(QueueKey, Arc<dyn Outlet>)>);

impl Litter {
    /// Call with no lock held.
    pub(crate) fn sweep(self, core: &Core) {
        for (queue, outlet) in self.0 {
            outlet.sweep(core, queue);
        }
    }
}
