use std::time::Duration;

use allegretto_timer::{Clock, EventSource, Period, Speed, Time};
use proptest::prelude::*;

use crate::{Rig, at_ms, ms, seeded};

const YEAR: Duration = Period::MAX.as_duration();
const NANOSECOND: Duration = Duration::from_nanos(1);
const LARGEST_TERM: u64 = 1 << 62;

#[test]
fn a_year_long_period_is_exact_for_a_century() {
    let mut rig = Rig::new(|clock| clock.timer(Period::MAX));
    for years in 1..=100 {
        assert_eq!(rig.queue.wait_timeout(YEAR - NANOSECOND), None);
        assert_eq!(rig.wait().deadline, Time::ZERO + YEAR * years);
    }
}

#[test]
fn a_century_at_a_megahertz_is_counted_at_once() {
    let mut rig = Rig::new(|clock| clock.timer(Period::MIN).backlog(1));
    rig.clock.advance(YEAR * 100);
    assert_eq!(rig.drain(), [(3_162_240_000_000_000, 3_162_239_999_999_999)]);
}

#[test]
fn the_longest_stall_ends_time_and_nothing_else() {
    let mut rig = Rig::new(|clock| clock.timer(Period::MIN).backlog(1));
    rig.clock.stall(Duration::MAX);
    rig.clock.advance(Duration::MAX);
    assert_eq!((rig.clock.now(), rig.wait().count), (Time::MAX, (u64::MAX / 1000) as i64));

    rig.timer.restart();
    assert_eq!((rig.queue.next_deadline(), rig.timer.remaining().as_nanos()), (None, 1000));
    let source = EventSource::new();
    rig.queue.register(&source);
    source.emit(7).unwrap();
    assert_eq!(rig.queue.wait().into_value(), Some(7));
}

#[test]
fn a_timeout_that_crosses_the_end_of_time_still_ends() {
    let mut rig = Rig::new(|clock| clock.timer(Period::MAX).one_shot());
    rig.clock.advance_to(Time::MAX - ms(1));
    rig.wait();
    assert_eq!(rig.queue.wait_timeout(ms(2)), None);
    rig.clock.advance_to(Time::MAX);
    assert_eq!(rig.queue.wait_timeout(ms(2)), None);
    assert_eq!(rig.queue.wait_timeout(Duration::ZERO), None);
}

#[test]
fn a_count_wraps_at_the_ends_of_i64() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_millis(1)).backlog(2));
    rig.timer.set_count(i64::MAX - 1);
    rig.clock.advance(ms(3));
    assert_eq!(rig.drain(), [(i64::MAX, 0), (i64::MIN + 1, 1)]);
    rig.timer.add_count(-2);
    assert_eq!(rig.timer.count(), i64::MAX);
    rig.timer.add_count(i64::MIN);
    assert_eq!(rig.timer.count(), -1);
}

#[test]
fn the_largest_terms_stay_exact_to_the_end_of_time() {
    let root = Clock::manual();
    let clock = root.child();
    clock.set_speed(Speed::from_fraction(LARGEST_TERM - 1, LARGEST_TERM));
    let period = Period::try_from_fraction(LARGEST_TERM, LARGEST_TERM - 1).unwrap();
    let mut rig = Rig::on(clock.timer(period).backlog(1), root);
    // The period and the speed each round a hair up to a nanosecond.
    assert_eq!(rig.wait().deadline, at_ms(1000) + 2 * NANOSECOND);
    rig.clock.advance_to(Time::MAX);
    assert_eq!((clock.now(), rig.wait().count), (Time::MAX - 4 * NANOSECOND, 18_446_744_073));
}

#[test]
fn steering_between_the_largest_terms_keeps_the_phase() {
    let period = |secs| Period::try_from_fraction(secs, LARGEST_TERM - 1).unwrap();
    let rig = Rig::new(|clock| clock.timer(period(LARGEST_TERM)));
    rig.clock.advance(ms(250));
    rig.timer.steer(period(LARGEST_TERM / 2));
    assert!((rig.timer.phase() - 0.25).abs() < 1e-9);
}

#[test]
fn the_extreme_speeds_are_exact() {
    for (speed, period, deadline) in [
        (Speed::MAX, Period::MIN, NANOSECOND),
        (Speed::MIN, Period::from_secs(1), Duration::from_secs(1000)),
    ] {
        let root = Clock::manual();
        let clock = root.child();
        clock.set_speed(speed);
        assert_eq!(Rig::on(clock.timer(period), root).wait().deadline, Time::ZERO + deadline);
    }
}

/// A timer of 1 s with a backlog of 1, under a thousand clocks of one speed.
fn nested(speed: Speed) -> (Rig, allegretto_timer::ChildClock) {
    let root = Clock::manual();
    let top = root.child();
    let bottom = (1..1000).fold(top.clone(), |parent, _| {
        parent.set_speed(speed);
        parent.child()
    });
    (Rig::on(bottom.timer(Period::from_secs(1)).backlog(1), root), top)
}

#[test]
fn a_pause_reaches_down_a_thousand_nested_clocks() {
    let (mut rig, top) = nested(Speed::NORMAL);
    let pause = top.pause();
    assert_eq!(rig.queue.wait_timeout(ms(5000)), None);
    drop((pause, top));
    assert_eq!(rig.wait().deadline, at_ms(6000));
}

#[test]
fn a_thousand_extreme_speeds_end_time_at_once_or_never_tick() {
    let (mut fast, _) = nested(Speed::MAX);
    let tick = fast.wait();
    assert_eq!((tick.count, tick.deadline), (18_446_744_073, Time::ZERO + NANOSECOND));
    assert_eq!((fast.timer.clock().now(), fast.queue.next_deadline()), (Time::MAX, None));

    let (mut slow, _) = nested(Speed::MIN);
    assert_eq!(slow.queue.wait_timeout(YEAR * 500), None);
    assert_eq!(slow.timer.clock().now(), Time::ZERO);
}

fn extreme_period() -> impl Strategy<Value = Period> {
    let large = |secs, ticks| Period::try_from_fraction(secs, ticks).unwrap();
    prop::sample::select(vec![
        Period::MIN,
        Period::MAX,
        large(LARGEST_TERM, LARGEST_TERM - 1),
        large(LARGEST_TERM - 1, 1 << 38),
        large(LARGEST_TERM / 999_999, LARGEST_TERM - 1),
    ])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_mix_of_extremes_keeps_the_count_and_the_account_together(
        steps in prop::collection::vec((0..9, extreme_period(), any::<u64>(), 0..64), 1..60),
    ) {
        let root = Clock::manual();
        let clock = root.child();
        let mut rig = Rig::on(clock.timer(Period::MIN).backlog(2), root);
        let speeds = [Speed::MIN, Speed::MAX, Speed::from_fraction(LARGEST_TERM, LARGEST_TERM - 1)];
        for (call, period, number, shift) in steps {
            match call {
                0 => rig.timer.set_period(period),
                1 => rig.timer.steer(period),
                2 => rig.timer.stop(),
                3 | 4 => rig.timer.resume(),
                5 => clock.set_speed(speeds[number as usize % 3]),
                6 => rig.queue.flush(),
                _ => rig.clock.advance(Duration::from_nanos(number >> shift)),
            }
            prop_assert_eq!(rig.account().iter().sum::<u64>(), rig.timer.count() as u64);
            prop_assert!((0.0..1.0).contains(&rig.timer.phase()) && !rig.timer.remaining().is_zero());
        }
    }
}
