//! Jobs whose cost must grow no faster than their size.

use serde::{Deserialize, Serialize};

/// Each makes its many things, uses every one, and drops them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Job {
    Clocks,
    WatchedClocks,
    Queues,
    QueuesOnOneTimer,
    QueuesOnOneSource,
    QueuesOnOneClock,
    UnregisteredTimers,
    UnregisteredSources,
    UnregisteredClocks,
    DroppedSources,
    TimerThread,
    RuntimeTimers,
}

impl Job {
    /// The two sizes that are compared.
    pub(crate) const SIZES: [usize; 2] = [300, 3_000];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Clocks => "Child clocks with a timer each",
            Self::WatchedClocks => "Child clocks registered with one queue",
            Self::Queues => "Queues with a clock and a timer each",
            Self::QueuesOnOneTimer => "Queues on one timer",
            Self::QueuesOnOneSource => "Queues on one source",
            Self::QueuesOnOneClock => "Queues on one child clock",
            Self::UnregisteredTimers => "Timers unregistered with ticks pending",
            Self::UnregisteredSources => "Sources unregistered with values pending",
            Self::UnregisteredClocks => "Clocks unregistered with changes pending",
            Self::DroppedSources => "Sources dropped with values pending",
            Self::TimerThread => "Queues beside a real clock's thread",
            Self::RuntimeTimers => "A runtime's timers, served by an app",
        }
    }
}
