//! The traits that each type has. This only has to compile.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use allegretto::{
    Account, Animation, BuildError, Builder, Button, CatchUp, ChildClock, Clock, ClockChange,
    ClockError, CursorGuard, Easing, Event, EventQueue, EventSource, FocusPolicy, Frame, Handle,
    Headless, Input, InputEvent, Key, ManualClock, Message, MouseButton, NextInput, Origin, Pacing,
    PadAxis, PadButton, PadId, PauseGuard, Percentiles, Period, PeriodError, Playback, Progress,
    QueueEvent, RecordedTimer, Refusal, Refused, Repeat, Replay, ReplayError, ReplayFault, Report,
    Runtime, Script, Setting, Source, SourceId, Speed, SpeedError, Stall, Step, Stop, Summary,
    Tick, Time, Timer, TimerBuilder, TimerOptions, TimerReport, TimersFile, Tuning, TuningError,
    UserEvent, Waker, sdl,
};

macro_rules! have {
    ([$($bounds:tt)*] $($type:ty),*) => {
        const _: () = {
            const fn check<T: $($bounds)*>() {}
            $(check::<$type>();)*
        };
    };
}

have!([Copy + Ord + Hash + Debug + Send + Sync]
    Period, Speed, Time, SourceId, Key, Button, MouseButton, PadAxis, PadButton, PadId);
have!([Copy + Eq + Debug + Send + Sync]
    Account, CatchUp, ClockChange, Easing, Event, FocusPolicy, InputEvent, NextInput, Pacing, Percentiles, PeriodError,
    Playback, Progress<'static>, QueueEvent, Refusal, Repeat, SpeedError, Stall, Tick, TimerOptions, UserEvent<u8>);
have!([Clone + Eq + Debug + Send + Sync]
    Input, Origin, RecordedTimer, Refused<u8>, ReplayError, ReplayFault, Setting, Step, Summary, TimersFile, TuningError);
have!([Clone + PartialEq + Debug + Send + Sync] Frame, Report, TimerReport);
have!([Clone + Debug + Send + Sync]
    Animation, ChildClock, Clock, EventSource<String>, Handle, Headless, ManualClock, Message, Script, Stop, Timer,
    TimerBuilder, Tuning, Waker, sdl::WindowOptions);
have!([Debug + Send + Sync] CursorGuard, PauseGuard);
have!([Debug + Send] Builder, EventQueue<String>, Replay);
have!([Debug] Runtime, sdl::SdlBackend, sdl::Window);
have!([Error + Send + Sync + 'static]
    BuildError, ClockError, PeriodError, Refusal, Refused<String>, ReplayError, ReplayFault, SpeedError, Stop,
    TuningError, sdl::SdlError);
have!([Default]
    Account, CatchUp, Easing, EventSource<u8>, FocusPolicy, Frame, Headless, Input, Pacing, Percentiles, Playback, Report,
    Script, Speed, Summary, Time, Tuning);
have!([Display] Message, Origin, Report);
have!([Display + FromStr + Copy] Period, Speed);
have!([Source<u8>] ChildClock, EventSource<u8>, Timer);

/// The two crates' types are the same.
pub fn from_the_timer_crate(timer: allegretto_timer::Timer) -> Timer {
    timer
}
