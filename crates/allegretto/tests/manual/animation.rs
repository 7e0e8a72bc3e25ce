//! Animations, on either clock.

use std::time::Duration;

use allegretto::*;

use crate::rig::*;

/// The values of a one-second animation, every half second from its start.
fn values<const N: usize>(shape: impl FnOnce(Animation) -> Animation) -> [f32; N] {
    let clock = Clock::manual();
    let animation = shape(Animation::new(&clock, secs(1)));
    std::array::from_fn(|_| {
        let value = animation.value();
        clock.advance(ms(500));
        value
    })
}

#[test]
fn it_waits_out_its_delay_runs_and_stays_at_the_end() {
    assert_eq!(values(|animation| animation.delay(ms(750))), [0.0, 0.0, 0.25, 0.75, 1.0, 1.0]);
}

#[test]
fn it_repeats_as_often_as_asked_and_zero_counts_as_once() {
    assert_eq!(values(|once| once.repeat(Repeat::Times(2))), [0.0, 0.5, 0.0, 0.5, 1.0, 1.0]);
    assert_eq!(values(|once| once.repeat(Repeat::Times(0))), [0.0, 0.5, 1.0, 1.0]);
    assert_eq!(values(|once| once.repeat(Repeat::Forever)), [0.0, 0.5, 0.0, 0.5, 0.0, 0.5]);
}

#[test]
fn an_alternating_one_ends_where_its_last_run_does() {
    let there_and_back = values(|once| once.repeat(Repeat::Times(2)).alternate());
    assert_eq!(there_and_back, [0.0, 0.5, 1.0, 0.5, 0.0, 0.0]);
}

#[test]
fn every_easing_keeps_the_ends_and_bends_the_middle() {
    use Easing::*;
    for (easing, middle) in
        [(Linear, 0.5), (In, 0.125), (Out, 0.875), (InOut, 0.5), (Overshoot, 1.0875)]
    {
        let [start, half, end] = values(|animation| animation.easing(easing));
        assert_eq!([start, end, easing.apply(-3.0), easing.apply(3.0)], [0.0, 1.0, 0.0, 1.0]);
        assert!((half - middle).abs() < 1e-6, "{easing:?} is {half} half way");
    }
}

#[test]
fn it_finishes_exactly_at_its_end_and_can_begin_again() {
    let clock = Clock::manual();
    let mut animation = Animation::new(&clock, secs(1));
    clock.advance(secs(1) - Duration::from_nanos(1));
    assert!(!animation.is_finished());
    clock.advance(Duration::from_nanos(1));
    assert!(animation.is_finished());
    animation.restart();
    assert_eq!((animation.value(), animation.is_finished()), (0.0, false));
}

#[test]
fn on_the_game_clock_it_resumes_in_place_while_on_the_root_clock_it_kept_going() {
    let mut runtime = playing(at(1000).lose_focus().wait(secs(2)).gain_focus());
    let door = Animation::new(runtime.game_clock(), secs(8));
    let button = Animation::new(runtime.clock(), secs(8));
    for (until, expected) in [(3, (0.125, 0.375)), (4, (0.25, 0.5))] {
        ignore_until(&mut runtime, secs(until));
        assert_eq!((door.value(), button.value()), expected);
    }
}

#[test]
fn no_duration_is_finished_at_once_and_the_longest_never_moves() {
    let clock = Clock::manual();
    let instant = Animation::new(&clock, Duration::ZERO);
    let endless = Animation::new(&clock, Duration::MAX).delay(Duration::MAX);
    assert_eq!((instant.value(), instant.is_finished()), (1.0, true));
    clock.advance(Duration::MAX);
    assert_eq!((endless.value(), endless.is_finished()), (0.0, false));
}
