//! Reading a recording record by record, and checking the game against it. This never waits.

use super::Replay;
use super::codec::{Interruption, MAX_ENTRIES, Record, short_hash};
use crate::replay_error::{ReplayError, ReplayFault};
use crate::stop::Stop;
use crate::turn::{Entry, Times};
use allegretto_timer::Time;

#[derive(Debug)]
pub(crate) struct Player {
    replay: Replay,
    /// The record after those that were played; `None` where the file ends.
    next: Option<Record>,
    /// How many entries of this turn were taken.
    entries: usize,
}

/// When the game's next wait gets its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Upcoming {
    /// It is a turn that was recorded at this time.
    At(Time),
    Now,
}

impl Player {
    pub(crate) fn new(mut replay: Replay) -> Result<Self, ReplayError> {
        Ok(Self { next: replay.next_record()?, replay, entries: 0 })
    }

    pub(crate) fn name(&self) -> &str {
        &self.replay.name
    }

    pub(crate) fn is_in_real_time(&self) -> bool {
        self.replay.real_time
    }

    pub(crate) fn upcoming(&self) -> Upcoming {
        match self.next {
            Some(Record::Turn(times)) => Upcoming::At(times.now()),
            _ => Upcoming::Now,
        }
    }

    /// Gives the next turn's times, or `None` if the recording was cut off here. `step` is how many
    /// game steps have run.
    pub(crate) fn begin_turn(&mut self, step: u64) -> Result<Option<Times>, Stop> {
        self.entries = 0;
        if self.next == Some(Record::Unpaced) {
            self.advance()?;
        }
        match self.advance()? {
            None => Ok(None),
            Some(Record::Turn(times)) => Ok(Some(times)),
            Some(Record::End { aborted: true, .. }) => Err(Stop::Aborted),
            Some(Record::End { .. }) => Err(Stop::Quit),
            Some(Record::Interrupted { cause, .. }) => Err(cause.into()),
            Some(Record::Hash(_)) => {
                Err(Stop::Diverged { step, cause: "the game did not check its state there" })
            }
            Some(Record::Entry(_) | Record::Unpaced) => {
                Err(self.replay.damaged("an entry has no turn").into())
            }
        }
    }

    /// Whether the turn's next entry is a user event whose value was not stored. `None` at its end.
    pub(crate) fn next_entry_needs_value(&self) -> Option<bool> {
        match &self.next {
            Some(Record::Entry(entry)) => {
                Some(matches!(entry, Entry::User(value) if value.is_empty()))
            }
            _ => None,
        }
    }

    /// Call only while the turn has another entry.
    pub(crate) fn take_entry(&mut self) -> Result<Entry<Vec<u8>>, Stop> {
        self.entries += 1;
        match self.advance()? {
            Some(Record::Entry(entry)) if self.entries <= MAX_ENTRIES => Ok(entry),
            _ => Err(self.replay.damaged("a turn is too long").into()),
        }
    }

    /// What stopped the recorded run, if that was by the game's `call`th call since the last turn.
    pub(crate) fn interruption_by(&mut self, call: u64) -> Result<Option<Interruption>, Stop> {
        match &self.next {
            Some(Record::Interrupted { call: recorded, cause }) if call >= *recorded => {
                let cause = cause.clone();
                self.advance().map(|_| Some(cause))
            }
            _ => Ok(None),
        }
    }

    /// Compares the game's hash with the recorded one, if one was recorded here.
    pub(crate) fn check(&mut self, hash: u64, step: u64) -> Result<(), Stop> {
        match self.next {
            Some(Record::Hash(recorded)) if recorded != short_hash(hash) => {
                Err(Stop::Diverged { step, cause: "the state hash is not the recorded one" })
            }
            Some(Record::Hash(_)) => self.advance().map(drop),
            _ => Ok(()),
        }
    }

    /// Whether the recorded run ended once its timers had given `all_steps` steps.
    pub(crate) fn has_ended_at(&self, all_steps: u64) -> bool {
        matches!(self.next, Some(Record::End { steps, .. }) if all_steps >= steps)
    }

    /// Fails if the game has ended by itself where the recorded one went on.
    pub(crate) fn finish(&self, step: u64, all_steps: u64) -> Result<(), Stop> {
        match self.next {
            None | Some(Record::Interrupted { .. }) => Ok(()),
            _ if self.has_ended_at(all_steps) => Ok(()),
            _ => Err(Stop::Diverged { step, cause: "the game ended, and the recording goes on" }),
        }
    }

    /// The error for a recording that is whole, and not this game's.
    pub(crate) fn mismatch(&self, cause: String) -> Stop {
        self.replay.error(ReplayFault::Mismatched(cause)).into()
    }

    /// Takes the next record. The end stays, so that it can be looked at again.
    fn advance(&mut self) -> Result<Option<Record>, Stop> {
        if matches!(self.next, None | Some(Record::End { .. })) {
            return Ok(self.next.clone());
        }
        Ok(std::mem::replace(&mut self.next, self.replay.next_record()?))
    }
}
