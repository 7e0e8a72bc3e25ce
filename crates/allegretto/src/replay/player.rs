//! Feeding a recording to the game's half of a runtime, in place of the live half.

use std::time::{Duration, Instant};

use super::codec::{MAX_ENTRIES, Record, fold_hash};
use super::viewer::Viewer;
use super::{EventCodec, Replay, ReplayFault};
use crate::live::Live;
use crate::message::Messages;
use crate::turn::{Entry, Turn};
use crate::{Clock, ManualClock, PauseGuard, QueueEvent, Stop};

/// How long the game's own threads get to emit again an event that was not stored.
const WORKER_PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct Player<T> {
    pub(crate) viewer: Viewer,
    replay: Replay,
    /// The record after those that were played; `None` where the file ends.
    next: Option<Record>,
    events: Option<EventCodec<T>>,
    /// The game's root clock, which is moved to each turn's time.
    clock: ManualClock,
    pause: Option<PauseGuard>,
    messages: Messages,
    interrupted: bool,
}

impl<T> Player<T> {
    /// `wall_clock` is the time of whoever watches.
    pub(crate) fn new(
        mut replay: Replay,
        events: Option<EventCodec<T>>,
        wall_clock: Clock,
        quit_after: Duration,
        messages: Messages,
    ) -> Result<Self, super::ReplayError> {
        Ok(Self {
            viewer: Viewer::new(wall_clock, replay.real_time, quit_after),
            next: replay.next_record()?,
            replay,
            events,
            clock: Clock::manual(),
            pause: None,
            messages,
            interrupted: false,
        })
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    /// Fills `turn` with the next recorded one. `step` is how many game steps have run.
    pub(crate) fn play(
        &mut self,
        live: &mut Live<T>,
        turn: &mut Turn<T>,
        step: u64,
    ) -> Result<(), Stop> {
        turn.times = match self.advance()? {
            Some(Record::Turn(times)) => times,
            Some(Record::End { aborted, .. }) => {
                return Err(if aborted { Stop::Aborted } else { Stop::Quit });
            }
            Some(Record::Hash(_)) => {
                return Err(Stop::Diverged {
                    step,
                    cause: "the game did not check its state there",
                });
            }
            Some(Record::Entry(_)) => {
                return Err(self.replay.damaged("an entry has no turn").into());
            }
            None => {
                let name = &self.replay.name;
                self.messages
                    .inform(format!("{name}: the recording was cut off after step {step}"));
                return Err(Stop::Quit);
            }
        };
        if !self.viewer.wait_until(turn.times.now(), live) {
            self.interrupted = true;
            return Err(Stop::Quit);
        }
        self.clock.advance_to(turn.times.now());
        if self.events.is_some() && live.queue.has_event_sources() {
            live.queue.flush();
        }
        while matches!(self.next, Some(Record::Entry(_)))
            && let Some(Record::Entry(entry)) = self.advance()?
        {
            if turn.entries.len() == MAX_ENTRIES {
                return Err(self.replay.damaged("a turn is too long").into());
            }
            self.follow(&entry, live);
            turn.entries.push(entry.try_map(|json| self.user_event(&json, live))?);
        }
        self.viewer.played(&turn.entries);
        Ok(())
    }

    /// Compares the game's hash with the recorded one, if one was recorded here.
    pub(crate) fn check(&mut self, hash: u64, step: u64) -> Result<(), Stop> {
        match self.next {
            Some(Record::Hash(recorded)) if recorded != fold_hash(hash) => {
                Err(Stop::Diverged { step, cause: "the state hash is not the recorded one" })
            }
            Some(Record::Hash(_)) => self.advance().map(drop),
            _ => Ok(()),
        }
    }

    /// Whether the recorded run ended here, in the middle of a frame, as an abort can make it.
    pub(crate) fn has_ended_at(&self, all_steps: u64) -> bool {
        matches!(self.next, Some(Record::End { steps, .. }) if all_steps >= steps)
    }

    /// Fails if the game has ended by itself where the recorded one went on.
    pub(crate) fn finish(&self, step: u64, all_steps: u64) -> Result<(), Stop> {
        if self.interrupted || self.next.is_none() || self.has_ended_at(all_steps) {
            return Ok(());
        }
        Err(Stop::Diverged { step, cause: "the game ended, and the recording goes on" })
    }

    /// Takes the viewer's input between turns, and says whether to go on.
    pub(crate) fn look(&mut self, live: &mut Live<T>) -> bool {
        self.interrupted |= !self.viewer.look(live);
        !self.interrupted
    }

    /// Takes the next record. The end stays, so that it can be looked at again.
    fn advance(&mut self) -> Result<Option<Record>, Stop> {
        if matches!(self.next, None | Some(Record::End { .. })) {
            return Ok(self.next.clone());
        }
        Ok(std::mem::replace(&mut self.next, self.replay.next_record()?))
    }

    /// Keeps the clocks and timers as they were, for animations, sound and the overlay.
    fn follow(&mut self, entry: &Entry<Vec<u8>>, live: &Live<T>) {
        match *entry {
            Entry::Paused(paused) => self.pause = paused.then(|| live.game_clock.pause()),
            Entry::Speed(speed) => live.game_clock.set_speed(speed),
            Entry::Timer { timer, period, backlog } => {
                live.timers[timer].timer.steer(period);
                live.timers[timer].timer.set_backlog(backlog);
            }
            _ => {}
        }
    }

    fn user_event(&self, json: &[u8], live: &mut Live<T>) -> Result<T, Stop> {
        let value = match (&self.events, json) {
            (Some(codec), [_, ..]) => {
                (codec.decode)(json).map_err(|error| format!("a user event does not fit: {error}"))
            }
            (None, []) => emitted_again(live)
                .ok_or_else(|| "no thread emitted a user event that it has".into()),
            (Some(_), []) => Err("it was made without `recorded_events`".into()),
            (None, [_, ..]) => Err("it was made with `recorded_events`".into()),
        };
        value.map_err(|cause| self.replay.error(ReplayFault::Mismatched(cause)).into())
    }
}

/// The next value from the game's own sources.
fn emitted_again<T>(live: &mut Live<T>) -> Option<T> {
    let since = Instant::now();
    while live.queue.has_event_sources() && since.elapsed() < WORKER_PATIENCE {
        match live.queue.try_next() {
            Some(QueueEvent::User(event)) => return Some(event.value),
            _ => std::thread::sleep(Duration::from_micros(200)),
        }
    }
    None
}
