//! The schedule's side of the calls on a child clock.

use smallvec::SmallVec;

use super::clock_tree::{ClockCall, ClockKey};
use super::keys::QueueKey;
use super::state::Schedule;
use crate::event::SourceId;
use crate::time::Time;

impl Schedule {
    pub(crate) fn change_clock(&mut self, changed: ClockKey, call: ClockCall, now: Time) {
        let affected: SmallVec<[(ClockKey, QueueKey); 8]> =
            self.clocks.subtree(changed).flat_map(|clock| self.listeners_of(clock)).collect();
        for &(_, key) in &affected {
            self.post(key, now);
        }
        self.clocks.apply(changed, call, now);
        for &(clock, key) in &affected {
            let queue = &mut self.queues[key.index()];
            queue.agenda.clock_changed(clock, &self.clocks);
            queue.watches.may_have_changed(clock);
        }
        for &(_, key) in &affected {
            self.publish_clock_changes(key, now);
        }
    }

    /// Call when the clock's last handle, and so its last timer, is gone.
    pub(crate) fn remove_clock(&mut self, clock: ClockKey) {
        for (_, key) in Vec::from_iter(self.listeners_of(clock)) {
            self.listeners.remove(&(clock, key));
            let queue = &mut self.queues[key.index()];
            queue.agenda.remove_lane(clock);
            if let Some(pending) = queue.watches.remove(clock) {
                queue.add_stale(pending.into(), &mut self.deferred);
            }
        }
        self.clocks.release(clock);
    }

    pub(crate) fn is_watching(&self, queue: QueueKey, clock: ClockKey, id: SourceId) -> bool {
        self.queues[queue.index()].watches.contains(clock, id)
    }

    pub(crate) fn watch(&mut self, queue: QueueKey, clock: ClockKey, id: SourceId) {
        self.queues[queue.index()].watches.add(clock, id, &self.clocks);
        self.listeners.insert((clock, queue));
    }

    /// The caller removes the clock's notices from the queue.
    pub(crate) fn unwatch(&mut self, key: QueueKey, clock: ClockKey) {
        let queue = &mut self.queues[key.index()];
        queue.watches.remove(clock);
        if !queue.agenda.has_lane(clock) {
            self.listeners.remove(&(clock, key));
        }
    }

    /// Posts the changes that a queue has not had yet, and tells it its next deadline.
    pub(super) fn publish_clock_changes(&mut self, key: QueueKey, now: Time) {
        let queue = &mut self.queues[key.index()];
        if !queue.paused && queue.watches.post(&self.clocks, &*queue.destination, now) {
            self.wake_task_later(key);
        }
        self.publish_deadline(key);
    }

    fn listeners_of(&self, clock: ClockKey) -> impl Iterator<Item = (ClockKey, QueueKey)> {
        self.listeners.range((clock, QueueKey(0))..=(clock, QueueKey(u32::MAX))).copied()
    }
}
