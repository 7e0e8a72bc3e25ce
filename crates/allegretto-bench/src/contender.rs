//! Who is measured, doing what.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::job::Job;

/// A program that runs in a process of its own. Unless a variant says otherwise, it waits on the
/// four standard timers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Contender {
    /// Our bare event queue.
    Queue(Tuning),
    /// Our runtime, headless.
    Runtime(Tuning),
    Allegro,
    SdlAddTimer,
    CrossbeamTick,
    Tokio,
    Calloop,
    SpinSleep,
    /// A bare absolute sleep: the least CPU that waiting can take.
    SleepFloor,
    /// A pure spin: the least lateness that waiting can have.
    SpinFloor,
    /// Our runtime in an SDL window.
    Window(Pad),
    /// A thread that sleeps until each deadline, and wakes an SDL window's loop with an event.
    PushEvent(Pad),
    /// Our runtime in a window, while keys are pressed.
    Keys,
    /// The same with every timer at 1 Hz, so that no tick helps a key along.
    KeysBetweenTicks,
    /// The same as `Keys`, with frames that take 16 ms.
    KeysInSlowFrames,
    AllegroKeys,
    /// Our runtime in a window, event-driven, while nothing happens.
    Idle,
    /// Our runtime in a window that has lost the focus.
    Background,
    /// This many timers on our queue.
    Crowd(u32),
    AllegroCrowd(u32),
    TokioCrowd(u32),
    /// User events from this many threads, or with none from the consumer's own.
    Events(u32),
    AllegroEvents(u32),
    /// A job of ours at two sizes.
    Growing(Job),
    /// Our queue, with allocations counted.
    CountedQueue,
    /// Our runtime in a window with keys and a mouse, with allocations counted.
    CountedWindow,
}

/// How our waiter departs from its default settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tuning {
    Default,
    NoSpin,
    ShortSlice,
}

/// Whether a virtual gamepad is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pad {
    Absent,
    Open,
}

/// What the harness does to a contender's window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Watches,
    Types,
    TypesAndPoints,
    Leaves,
}

impl Contender {
    /// `None` for a contender with no window.
    pub(crate) fn player(self) -> Option<Player> {
        match self {
            Self::Window(_) | Self::PushEvent(_) | Self::Idle => Some(Player::Watches),
            Self::Keys | Self::KeysBetweenTicks | Self::KeysInSlowFrames | Self::AllegroKeys => {
                Some(Player::Types)
            }
            Self::CountedWindow => Some(Player::TypesAndPoints),
            Self::Background => Some(Player::Leaves),
            _ => None,
        }
    }

    /// How many timers a crowd has.
    pub(crate) fn crowd(self) -> Option<u32> {
        match self {
            Self::Crowd(size) | Self::AllegroCrowd(size) | Self::TokioCrowd(size) => Some(size),
            _ => None,
        }
    }

    /// The Allegro driver's mode and number, for a contender that it runs.
    pub(crate) fn driver_mode(self) -> Option<(&'static str, u32)> {
        match self {
            Self::Allegro => Some(("standard", 0)),
            Self::AllegroKeys => Some(("keys", 0)),
            Self::AllegroCrowd(size) => Some(("crowd", size)),
            Self::AllegroEvents(producers) => Some(("events", producers)),
            _ => None,
        }
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, detail) = match *self {
            Self::Queue(tuning) => ("Our queue", tuning.detail()),
            Self::Runtime(tuning) => ("Our runtime", tuning.detail()),
            Self::Allegro | Self::AllegroKeys => ("Allegro", None),
            Self::SdlAddTimer => ("SDL_AddTimer", None),
            Self::CrossbeamTick => ("crossbeam tick", None),
            Self::Tokio => ("tokio interval", None),
            Self::Calloop => ("calloop", None),
            Self::SpinSleep => ("spin_sleep", None),
            Self::SleepFloor => ("Floor: absolute sleep", None),
            Self::SpinFloor => ("Floor: pure spin", None),
            Self::Window(pad) => ("Our window", pad.detail()),
            Self::PushEvent(pad) => ("SDL_PushEvent", pad.detail()),
            Self::Keys | Self::Background | Self::CountedWindow => ("Our window", None),
            Self::KeysBetweenTicks => ("Our window", Some("timers at 1 Hz".into())),
            Self::KeysInSlowFrames => ("Our window", Some("frames of 16 ms".into())),
            Self::Idle => ("Our window", Some("event-driven and idle".into())),
            Self::Crowd(size) => ("Our queue", Some(timers(size))),
            Self::AllegroCrowd(size) => ("Allegro", Some(timers(size))),
            Self::TokioCrowd(size) => ("tokio", Some(timers(size))),
            Self::Events(count) => ("Our queue", Some(producers(count))),
            Self::AllegroEvents(count) => ("Allegro", Some(producers(count))),
            Self::Growing(job) => (job.name(), None),
            Self::CountedQueue => ("Our queue", None),
        };
        f.write_str(name)?;
        detail.map_or(Ok(()), |detail| write!(f, ", {detail}"))
    }
}

impl Tuning {
    fn detail(self) -> Option<String> {
        match self {
            Self::Default => None,
            Self::NoSpin => Some("spin budget 0".into()),
            Self::ShortSlice => Some("short slice".into()),
        }
    }
}

impl Pad {
    fn detail(self) -> Option<String> {
        (self == Self::Open).then(|| "gamepad".into())
    }
}

fn timers(count: u32) -> String {
    match count / 1_000 {
        thousands @ ..1_000 => format!("{thousands}k timers"),
        thousands => format!("{}M timers", thousands / 1_000),
    }
}

fn producers(count: u32) -> String {
    match count {
        0 => "same thread".into(),
        1 => "1 producer".into(),
        _ => format!("{count} producers"),
    }
}
