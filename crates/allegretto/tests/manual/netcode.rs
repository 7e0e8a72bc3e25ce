//! Adding and holding back steps, steering the rate, and running steps at once.

use std::thread;
use std::time::Duration;

use allegretto::*;

use crate::rig::*;

fn adjusted(steps: &[i64]) -> Runtime {
    let runtime = idle();
    let handle = runtime.handle();
    thread::scope(|scope| {
        scope.spawn(|| steps.iter().for_each(|&steps| handle.adjust_steps(steps)));
    });
    runtime
}

#[test]
fn added_steps_come_at_once_and_leave_the_ticks_alone() {
    let times = Seen::until(&mut adjusted(&[12]), ms(25)).times(GAME);
    assert_eq!(times, [&[Duration::ZERO; 12][..], &[ms(25)]].concat());
}

#[test]
fn held_back_ticks_give_no_steps_and_count_as_discarded() {
    let mut runtime = adjusted(&[-3]);
    assert_eq!(Seen::until(&mut runtime, ms(125)).times(GAME), [100, 125].map(ms));
    assert_eq!(account(&runtime, GAME).discarded, 3);
}

#[test]
fn adjustments_add_up() {
    assert_eq!(Seen::until(&mut adjusted(&[7, -10, 1]), secs(1)).steps(GAME).len(), 38);
}

#[test]
fn added_steps_wait_for_the_end_of_a_pause() {
    let mut runtime = adjusted(&[3]);
    let pause = runtime.pause();
    assert_eq!(Seen::until(&mut runtime, secs(1)).times(GAME), []);
    drop(pause);
    assert_eq!(Seen::until(&mut runtime, ms(1008)).times(GAME), [secs(1); 3]);
}

#[test]
fn a_press_waits_out_the_steps_that_are_held_back() {
    let mut runtime = playing(at(1).tap(Key::A));
    runtime.handle().adjust_steps(-4);
    assert!(runtime.wait_for(GAME).unwrap().input.pressed(Key::A));
}

#[test]
fn steering_keeps_the_phase_and_the_step_has_the_new_period() {
    let mut runtime = idle();
    Seen::until(&mut runtime, ms(40));
    runtime.timer(GAME).steer(Period::from_hz(10));
    assert_eq!(runtime.wait_for(GAME).unwrap().period, Period::from_hz(10));
    assert_eq!(runtime.elapsed(), ms(80));
}

#[test]
fn steering_between_10_and_70_hz_at_every_wait_never_bursts_or_drifts() {
    let mut runtime = idle();
    let (mut expected, mut taken) = (0.0, 0);
    for hz in [10.0, 69.93, 12.5, 70.0, 40.01].into_iter().cycle().take(2000) {
        runtime.timer(GAME).steer(Period::try_from_hz(hz).unwrap());
        let before = runtime.clock().now();
        runtime.wait().unwrap();
        expected += hz * (runtime.clock().now() - before).as_secs_f64();
        let steps = steps(&mut runtime, GAME).len();
        assert!(steps <= 1);
        taken += steps;
    }
    assert!((taken as f64 + runtime.timer(GAME).phase() - expected).abs() < 0.001);
}

#[test]
fn steps_run_at_once_use_no_time_or_tick_and_leave_the_edges() {
    let mut runtime = playing(at(1).press(Key::A));
    ignore_until(&mut runtime, ms(25));
    let mut seen = Vec::new();
    runtime.run_steps(3, |step| {
        assert!(step.input.held(Key::A) && !step.input.pressed(Key::A));
        seen.push((step.number, step.fast_forward));
    });
    assert_eq!(seen, [(1, true), (2, true), (3, false)]);
    let next = runtime.wait_for(GAME).unwrap();
    assert_eq!((next.number, next.count, runtime.elapsed()), (4, 1, ms(25)));
    assert!(next.input.pressed(Key::A));
}

#[test]
fn an_abort_ends_any_number_of_steps_run_at_once() {
    let mut runtime = idle();
    let handle = runtime.handle();
    runtime.run_steps(u64::MAX, |step| {
        if step.number == 7 {
            handle.abort();
        }
    });
    assert_eq!(runtime.report().steps, 7);
}
