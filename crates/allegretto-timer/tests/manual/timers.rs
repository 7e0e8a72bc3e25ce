use std::time::Duration;

use allegretto_timer::{Clock, Period, Time};
use proptest::prelude::*;

use crate::{Rig, at_ms, ms, seeded};

#[test]
fn an_hour_at_60_hz_is_216_000_ticks_though_every_wake_up_is_late() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_hz(60)));
    while rig.clock.now() < at_ms(3_600_000) {
        rig.wait();
        rig.clock.advance(ms(3));
    }
    assert_eq!(rig.account(), [216_000, 0, 0, 0]);
}

#[test]
fn polling_at_60_hz_gets_400_ticks_of_40_hz_in_ten_seconds() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_hz(40)));
    for poll in 1..=600 {
        rig.clock.advance_to(Time::ZERO + Duration::from_secs(poll) / 60);
        rig.drain();
    }
    assert_eq!(rig.account(), [400, 0, 0, 0]);
}

#[test]
fn a_tick_handled_late_does_not_delay_the_next() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_millis(25)));
    rig.clock.advance(ms(32));
    assert_eq!(rig.wait().late, ms(7));
    assert_eq!(rig.wait().deadline, at_ms(50));
}

#[test]
fn thirds_of_a_second_each_give_33_ticks_of_10_ms() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_millis(10)));
    for _ in 0..3 {
        rig.clock.advance(Duration::from_nanos(333_333_333));
        assert_eq!(rig.drain().len(), 33);
    }
}

#[test]
fn setting_the_same_rate_every_millisecond_changes_nothing() {
    let rig = Rig::new(|clock| clock.timer(Period::from_hz(40)));
    for _ in 0..1000 {
        rig.clock.advance(ms(1));
        rig.timer.set_period(Period::from_hz(40));
        rig.timer.steer(Period::from_hz(40));
    }
    assert_eq!(rig.timer.count(), 40);
}

#[test]
fn resume_runs_only_what_was_left_of_the_period() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_secs(1)));
    rig.clock.advance(ms(400));
    rig.timer.stop();
    rig.clock.advance(ms(5000));
    assert_eq!((rig.timer.phase(), rig.timer.remaining()), (0.4, ms(600)));
    rig.timer.resume();
    assert_eq!(rig.wait().deadline, at_ms(6000));
}

#[test]
fn resuming_a_timer_that_never_ran_starts_a_whole_period() {
    let clock = Clock::manual();
    let timer = clock.timer(Period::from_millis(10)).build();
    timer.stop();
    timer.set_period(Period::from_millis(30));
    timer.resume();
    assert_eq!((timer.is_started(), timer.count(), timer.remaining()), (true, 0, ms(30)));
}

#[test]
fn restart_begins_a_whole_period_and_keeps_the_count() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_millis(10)));
    rig.clock.advance(ms(17));
    rig.timer.restart();
    assert_eq!(rig.drain(), [(1, 0)]);
    let tick = rig.wait();
    assert_eq!((tick.count, tick.deadline), (2, at_ms(27)));
}

#[test]
fn a_one_shot_fires_once_and_can_be_started_again() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_millis(10)).one_shot());
    rig.clock.advance(ms(100));
    assert_eq!((rig.drain(), rig.timer.is_started()), (vec![(1, 0)], false));
    rig.timer.start();
    assert_eq!(rig.wait().deadline, at_ms(110));
    assert_eq!(rig.queue.wait_timeout(ms(1000)), None);
}

#[test]
fn a_timer_counts_with_no_queue() {
    let clock = Clock::manual();
    let timer = clock.timer("60000/1001 Hz".parse().unwrap()).name("ntsc").build();
    timer.start();
    clock.advance(Duration::from_secs(1001) - Duration::from_nanos(1));
    assert_eq!(timer.count(), 59_999);
    clock.advance(Duration::from_nanos(1));
    assert_eq!((timer.name(), timer.count()), ("ntsc", 60_000));
}

#[test]
fn ticks_that_a_shorter_period_makes_overdue_are_not_late() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_millis(100)));
    rig.clock.advance(ms(35));
    rig.timer.set_period(Period::from_millis(10));
    let ticks = [(); 4].map(|()| rig.wait()).map(|tick| (tick.deadline, tick.late));
    assert_eq!(ticks, [35, 35, 35, 40].map(|millis| (at_ms(millis), ms(0))));
}

#[test]
fn steering_keeps_the_phase_where_a_new_period_would_burst() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_hz(10)));
    rig.clock.advance(ms(90));
    rig.timer.steer(Period::from_hz(50));
    assert_eq!((rig.drain(), rig.timer.phase()), (vec![], 0.9));
    assert_eq!(rig.wait().deadline, at_ms(92));
}

#[test]
fn steering_to_the_same_period_keeps_even_more_than_a_period_left() {
    let rig = Rig::new(|clock| clock.timer(Period::from_millis(100)));
    rig.timer.stop();
    rig.timer.set_period(Period::from_millis(10));
    rig.timer.steer(Period::from_millis(10));
    assert_eq!(rig.timer.remaining(), ms(100));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn steering_every_frame_counts_the_integral_of_the_rate(
        rates in prop::collection::vec(10.0..70.0_f64, 1..200),
    ) {
        let rig = Rig::new(|clock| clock.timer(Period::from_hz(40)));
        let mut expected = 0.0;
        for hz in rates {
            let before = rig.timer.count();
            rig.timer.steer(Period::try_from_hz(hz).unwrap());
            prop_assert_eq!(rig.timer.count(), before);
            rig.clock.advance(ms(16));
            expected += hz * 0.016;
        }
        prop_assert!((rig.timer.count() as f64 + rig.timer.phase() - expected).abs() < 1e-6);
    }

    #[test]
    fn deadline_n_is_n_periods_rounded_up(secs in 1..5_000_u64, ticks in 1..1_000_000_u64) {
        let mut rig = Rig::new(|clock| clock.timer(Period::try_from_fraction(secs, ticks).unwrap()));
        for n in 1..50 {
            prop_assert_eq!(rig.wait().deadline.as_nanos(), (n * secs * 1_000_000_000).div_ceil(ticks));
        }
    }
}

#[test]
fn a_timer_that_was_shortened_many_times_keeps_only_its_last_deadline() {
    let mut rig = Rig::new(|clock| clock.timer(Period::MAX).one_shot());
    (1..100).rev().for_each(|millis| rig.timer.set_period(Period::from_millis(millis)));
    assert_eq!((rig.wait().deadline, rig.queue.next_deadline()), (at_ms(1), None));
}
