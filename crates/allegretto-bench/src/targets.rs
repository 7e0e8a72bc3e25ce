//! What each workload must reach, and what it should then push toward.

use crate::contender::Contender::{self, *};
use crate::contender::{Pad, Tuning};
use crate::metric::Metric::{self, *};
use crate::verdict::Limit::{self, Divided, Fixed, Times};
use crate::verdict::Relation::{self, AtLeast, AtMost, Over, Under};
use crate::verdict::{Rank, Target};
use crate::workload::Workload;

pub(crate) fn targets(workload: Workload) -> Vec<Target> {
    match workload {
        Workload::Frames => Vec::new(),
        Workload::Standard | Workload::Busy => {
            [queue(), runtime(Runtime(Tuning::Default))].concat()
        }
        Workload::Window => [window(Pad::Absent), window(Pad::Open), idle()].concat(),
        Workload::Keys => keys(),
        Workload::Background => vec![must(Background, Cpu, Under, Fixed(0.2))],
        Workload::TenThousand => ten_thousand(),
        Workload::HundredThousand => hundred_thousand(),
        Workload::Events => [0, 1, 4].map(events).concat(),
        Workload::Growth => workload.contenders().iter().map(|&job| growth(job)).collect(),
        Workload::Allocations => [CountedQueue, CountedWindow].map(allocations).concat(),
    }
}

/// The bare queue, on the four standard timers.
fn queue() -> Vec<Target> {
    let ours = Queue(Tuning::Default);
    vec![
        must(ours, RawLateness, AtMost, that_of(SpinSleep)),
        must(ours, RawP99, AtMost, Divided(Allegro, 25.0)),
        must(ours, Cpu, AtMost, Times(SpinSleep, 1.25)),
        push(ours, RawP99, AtMost, that_of(SpinSleep)),
    ]
}

/// A runtime, on the four standard timers.
fn runtime(ours: Contender) -> Vec<Target> {
    vec![
        must(ours, RawP99, AtMost, Divided(Allegro, 10.0)),
        must(ours, Cpu, Under, Times(Allegro, 2.0)),
        push(ours, RawP99, AtMost, that_of(SpinSleep)),
    ]
}

fn window(pad: Pad) -> Vec<Target> {
    let mut targets = runtime(Window(pad));
    targets.extend([
        must(Window(pad), RawP99, Under, that_of(PushEvent(pad))),
        push(Window(pad), RawP99, AtMost, that_of(Runtime(Tuning::Default))),
    ]);
    targets
}

/// Every wake-up of any thread is a context switch.
fn idle() -> Vec<Target> {
    vec![must(Idle, Switches, AtMost, Fixed(15.0)), push(Idle, Switches, AtMost, Fixed(2.0))]
}

fn keys() -> Vec<Target> {
    vec![
        must(Keys, KeysInGameTick, AtLeast, Fixed(99.0)),
        must(Keys, KeysInMenuTick, AtLeast, Fixed(99.0)),
        must(Keys, WorstKeyLatency, AtMost, Fixed(10.0)),
        must(KeysBetweenTicks, WorstKeyLatency, AtMost, Fixed(10.0)),
        must(Keys, KeyLatency, AtMost, Times(AllegroKeys, 2.0)),
        must(KeysBetweenTicks, KeyLatency, AtMost, Times(AllegroKeys, 2.0)),
        must(Keys, KeyP99, AtMost, Fixed(1.0)),
        must(KeysBetweenTicks, KeyP99, AtMost, Fixed(1.0)),
        must(KeysInSlowFrames, PressTimeError, AtMost, Fixed(2.0)),
        push(Keys, KeyLatency, Under, that_of(AllegroKeys)),
        push(Keys, KeyP99, Under, that_of(AllegroKeys)),
        push(KeysInSlowFrames, PressTimeError, AtMost, Fixed(0.5)),
    ]
}

fn ten_thousand() -> Vec<Target> {
    let (ours, allegro) = (Crowd(10_000), AllegroCrowd(10_000));
    vec![
        must(ours, Cpu, AtMost, Divided(allegro, 2.0)),
        must(ours, CreateAndDestroy, AtMost, Divided(allegro, 10.0)),
        keeps_up(ours),
    ]
}

fn hundred_thousand() -> Vec<Target> {
    let (ours, million) = (Crowd(100_000), Crowd(1_000_000));
    vec![
        must(ours, Cpu, AtMost, that_of(TokioCrowd(100_000))),
        must(ours, BytesPerTimer, Under, Fixed(300.0)),
        must(ours, CpuPerTick, AtMost, that_of(Crowd(10_000))),
        keeps_up(ours),
        Target { rank: Rank::Push, ..keeps_up(million) },
        push(million, BytesPerTimer, Under, Fixed(300.0)),
        push(million, CpuPerTick, AtMost, that_of(Crowd(10_000))),
    ]
}

/// CPU that is saved by falling behind is no saving: ticks must come within the shortest period.
fn keeps_up(ours: Contender) -> Target {
    must(ours, RawLateness, Under, Fixed(10_000.0))
}

fn events(producers: u32) -> Vec<Target> {
    vec![
        must(Events(producers), Throughput, Over, that_of(AllegroEvents(producers))),
        push(Events(producers), Throughput, AtLeast, Times(AllegroEvents(producers), 2.0)),
    ]
}

/// Ten times the size leaves room for logarithms and caches, and none for a square.
fn growth(job: Contender) -> Target {
    must(job, Growth, AtMost, Fixed(25.0))
}

fn allocations(ours: Contender) -> Vec<Target> {
    vec![
        must(ours, OurAllocations, AtMost, Fixed(0.0)),
        push(ours, AllAllocations, AtMost, Fixed(0.0)),
    ]
}

fn must(ours: Contender, metric: Metric, relation: Relation, limit: Limit) -> Target {
    Target { rank: Rank::Must, ours, metric, relation, limit }
}

fn push(ours: Contender, metric: Metric, relation: Relation, limit: Limit) -> Target {
    Target { rank: Rank::Push, ..must(ours, metric, relation, limit) }
}

fn that_of(peer: Contender) -> Limit {
    Times(peer, 1.0)
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn every_workload_can_fail_and_runs_the_contenders_that_its_targets_name() {
        for &workload in Workload::value_variants().iter().filter(|&&it| it != Workload::Frames) {
            assert!(targets(workload).iter().any(|target| target.rank == Rank::Must));
            for target in targets(workload) {
                assert!(workload.contenders().contains(&target.ours), "{target:?}");
                if let Times(peer, _) | Divided(peer, _) = target.limit {
                    assert!(workload.contenders().contains(&peer), "{target:?}");
                }
            }
        }
    }
}
