//! From one run's sample to its figures. Every contender goes through here.

use std::collections::BTreeMap;

use crate::contender::{Contender, Player};
use crate::metric::Metric;
use crate::sample::{Allocations, Sample};
use crate::statistics::Distribution;
use crate::trial::MESSAGES_PER_BLOCK;

pub(crate) type Figures = BTreeMap<Metric, f64>;

const MICROSECOND: f64 = 1e3;
const MILLISECOND: f64 = 1e6;
const SECOND: f64 = 1e9;

pub(crate) fn figures(contender: Contender, sample: &Sample) -> Figures {
    if let Some([small, large]) = sample.job_times.map(|times| times.map(|nanos| nanos as f64)) {
        return Figures::from([
            (Metric::JobTime, large / MILLISECOND),
            (Metric::Growth, large / small),
        ]);
    }
    let seconds = sample.usage.wall as f64 / SECOND;
    let mut figures = Figures::from([
        (Metric::Cpu, 100.0 * sample.usage.cpu as f64 / sample.usage.wall as f64),
        (Metric::Switches, sample.usage.switches as f64 / seconds),
    ]);
    if let Some(allocations) = sample.allocations {
        figures.extend(heap(allocations, sample.ticks));
    } else if contender.player() == Some(Player::Types) {
        figures.extend(keys(sample));
    } else {
        figures.extend(lateness(&sample.lateness).into_iter().flatten());
    }
    if let Some(size) = contender.crowd() {
        figures.extend(crowd(sample, size, seconds));
    }
    figures.extend(sample.events.map(|events| (Metric::Throughput, events as f64 / seconds / 1e6)));
    figures
}

fn lateness(nanos: &[i64]) -> Option<[(Metric, f64); 4]> {
    let all = Distribution::new(nanos.iter().map(|&late| late as f64 / MICROSECOND))?;
    Some([
        (Metric::RawLateness, all.median()),
        (Metric::Lateness, all.median() - all.lowest()),
        (Metric::RawP99, all.p99()),
        (Metric::P99, all.p99() - all.lowest()),
    ])
}

/// Presses are matched by their order. One that never came took for ever.
fn keys(sample: &Sample) -> Figures {
    let since_sent = |instants: &[u64]| {
        Vec::from_iter(sample.keys_sent.iter().enumerate().map(|(index, &sent)| {
            instants.get(index).map_or(f64::INFINITY, |&at| (at as f64 - sent as f64) / MILLISECOND)
        }))
    };
    let Some(latency) = Distribution::new(since_sent(&sample.keys_held)) else {
        return Figures::new();
    };
    let mut figures = Figures::from([
        (Metric::KeyLatency, latency.median()),
        (Metric::KeyP99, latency.p99()),
        (Metric::WorstKeyLatency, latency.highest()),
    ]);
    if !sample.press_times.is_empty() {
        let errors = Distribution::new(since_sent(&sample.press_times).into_iter().map(f64::abs));
        figures.extend(errors.map(|errors| (Metric::PressTimeError, errors.p90())));
    }
    let metrics = [Metric::KeysInGameTick, Metric::KeysInMenuTick];
    for (metric, deadlines) in metrics.into_iter().zip(sample.keys_unseen_until.iter().flatten()) {
        // A press was in time unless a tick due over 1 ms after it went without it.
        let in_time = since_sent(deadlines).into_iter().filter(|&millis| millis <= 1.0).count();
        figures.insert(metric, 100.0 * in_time as f64 / sample.keys_sent.len() as f64);
    }
    figures
}

fn crowd(sample: &Sample, size: u32, seconds: f64) -> impl Iterator<Item = (Metric, f64)> {
    let ticks = sample.ticks as f64;
    let [create, destroy] =
        [sample.create, sample.destroy].map(|nanos| Some(nanos? as f64 / MILLISECOND));
    [
        (Metric::TickRate, Some(ticks / seconds)),
        (Metric::CpuPerTick, Some(sample.usage.cpu as f64 / ticks)),
        (Metric::BytesPerTimer, sample.resident.map(|bytes| bytes as f64 / f64::from(size))),
        (Metric::Create, create),
        (Metric::Destroy, destroy),
        (Metric::CreateAndDestroy, create.zip(destroy).map(|(create, destroy)| create + destroy)),
    ]
    .into_iter()
    .filter_map(|(metric, value)| Some((metric, value?)))
}

/// An allocation is the channel's only if it has a block's size and the ticks can account for it.
fn heap(allocations: Allocations, ticks: u64) -> [(Metric, f64); 2] {
    // The interval may begin in a nearly full block, and the stopwatch leaves out `mouse_idle`.
    let blocks = allocations.block_sized.min(ticks / MESSAGES_PER_BLOCK + 2);
    let rate = |count: u64| 1_000.0 * count as f64 / ticks as f64;
    [
        (Metric::OurAllocations, rate(allocations.all - blocks)),
        (Metric::AllAllocations, rate(allocations.all)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample::Usage;

    const MS: u64 = 1_000_000;

    #[test]
    fn usage_is_a_share_of_one_core_and_a_rate() {
        let usage = Usage { wall: 2_000 * MS, cpu: 30 * MS, switches: 640 };
        let figures = figures(Contender::Allegro, &Sample { usage, ..Sample::default() });
        assert_eq!(figures, Figures::from([(Metric::Cpu, 1.5), (Metric::Switches, 320.0)]));
    }

    #[test]
    fn taking_off_the_best_case_removes_a_constant_offset_of_either_sign() {
        for offset in [0, 160_000, -160_000] {
            let nanos = [1_000, 4_000, 91_000].map(|late| late + offset);
            let figures = Figures::from(lateness(&nanos).unwrap());
            assert_eq!((figures[&Metric::Lateness], figures[&Metric::P99]), (3.0, 90.0));
            assert_eq!(figures[&Metric::RawLateness], 4.0 + offset as f64 / 1e3);
        }
    }

    #[test]
    fn a_press_may_miss_only_a_tick_due_within_a_millisecond() {
        let figures = keys(&Sample {
            keys_sent: vec![10 * MS, 24 * MS],
            keys_held: vec![12 * MS, 28 * MS],
            keys_unseen_until: Some([vec![0, 25 * MS], vec![16 * MS, 24 * MS]]),
            ..Sample::default()
        });
        assert_eq!(Vec::from_iter(figures.into_values()), [3.0, 4.0, 4.0, 100.0, 50.0]);
    }

    #[test]
    fn a_press_time_is_as_wrong_when_it_is_early_as_when_it_is_late() {
        let keys_sent = vec![10 * MS, 20 * MS];
        let figures =
            keys(&Sample { keys_sent, press_times: vec![7 * MS, 21 * MS], ..Sample::default() });
        assert_eq!(figures[&Metric::PressTimeError], 3.0);
    }

    #[test]
    fn a_lost_press_counts_against_the_contender() {
        let figures = keys(&Sample {
            keys_sent: vec![10 * MS, 20 * MS],
            keys_held: vec![11 * MS],
            keys_unseen_until: Some([vec![0], vec![0]]),
            ..Sample::default()
        });
        assert_eq!(figures[&Metric::WorstKeyLatency], f64::INFINITY);
        assert_eq!(figures[&Metric::KeysInGameTick], 50.0);
    }

    #[test]
    fn only_blocks_that_the_ticks_account_for_are_the_channels() {
        let ours = |all, block_sized| heap(Allocations { all, block_sized }, 1_000)[0].1;
        assert_eq!([ours(33, 33), ours(34, 33), ours(1_000, 1_000)], [0.0, 1.0, 966.0]);
    }
}
