//! When a frame is due, as a pure function of what it is told.

mod cap_timer;

use std::time::Duration;

use allegretto_timer::{Period, Time};

use crate::switches::Pacing;
use cap_timer::CapTimer;

/// During a long catch-up the time goes to the steps, and frames only show that the game is alive.
const FAST_FORWARD_FRAME: Duration = Duration::from_millis(100);

/// A frame lets a tick go first that is due this soon. Timers that started together drift apart by
/// less when they rest and resume.
const GIVE_WAY: Duration = Duration::from_micros(200);

/// What decides when frames come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rules {
    pub(crate) pacing: Pacing,
    pub(crate) cap: Option<Period>,
    /// False while loading, and in the background.
    pub(crate) drawing: bool,
}

/// A frame that has fallen due.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Due {
    /// Whether it follows a time in which none could be drawn.
    pub(crate) after_gap: bool,
}

#[derive(Debug)]
pub(crate) struct Frames {
    rules: Rules,
    cap_timer: CapTimer,
    /// Since when there has been something new to draw.
    stale_since: Option<Time>,
    /// The deadline of the tick that the frame which is due has given way to.
    postponed_to: Option<Time>,
    last_frame: Option<Time>,
    gap: bool,
}

impl Frames {
    /// No frame is due until the rules are set.
    pub(crate) fn new() -> Self {
        Self {
            rules: Rules::default(),
            cap_timer: CapTimer::new(Period::MAX),
            stale_since: None,
            postponed_to: None,
            last_frame: None,
            gap: false,
        }
    }

    pub(crate) fn set_rules(&mut self, rules: Rules, now: Time) {
        self.rules = rules;
        self.gap |= !rules.drawing;
        self.cap_timer.steer(rules.cap.unwrap_or(Period::MAX), now);
        let runs = rules.drawing && rules.cap.is_some() && !self.is_event_driven();
        self.cap_timer.set_running(runs, now);
        if self.is_event_driven() {
            // Nothing else would draw the first frame.
            self.mark_stale(now);
        }
    }

    /// Notes that there is something new to draw.
    pub(crate) fn mark_stale(&mut self, now: Time) {
        self.stale_since.get_or_insert(now);
    }

    /// When the next frame is due. `None` if something has to happen first.
    pub(crate) fn next_due(&self) -> Option<Time> {
        let Rules { pacing, cap, drawing } = self.rules;
        let due = match (pacing, cap) {
            _ if !drawing => None,
            (Pacing::FreeRunning, None) => Some(Time::ZERO),
            (_, None) => self.stale_since,
            (Pacing::EventDriven, Some(_)) => {
                Some(self.stale_since?).max(self.cap_timer.deadline())
            }
            (_, Some(_)) => self.cap_timer.deadline(),
        };
        Some(due?).max(self.postponed_to)
    }

    /// Whether a frame is due and nothing makes it wait, so that frames can follow each other with
    /// no time between them.
    pub(crate) fn is_unlimited(&self) -> bool {
        self.rules.cap.is_none() && self.next_due().is_some()
    }

    pub(crate) fn last_frame(&self) -> Option<Time> {
        self.last_frame
    }

    /// Decides whether the turn at `now` has a frame. `next_tick` gives the next tick's deadline.
    pub(crate) fn take_due(
        &mut self,
        now: Time,
        fast_forward: bool,
        next_tick: impl FnOnce() -> Option<Time>,
    ) -> Option<Due> {
        self.next_due().filter(|&due| due <= now)?;
        if self.rules.cap.is_some() {
            // Drawing would make that tick late, and its step would miss the picture.
            if self.postponed_to.take().is_none()
                && let Some(tick) = next_tick().filter(|&tick| tick < now + GIVE_WAY)
            {
                self.postponed_to = Some(tick);
                return None;
            }
            self.pass_cap_deadline(now);
        }
        if fast_forward && self.last_frame.is_some_and(|last| now < last + FAST_FORWARD_FRAME) {
            return None;
        }
        (self.stale_since, self.last_frame) = (None, Some(now));
        Some(Due { after_gap: std::mem::take(&mut self.gap) })
    }

    /// An event-driven loop keeps the cap's rhythm only while its frames have to wait for it.
    fn pass_cap_deadline(&mut self, now: Time) {
        if self.is_event_driven() && self.stale_since > self.cap_timer.deadline() {
            self.cap_timer.restart(now);
        } else {
            self.cap_timer.pass(now);
        }
    }

    fn is_event_driven(&self) -> bool {
        self.rules.pacing == Pacing::EventDriven
    }
}
