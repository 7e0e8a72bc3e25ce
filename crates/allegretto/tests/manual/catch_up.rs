//! A game that falls behind, with and without the bound.

use allegretto::*;

use crate::rig::*;

fn unbounded(script: Script) -> Runtime {
    let mut runtime = playing(script);
    runtime.set_catch_up(CatchUp::Unbounded);
    runtime
}

#[test]
fn eight_hours_asleep_give_five_steps_and_1_151_995_missed() {
    let mut runtime = idle();
    let steps = steps_after_stall(&mut runtime, secs(8 * 3600));
    assert_eq!((steps.len(), account(&runtime, GAME).missed), (5, 1_151_995));
    assert!(steps.iter().all(|step| !step.fast_forward));
}

#[test]
fn steps_of_30_ms_at_40_hz_see_a_quit_within_five_steps() {
    for catch_up in [CatchUp::Bounded, CatchUp::Unbounded] {
        for quit in (3000..3200).step_by(7) {
            let mut runtime = playing(at(quit).quit());
            runtime.set_catch_up(catch_up);
            let mut late_steps = 0;
            while runtime.wait().is_ok() {
                while runtime.take(GAME).is_some() {
                    late_steps += u32::from(runtime.clock().now().as_duration() >= ms(quit));
                    runtime.clock().stall(ms(30));
                }
            }
            assert!(late_steps <= 5, "{late_steps} steps after a quit at {quit} ms");
        }
    }
}

#[test]
fn a_slow_machine_slows_the_game_and_still_draws() {
    let mut runtime = playing(at(10_000).quit());
    while runtime.wait().is_ok() {
        while runtime.take(GAME).is_some() {
            runtime.clock().stall(ms(50));
        }
        assert!(runtime.take_frame().is_some());
    }
    let Account { delivered, pending, .. } = account(&runtime, GAME);
    assert!((200..=205).contains(&delivered) && pending <= 5, "{delivered}, {pending}");
}

#[test]
fn without_the_bound_every_tick_gets_its_step_in_order() {
    let mut runtime = unbounded(at(0).freeze(secs(10)));
    let seen = Seen::until(&mut runtime, secs(11));
    assert!(seen.steps(GAME).iter().map(|step| step.count).eq(1..=440));
    assert_eq!(account(&runtime, GAME).missed, 0);
}

#[test]
fn all_but_the_last_step_of_a_long_catch_up_are_fast_forward() {
    for (stall, marked) in [(125, 0), (150, 5), (1000, 39)] {
        let seen = Seen::until(&mut unbounded(at(0).freeze(ms(stall))), ms(stall + 100));
        let steps = seen.steps(GAME);
        assert!(
            steps.iter().all(|step| step.fast_forward == (step.number <= marked)),
            "{stall} ms"
        );
    }
}

#[test]
fn a_long_catch_up_serves_input_and_quit_and_draws_ten_frames_a_second() {
    let script = at(0).freeze(secs(100)).wait(ms(500)).tap(Key::A).wait(ms(500)).quit();
    let (mut runtime, mut pressed_at) = (unbounded(script), Vec::new());
    while runtime.wait().is_ok() {
        while let Some(step) = runtime.take(GAME) {
            pressed_at.extend(step.input.pressed(Key::A).then_some(step.number));
            runtime.clock().stall(ms(1));
        }
        runtime.take_frame();
    }
    let report = runtime.finish().unwrap();
    assert_eq!((pressed_at, report.steps, report.frames), (vec![501], 1000, 10));
}

#[test]
fn restoring_the_bound_gives_up_the_rest_of_a_catch_up() {
    let mut runtime = unbounded(Script::new());
    assert_eq!(steps_after_stall(&mut runtime, secs(10)).len(), 5);
    runtime.set_catch_up(CatchUp::Bounded);
    assert_eq!(Seen::until(&mut runtime, ms(10_024)).steps(GAME).len(), 1);
    assert_eq!(account(&runtime, GAME).missed, 394);
}

#[test]
fn holding_back_part_of_a_long_catch_up_skips_its_oldest_ticks() {
    let mut runtime = unbounded(Script::new());
    runtime.clock().stall(secs(1));
    runtime.handle().adjust_steps(-17);
    let seen = Seen::until(&mut runtime, ms(1008));
    assert!(seen.steps(GAME).iter().map(|step| step.count).eq(18..=40));
    assert_eq!(account(&runtime, GAME).discarded, 17);
}
