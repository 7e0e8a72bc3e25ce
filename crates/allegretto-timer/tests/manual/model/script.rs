//! Random calls. Each names its clock, timer, source or queue by a slot, which always holds one.

use std::time::Duration;

use allegretto_timer::{Period, Speed};
use proptest::prelude::*;

pub(super) const CLOCKS: usize = 3;
pub(super) const TIMERS: usize = 4;
pub(super) const SOURCES: usize = 2;
pub(super) const QUEUES: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(super) enum Call {
    Advance(Duration),
    Timer(usize, TimerCall),
    Clock(usize, ClockCall),
    Source(usize, SourceCall),
    Queue(usize, QueueCall),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum TimerCall {
    /// Drops the timer for a new one, on a child clock or else the root.
    Replace {
        clock: Option<usize>,
        period: Period,
        backlog: u32,
        one_shot: bool,
    },
    Start,
    Restart,
    Stop,
    Resume,
    SetPeriod(Period),
    Steer(Period),
    SetCount(i64),
    AddCount(i64),
    SetBacklog(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ClockCall {
    Replace {
        parent: Option<usize>,
    },
    Pause,
    /// Drops one of the guards, of whichever clock.
    Unpause,
    SetSpeed(Speed),
    /// Pauses and resumes often enough to fill a queue's room for this clock.
    Flicker,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum SourceCall {
    Replace,
    Emit(u32),
    SetBacklog(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum QueueCall {
    Replace,
    Register(Member),
    Unregister(Member),
    TryNext,
    Peek,
    DropNext,
    Drain,
    Flush,
    Wait,
    WaitTimeout(Duration),
    WaitReady(Duration),
    WaitPolling(Duration),
    SetPaused(bool),
    SetRefusing(bool),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Member {
    Timer(usize),
    Clock(usize),
    Source(usize),
}

impl Member {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let timers = (0..TIMERS).map(Self::Timer);
        timers.chain((0..CLOCKS).map(Self::Clock)).chain((0..SOURCES).map(Self::Source))
    }
}

pub(super) fn script() -> impl Strategy<Value = Vec<Call>> {
    let call = prop_oneof![
        4 => duration().prop_map(Call::Advance),
        6 => (0..TIMERS, timer_call()).prop_map(|(slot, call)| Call::Timer(slot, call)),
        3 => (0..CLOCKS, clock_call()).prop_map(|(slot, call)| Call::Clock(slot, call)),
        2 => (0..SOURCES, source_call()).prop_map(|(slot, call)| Call::Source(slot, call)),
        7 => (0..QUEUES, queue_call()).prop_map(|(slot, call)| Call::Queue(slot, call)),
    ];
    prop::collection::vec(call, 1..120)
}

/// Mostly whole milliseconds, so that deadlines often coincide.
fn duration() -> impl Strategy<Value = Duration> {
    prop_oneof![
        3 => (0..12_u64).prop_map(Duration::from_millis),
        1 => (0..12_000_000_u64).prop_map(Duration::from_nanos),
    ]
}

fn period() -> impl Strategy<Value = Period> {
    prop_oneof![(2..9_u64).prop_map(Period::from_millis), (60..400_u32).prop_map(Period::from_hz)]
}

fn timer_call() -> impl Strategy<Value = TimerCall> {
    use TimerCall::*;
    let count = || prop_oneof![-9..9_i64, Just(i64::MAX), Just(i64::MIN)];
    let options = (prop::option::of(0..CLOCKS), period(), 0..5_u32, prop::bool::weighted(0.3));
    prop_oneof![
        1 => options.prop_map(|(clock, period, backlog, one_shot)| {
            Replace { clock, period, backlog, one_shot }
        }),
        6 => prop::sample::select(&[Start, Restart, Stop, Resume][..]),
        2 => period().prop_map(SetPeriod),
        2 => period().prop_map(Steer),
        1 => prop_oneof![count().prop_map(SetCount), count().prop_map(AddCount)],
        1 => (0..5_u32).prop_map(SetBacklog),
    ]
}

fn clock_call() -> impl Strategy<Value = ClockCall> {
    use ClockCall::*;
    prop_oneof![
        3 => prop::option::of(0..CLOCKS).prop_map(|parent| Replace { parent }),
        5 => Just(Pause),
        9 => Just(Unpause),
        9 => (1..4_u64, 1..4_u64).prop_map(|(own, parent)| SetSpeed(Speed::from_fraction(own, parent))),
        1 => Just(Flicker),
    ]
}

fn source_call() -> impl Strategy<Value = SourceCall> {
    prop_oneof![
        1 => Just(SourceCall::Replace),
        8 => any::<u32>().prop_map(SourceCall::Emit),
        2 => (0..4_u32).prop_map(SourceCall::SetBacklog),
    ]
}

fn queue_call() -> impl Strategy<Value = QueueCall> {
    use QueueCall::*;
    let member = || prop::sample::select(Vec::from_iter(Member::all()));
    prop_oneof![
        1 => Just(Replace),
        20 => member().prop_map(Register),
        4 => member().prop_map(Unregister),
        30 => prop::sample::select(&[TryNext, Peek, DropNext, Drain, Flush, Wait][..]),
        4 => duration().prop_map(WaitTimeout),
        2 => duration().prop_map(WaitReady),
        2 => duration().prop_map(WaitPolling),
        6 => prop::bool::weighted(0.3).prop_map(SetPaused),
        3 => prop::bool::weighted(0.3).prop_map(SetRefusing),
    ]
}
