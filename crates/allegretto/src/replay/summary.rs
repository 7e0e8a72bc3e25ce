//! What a recording holds, without the game.

use std::time::Duration;

use allegretto_timer::Period;

use super::Replay;
use super::codec::Record;
use crate::replay_error::ReplayError;
use crate::turn::Entry;

/// A shorter gap than this is a slow frame, even if a fast timer misses ticks in it.
const SHORTEST_STALL: Duration = Duration::from_millis(50);

/// What a recording holds, from [`Replay::summarize`]. The default is for tests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The real time that it spans.
    pub length: Duration,
    /// How long the game clock ran.
    pub time_played: Duration,
    /// Whether it has its end. One from a process that was killed does not.
    pub complete: bool,
    /// The game's own header, as JSON.
    pub header: String,
    /// Its timers, the standard ones first.
    pub timers: Vec<RecordedTimer>,
    /// How many stalls it has.
    pub stalls: u64,
    /// The ten longest of them, longest first.
    pub longest_stalls: Vec<Stall>,
    /// How many frames fell due.
    pub frames: u64,
    /// How many input events it has.
    pub inputs: u64,
    /// How many user events it has.
    pub user_events: u64,
    /// How often the game clock paused.
    pub pauses: u64,
    /// How many state hashes it has.
    pub hashes: u64,
}

/// One timer in a [`Summary`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedTimer {
    /// The timer's name.
    pub name: String,
    /// Its period at the start.
    pub first_period: Period,
    /// Its period at the end.
    pub last_period: Period,
    /// How often its period changed.
    pub rate_changes: u64,
    /// How many of its ticks fell due.
    pub due: u64,
    /// How many of those were missed because the loop did not wait in time.
    pub missed: u64,
}

/// At least 50 ms between two waits, in which some timer missed a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stall {
    /// When it began, from the start of the timers.
    pub start: Duration,
    /// How long it lasted.
    pub length: Duration,
}

impl Replay {
    /// Reads the whole recording, which also checks it, and says what it holds.
    pub fn summarize(mut self) -> Result<Summary, ReplayError> {
        let timers = self.timers.iter().map(|plan| RecordedTimer {
            name: plan.name.clone(),
            first_period: plan.period,
            last_period: plan.period,
            rate_changes: 0,
            due: 0,
            missed: 0,
        });
        let mut summary = Summary {
            header: self.game_header.to_string(),
            timers: timers.collect(),
            ..Summary::default()
        };
        // The time before this turn, until a missed tick shows that it was a stall.
        let mut gap = None;
        let mut was_paused = false;
        while let Some(record) = self.next_record()? {
            match record {
                Record::Turn(times) => {
                    let start = std::mem::replace(
                        &mut summary.length,
                        Duration::from_micros(times.elapsed),
                    );
                    summary.time_played = Duration::from_micros(times.played);
                    gap = Some(Stall { start, length: summary.length - start });
                }
                Record::Entry(Entry::Paused(paused)) => {
                    summary.pauses += u64::from(paused && !was_paused);
                    was_paused = paused;
                }
                Record::Entry(entry) => summary.count(&entry, &mut gap),
                Record::Hash(_) => summary.hashes += 1,
                Record::Unpaced | Record::Interrupted { .. } => {}
                Record::End { .. } => return Ok(Summary { complete: true, ..summary }),
            }
        }
        Ok(summary)
    }
}

impl Summary {
    fn count(&mut self, entry: &Entry<Vec<u8>>, gap: &mut Option<Stall>) {
        match *entry {
            Entry::Tick { timer, missed, .. } => {
                self.timers[timer.0].due += 1 + missed;
                self.timers[timer.0].missed += missed;
                if let Some(stall) = gap.take_if(|gap| missed > 0 && gap.length >= SHORTEST_STALL) {
                    self.stalls += 1;
                    let place =
                        self.longest_stalls.partition_point(|other| other.length >= stall.length);
                    self.longest_stalls.insert(place, stall);
                    self.longest_stalls.truncate(10);
                }
            }
            Entry::Timer { timer, period, .. } => {
                let timer = &mut self.timers[timer.0];
                timer.rate_changes +=
                    u64::from(std::mem::replace(&mut timer.last_period, period) != period);
            }
            Entry::Frame { .. } => self.frames += 1,
            Entry::Input(_) => self.inputs += 1,
            Entry::User(_) => self.user_events += 1,
            _ => {}
        }
    }
}
