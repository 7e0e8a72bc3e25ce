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
        Workload::Standard => [standard(Queue), standard(Runtime)].concat(),
        Workload::Busy => [busy(Queue), busy(Runtime)].concat(),
        Workload::Window => [Pad::Absent, Pad::Open].map(window).concat(),
        Workload::Keys => keys(),
        Workload::Background => vec![must(Background, Cpu, Under, Fixed(0.2))],
        Workload::TenThousand => ten_thousand(),
        Workload::HundredThousand => hundred_thousand(),
        Workload::Events => [0, 1, 4].map(events).concat(),
        Workload::Allocations => [CountedQueue, CountedWindow].map(allocations).concat(),
    }
}

fn standard(tuned: fn(Tuning) -> Contender) -> Vec<Target> {
    let (ours, no_spin) = (tuned(Tuning::Default), tuned(Tuning::NoSpin));
    vec![
        Target { or_under: Some(3.0), ..must(ours, Lateness, AtMost, Divided(Allegro, 50.0)) },
        must(ours, Lateness, AtMost, Divided(SpinSleep, 10.0)),
        push(ours, Lateness, AtMost, Divided(Allegro, 200.0)),
        must(ours, Cpu, AtMost, Times(Allegro, 1.25)),
        must(ours, Switches, AtMost, Divided(Allegro, 1.8)),
        push(ours, Cpu, Under, that_of(Allegro)),
        must(no_spin, Lateness, Under, that_of(Allegro)),
        must(no_spin, Cpu, Under, that_of(Allegro)),
        push(no_spin, Lateness, AtMost, that_of(SleepFloor)),
        push(no_spin, Cpu, AtMost, that_of(SleepFloor)),
    ]
}

fn busy(tuned: fn(Tuning) -> Contender) -> Vec<Target> {
    vec![
        must(tuned(Tuning::Default), Lateness, AtMost, Divided(Allegro, 30.0)),
        must(tuned(Tuning::ShortSlice), P99, AtMost, Divided(Allegro, 3.0)),
        push(tuned(Tuning::Default), P99, AtMost, Divided(Allegro, 10.0)),
    ]
}

/// Neither side has an offset to excuse here, so the raw figure has to hold as well.
fn window(pad: Pad) -> Vec<Target> {
    vec![
        must(Window(pad), RawLateness, AtMost, Divided(PushEvent(pad), 50.0)),
        must(Window(pad), Lateness, AtMost, Divided(PushEvent(pad), 50.0)),
        push(Window(pad), Lateness, AtMost, that_of(Runtime(Tuning::Default))),
    ]
}

fn keys() -> Vec<Target> {
    vec![
        must(Keys, KeysInGameTick, AtLeast, Fixed(99.0)),
        must(Keys, KeysInMenuTick, AtLeast, Fixed(99.0)),
        must(Keys, WorstKeyLatency, AtMost, Fixed(10.0)),
        must(KeysBetweenTicks, WorstKeyLatency, AtMost, Fixed(10.0)),
        push(Keys, KeyLatency, AtMost, that_of(AllegroKeys)),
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

fn allocations(ours: Contender) -> Vec<Target> {
    vec![
        must(ours, OurAllocations, AtMost, Fixed(0.0)),
        push(ours, AllAllocations, AtMost, Fixed(0.0)),
    ]
}

fn must(ours: Contender, metric: Metric, relation: Relation, limit: Limit) -> Target {
    Target { rank: Rank::Must, ours, metric, relation, limit, or_under: None }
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
        for &workload in Workload::value_variants() {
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
