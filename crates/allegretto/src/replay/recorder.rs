//! Making a recording's records.

use std::io;
use std::path::Path;

use super::codec::{Encoder, Interruption, MAX_ENTRIES};
use super::output::{BUFFER_LIMIT, Output};
use super::{EventCodec, header};
use crate::message::Messages;
use crate::timers::TimerPlan;
use crate::turn::Turn;

/// A poll within this many microseconds of a wait is part of a loop that waits.
const POLL_AFTER_WAIT: u64 = 100_000;

#[derive(Debug)]
pub(crate) struct Recorder<T> {
    encoder: Encoder,
    events: Option<EventCodec<T>>,
    output: Output,
    /// The time of the last turn that a wait brought, rather than a poll.
    last_wait: Option<u64>,
    last_turn_was_a_wait: bool,
}

impl<T> Recorder<T> {
    /// With `may_wait`, a slow disk holds the game up rather than ending the recording.
    pub(crate) fn create(
        path: &Path,
        timers: &[TimerPlan],
        game_header: serde_json::Value,
        events: Option<EventCodec<T>>,
        messages: Messages,
        may_wait: bool,
    ) -> io::Result<Self> {
        let header = header::encode(timers, game_header)?;
        if header.len() > header::MAX_BYTES || timers.len() > header::MAX_TIMERS {
            return Err(io::Error::other(
                "a recording's header holds at most 1 MiB and 1,024 timers",
            ));
        }
        Ok(Self {
            encoder: Encoder::new(timers.len()),
            events,
            output: Output::create(path, header, messages, may_wait)?,
            last_wait: None,
            last_turn_was_a_wait: false,
        })
    }

    pub(crate) fn turn(&mut self, turn: &Turn<T>, is_poll: bool) {
        let now = turn.times.elapsed;
        let follows_a_wait = std::mem::replace(&mut self.last_turn_was_a_wait, !is_poll);
        if !is_poll {
            self.last_wait = Some(now);
        } else if follows_a_wait || self.last_wait.is_some_and(|last| now - last < POLL_AFTER_WAIT)
        {
            self.encoder.unpaced();
        }
        self.encoder.turn(turn.times);
        let store = |value: &T| self.events.as_ref().map_or(Ok(Vec::new()), |it| it.encode(value));
        if let Err(error) =
            turn.entries.iter().try_for_each(|entry| self.encoder.entry(entry, store))
        {
            self.output.fail(format!("a user event cannot be stored: {error}"));
        }
        if turn.entries.len() > MAX_ENTRIES || self.encoder.bytes.len() > BUFFER_LIMIT {
            self.output.fail("one wait brought more than a recording can hold".into());
        }
        self.hand_over();
    }

    pub(crate) fn hash(&mut self, hash: u64) {
        self.encoder.hash(hash);
        self.hand_over();
    }

    /// Notes that the game's `call`th call since the last turn found the loop stopped.
    pub(crate) fn interrupted(&mut self, call: u64, cause: &Interruption) {
        self.encoder.interrupted(call, cause);
        self.hand_over();
    }

    /// Returns when all is written, or when it is clear that it will not be.
    pub(crate) fn finish(&mut self, steps: u64, aborted: bool) {
        self.encoder.end(steps, aborted);
        self.hand_over();
        self.output.finish();
    }

    fn hand_over(&mut self) {
        self.output.write(&self.encoder.bytes);
        self.encoder.bytes.clear();
    }
}
