//! Update flags: waiting for one, taking, forcing and discarding.

use std::time::Duration;

use allegretto::*;

use crate::rig::*;

#[test]
fn waiting_for_a_timer_gives_its_steps_at_their_deadlines() {
    let mut runtime = idle();
    for number in 1..=3 {
        let step = runtime.wait_for(GAME).unwrap();
        assert_eq!((step.number, step.count, step.missed), (number, number as i64, 0));
        assert_eq!((runtime.elapsed(), step.period), (ms(25 * number), Period::from_hz(40)));
    }
}

#[test]
fn a_wait_raises_only_the_flags_that_are_due_and_taking_lowers_them() {
    let mut runtime = idle();
    runtime.wait().unwrap();
    assert_eq!([GAME, MENU, MENU].map(|timer| runtime.take(timer).is_some()), [false, true, false]);
}

#[test]
fn deadlines_that_coincide_come_in_one_wait() {
    let mut runtime = idle();
    Seen::until(&mut runtime, ms(992));
    runtime.wait().unwrap();
    assert_eq!(
        [GAME, MENU, SECOND, MOUSE_IDLE].map(|timer| steps(&mut runtime, timer).len()),
        [1; 4]
    );
}

#[test]
fn polling_passes_no_time() {
    let mut runtime = idle();
    runtime.poll().unwrap();
    assert_eq!((runtime.elapsed(), runtime.take(MENU)), (Duration::ZERO, None));
}

#[test]
fn what_a_nested_loop_ignores_waits_for_the_outer_one_within_its_backlog() {
    let mut runtime = idle();
    runtime.wait_for(SECOND).unwrap();
    let steps = steps(&mut runtime, GAME);
    let steps = Vec::from_iter(steps.iter().map(|step| (step.count, step.missed)));
    assert_eq!(steps, [(1, 0), (2, 0), (3, 0), (4, 0), (40, 35)]);
}

#[test]
fn a_stall_folds_into_one_step_when_the_backlog_is_one() {
    let mut runtime = idle();
    runtime.timer(GAME).set_backlog(1);
    let steps = steps_after_stall(&mut runtime, ms(110));
    assert_eq!((steps.len(), steps[0].count, steps[0].missed), (1, 4, 3));
}

#[test]
fn a_forced_flag_gives_one_step_without_a_tick() {
    let mut runtime = idle();
    runtime.force(SECOND);
    runtime.force(SECOND);
    let steps = steps(&mut runtime, SECOND);
    assert_eq!((steps.len(), steps[0].count, account(&runtime, SECOND).due), (1, 0, 0));
}

#[test]
fn forcing_a_raised_flag_adds_no_step() {
    let mut runtime = idle();
    ignore_until(&mut runtime, ms(25));
    runtime.force(GAME);
    assert_eq!(steps(&mut runtime, GAME).len(), 1);
}

#[test]
fn a_forced_flag_ends_one_wait_and_stays_raised() {
    let mut runtime = idle();
    runtime.force(SECOND);
    for expected in [0, 8] {
        runtime.wait().unwrap();
        assert_eq!(runtime.elapsed(), ms(expected));
    }
    assert!(runtime.take(SECOND).is_some());
}

#[test]
fn a_forced_step_advances_a_paused_game_by_one() {
    let mut runtime = idle();
    let _pause = runtime.pause();
    runtime.force(GAME);
    assert_eq!(Seen::until(&mut runtime, secs(1)).steps(GAME).len(), 1);
}

#[test]
fn discarding_drops_pending_steps_and_their_presses_and_counts_them() {
    let mut runtime = playing(at(10).tap(Key::ENTER));
    ignore_until(&mut runtime, ms(200));
    runtime.discard(GAME);
    let Account { due, missed, discarded, pending, .. } = account(&runtime, GAME);
    assert_eq!((due, missed, discarded, pending), (8, 3, 5, 0));
    assert!(!runtime.wait_for(GAME).unwrap().input.pressed(Key::ENTER));
    assert!(runtime.wait_for(MENU).unwrap().input.pressed(Key::ENTER));
}

#[test]
fn a_stopped_timer_gives_no_steps_and_resumes_in_phase() {
    let mut runtime = idle();
    Seen::until(&mut runtime, ms(400));
    runtime.timer(SECOND).stop();
    assert_eq!(Seen::until(&mut runtime, ms(5400)).times(SECOND), []);
    runtime.timer(SECOND).resume();
    assert_eq!(Seen::until(&mut runtime, ms(6400)).times(SECOND), [secs(6)]);
}

#[test]
fn ticks_that_no_screen_takes_are_told_apart_from_those_missed_by_falling_behind() {
    let missed_and_ignored = |runtime: &Runtime| {
        let game = runtime.report().timer(GAME).cloned().unwrap();
        (game.account.missed, game.ignored)
    };
    let mut runtime = idle();
    ignore_until(&mut runtime, secs(1));
    assert_eq!(missed_and_ignored(&runtime), (35, 35));
    runtime.discard(GAME);
    assert_eq!(steps_after_stall(&mut runtime, secs(1)).len(), 5);
    assert_eq!(missed_and_ignored(&runtime), (70, 35));
    // A game that takes fewer steps than come is falling behind too.
    for _ in 0..10 {
        runtime.clock().stall(ms(50));
        runtime.wait().unwrap();
        runtime.take(GAME).unwrap();
    }
    assert_eq!(missed_and_ignored(&runtime), (76, 35));
}
