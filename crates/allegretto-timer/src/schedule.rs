//! Every timer, clock and queue under one root clock, as a pure function of `now`.
//!
//! Nothing here reads a clock or takes a lock. A timer that feeds no queue costs nothing while it
//! runs: its count is worked out when someone asks. Each queue has its own agenda, so a waiter wakes
//! only for its own timers. A call visits only the timers, clocks and queues that it affects.
//!
//! [`state`] has the data. [`clocks`], [`queues`], [`timers`] and [`alarms`] have the calls on it.

mod agenda;
mod alarms;
pub(crate) mod backlog;
pub(crate) mod cadence;
pub(crate) mod clock_tree;
mod clocks;
pub(crate) mod keys;
mod ladder;
pub(crate) mod notice;
mod queue_state;
mod queues;
pub(crate) mod state;
mod timer_state;
mod timers;
mod tournament;
mod watches;
