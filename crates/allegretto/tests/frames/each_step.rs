//! Exactly one frame for each game step, as an emulator needs.

use std::time::Duration;

use allegretto::*;

fn emulator(script: Script) -> Runtime {
    let builder = Runtime::builder().timer(GAME, "60.0988".parse::<Period>().unwrap());
    builder.frame_cap(Period::from_hz(50)).frame_timing(FrameTiming::EachStep).test(script).unwrap()
}

#[test]
fn each_step_has_one_frame_through_steering_stalls_and_adjustments() {
    let second = Duration::from_secs(1);
    let mut runtime =
        emulator(Script::new().wait(second).freeze(second / 15).wait(4 * second).quit());
    let mut random = fastrand::Rng::with_seed(3);
    while runtime.wait().is_ok() {
        let steps = std::iter::from_fn(|| runtime.take(GAME)).count();
        let frame = runtime.take_frame();
        assert_eq!(steps, frame.iter().count());
        if let Some(frame) = frame {
            assert_eq!(frame.blend, 1.0);
            runtime.timer(GAME).steer(Period::try_from_hz(59.0 + 2.0 * random.f64()).unwrap());
            match frame.number {
                100 => runtime.handle().adjust_steps(7),
                200 => runtime.handle().adjust_steps(-3),
                _ => {}
            }
        }
    }
    let report = runtime.finish().unwrap();
    assert!(report.steps > 300 && report.frames == report.steps, "{report:?}");
    assert_eq!(report.timer(GAME).unwrap().account.missed, 0);
}

#[test]
fn in_a_pause_frames_come_at_the_cap_so_that_a_menu_can_be_drawn() {
    let mut runtime = emulator(Script::new().wait(Duration::from_millis(1001)).quit());
    let _pause = runtime.pause();
    while runtime.wait().is_ok() {
        runtime.take_frame();
    }
    assert_eq!(runtime.finish().unwrap().frames, 50);
}
