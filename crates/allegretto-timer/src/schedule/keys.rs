//! How the handles name their timers and queues in the schedule.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TimerKey(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct QueueKey(pub(super) u32);

impl TimerKey {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl QueueKey {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}
