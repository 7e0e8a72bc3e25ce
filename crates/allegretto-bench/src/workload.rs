//! The workloads, and who runs in each.

use std::time::Duration;

use clap::ValueEnum;

use crate::contender::{Contender, Pad, Tuning};
use crate::job::Job;
use crate::trial::Trial;

/// A group of contenders that are compared with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Workload {
    /// Frames on a model of a display
    Frames,
    /// Four standard timers
    Standard,
    /// Four standard timers beside two busy processes
    Busy,
    /// The loop in an SDL window under Xvfb
    Window,
    /// A key press to the loop
    Keys,
    /// Paused in the background
    Background,
    /// 10,000 timers of 10 to 1,000 ms
    #[value(name = "10k")]
    TenThousand,
    /// 100,000 timers and more
    #[value(name = "100k")]
    HundredThousand,
    /// User events
    Events,
    /// 300 and then 3,000 clocks, queues or sources
    Growth,
    /// Heap allocations in the steady loop
    Allocations,
}

impl Workload {
    /// What the command line calls it.
    pub(crate) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    /// Its line in `--help`.
    pub(crate) fn title(self) -> String {
        let help = self.to_possible_value().and_then(|value| value.get_help().cloned());
        help.unwrap_or_default().to_string()
    }

    pub(crate) fn contenders(self) -> &'static [Contender] {
        use Contender::*;
        match self {
            // A model needs no process of its own, and no rounds.
            Self::Frames => &[],
            Self::Standard => &[
                Queue(Tuning::Default),
                Runtime(Tuning::Default),
                Queue(Tuning::NoSpin),
                Runtime(Tuning::NoSpin),
                Allegro,
                SdlAddTimer,
                CrossbeamTick,
                Tokio,
                Calloop,
                SpinSleep,
                SleepFloor,
                SpinFloor,
            ],
            Self::Busy => &[
                Queue(Tuning::Default),
                Runtime(Tuning::Default),
                Queue(Tuning::ShortSlice),
                Runtime(Tuning::ShortSlice),
                Allegro,
                SpinSleep,
            ],
            Self::Window => &[
                Window(Pad::Absent),
                Window(Pad::Open),
                PushEvent(Pad::Absent),
                PushEvent(Pad::Open),
                Idle,
                Runtime(Tuning::Default),
                Allegro,
                SpinSleep,
            ],
            Self::Keys => &[Keys, KeysBetweenTicks, KeysInSlowFrames, AllegroKeys],
            Self::Background => &[Background],
            Self::TenThousand => &[Crowd(10_000), AllegroCrowd(10_000)],
            Self::HundredThousand => {
                &[Crowd(10_000), Crowd(100_000), TokioCrowd(100_000), Crowd(1_000_000)]
            }
            Self::Events => &[
                Events(0),
                AllegroEvents(0),
                Events(1),
                AllegroEvents(1),
                Events(4),
                AllegroEvents(4),
            ],
            Self::Growth => &[
                Growing(Job::Clocks),
                Growing(Job::WatchedClocks),
                Growing(Job::Queues),
                Growing(Job::QueuesOnOneTimer),
                Growing(Job::QueuesOnOneSource),
                Growing(Job::QueuesOnOneClock),
                Growing(Job::UnregisteredTimers),
                Growing(Job::UnregisteredSources),
                Growing(Job::UnregisteredClocks),
                Growing(Job::DroppedSources),
                Growing(Job::TimerThread),
                Growing(Job::RuntimeTimers),
            ],
            Self::Allocations => &[CountedQueue, CountedWindow],
        }
    }

    /// One run of `contender`, measured for `length` or else for this workload's usual time.
    pub(crate) fn trial(self, contender: Contender, length: Option<Duration>) -> Trial {
        // Long enough for a spin margin to settle. It ends clear of any two coinciding deadlines.
        const SETTLE: u64 = 260;
        // The usual lengths let five rounds of everything end within about eight minutes.
        let (warm_up, usual) = match self {
            Self::Standard => (SETTLE, 2_000),
            Self::Busy | Self::Keys => (SETTLE, 2_500),
            Self::Window => (SETTLE, 1_500),
            // The loop turns once a second here, which rounds this up to two whole seconds.
            Self::Background => (SETTLE, 1_900),
            // The tick rate is steady only once the slowest timer has ticked.
            Self::TenThousand | Self::HundredThousand => (1_000, 1_200),
            Self::Frames | Self::Events => (0, 500),
            Self::Growth => (0, 200),
            Self::Allocations => (SETTLE, 1_000),
        };
        let length = length.unwrap_or(Duration::from_millis(usual));
        Trial { contender, warm_up: Duration::from_millis(warm_up), length }
    }
}
