//! When a frame is due.

use std::time::Duration;

use crate::{Clock, Period, Time, Timer};

/// During a long catch-up the time goes to the steps, and frames only show that the game is alive.
const FAST_FORWARD_FRAME: Duration = Duration::from_millis(100);

/// Timers that started together drift apart by this little when they rest and resume.
const GIVE_WAY: Duration = Duration::from_micros(200);

/// What ends a wait, and when a frame is due. A [frame cap](crate::Runtime::set_frame_cap) limits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pacing {
    /// Sleeps until something happens, and draws after it, as a tool or a board game would. The
    /// `game`, `menu` and `second` timers rest; your own run on.
    EventDriven,
    /// Sleeps until the next tick or event. Draws at the frame cap, or with no cap after each tick.
    #[default]
    TimerPaced,
    /// Never sleeps unless there is a frame cap, and draws after every wait. On a manual clock each
    /// wait takes a millisecond.
    FreeRunning,
}

#[derive(Debug)]
pub(crate) struct Frames {
    pub(crate) pacing: Pacing,
    pub(crate) cap: Option<Period>,
    /// Whether there is something new to draw.
    pub(crate) stale: bool,
    /// Whether the cap's timer has ticked since the last frame.
    pub(super) ticked: bool,
    timer: Timer,
    drawing: bool,
    gave_way: bool,
    last: Option<Time>,
}

impl Frames {
    pub(super) fn new(clock: &Clock) -> Self {
        Self {
            pacing: Pacing::default(),
            cap: None,
            stale: false,
            ticked: false,
            timer: clock.timer(Period::MAX).name("frame").backlog(1).build(),
            drawing: true,
            gave_way: false,
            last: None,
        }
    }

    pub(super) fn timer(&self) -> &Timer {
        &self.timer
    }

    /// Gives the timer the cap's period, so that it can start together with the others.
    pub(crate) fn set_cap(&mut self, cap: Option<Period>) {
        self.cap = cap;
        self.timer.steer(cap.unwrap_or(Period::MAX));
    }

    pub(super) fn update_timer(&mut self, drawing: bool) {
        self.drawing = drawing;
        if self.pacing == Pacing::EventDriven {
            // Nothing else would draw the first frame.
            self.stale = true;
        }
        if drawing && self.cap.is_some() && self.pacing != Pacing::EventDriven {
            self.timer.resume();
        } else {
            self.timer.stop();
        }
    }

    /// Whether a frame is due without waiting for anything.
    pub(super) fn is_eager(&self) -> bool {
        self.drawing
            && match self.cap {
                None => self.stale || self.pacing == Pacing::FreeRunning,
                Some(_) => {
                    self.stale && self.pacing == Pacing::EventDriven && !self.timer.is_started()
                }
            }
    }

    /// Whether frames follow each other with no wait between them, so that on a manual clock time
    /// would stand still.
    pub(super) fn is_spinning(&self, now: Time, hurry: bool) -> bool {
        self.pacing == Pacing::FreeRunning || (!hurry && self.last == Some(now))
    }

    /// Whether the frame that is due should let a tick that is `ahead` go first. Drawing would make
    /// that tick late, and its step would miss the picture. A frame gives way only once.
    pub(super) fn gives_way(&mut self, ahead: impl FnOnce() -> Duration) -> bool {
        self.gave_way = self.ticked && !self.gave_way && ahead() < GIVE_WAY;
        self.gave_way
    }

    /// Decides whether this turn has a frame.
    pub(super) fn take_due(&mut self, now: Time, fast_forward: bool) -> bool {
        let ticked = std::mem::take(&mut self.ticked) && self.drawing;
        let event_driven = self.pacing == Pacing::EventDriven;
        let due = self.is_eager() || (ticked && (self.stale || !event_driven));
        if event_driven && self.cap.is_some() {
            // The timer runs only while frames follow each other, so an idle loop sleeps.
            if due {
                self.timer.start();
            } else if ticked {
                self.timer.stop();
            }
        }
        if !due || (fast_forward && self.last.is_some_and(|last| now < last + FAST_FORWARD_FRAME)) {
            return false;
        }
        (self.stale, self.last) = (false, Some(now));
        true
    }
}
