//! What ends a wait, and when a frame is due.

use std::time::Duration;

use allegretto::*;

use crate::rig::*;

fn paced(pacing: Pacing, cap: Option<u32>) -> Builder {
    Runtime::builder().pacing(pacing).frame_cap(cap.map(Period::from_hz))
}

#[test]
fn timer_paced_draws_after_each_tick() {
    let seen = Seen::of(Runtime::builder(), at(3).tap(Key::A).wait(ms(30)));
    assert_eq!(seen.frame_times(), [8, 16, 24, 25, 32].map(ms));
}

#[test]
fn a_frame_is_taken_once() {
    let mut runtime = idle();
    runtime.wait().unwrap();
    assert_eq!(
        [runtime.take_frame(), runtime.take_frame()].map(|frame| Some(frame?.number)),
        [Some(1), None]
    );
}

#[test]
fn free_running_draws_after_every_wait_and_steps_at_the_same_rate() {
    let seen = Seen::of(paced(Pacing::FreeRunning, None), at(1000));
    assert_eq!((seen.waits, seen.frames.len(), seen.steps(GAME).len()), (1000, 1000, 40));
}

#[test]
fn event_driven_draws_at_the_start_and_after_each_event_and_otherwise_sleeps() {
    let seen = Seen::of(paced(Pacing::EventDriven, None), at(5000).tap(Key::A).wait(secs(60)));
    // The one at a second follows the tick that hides the cursor.
    assert_eq!((seen.waits, seen.frame_times()), (3, [0, 1, 5].map(secs).into()));
}

#[test]
fn event_driven_keeps_the_games_own_timers_running() {
    let builder = paced(Pacing::EventDriven, None).timer("blink", Period::from_hz(2));
    let seen = Seen::of(builder, at(2000));
    assert_eq!([GAME, MENU, SECOND, "blink"].map(|timer| seen.steps(timer).len()), [0, 0, 0, 4]);
}

#[test]
fn event_driven_with_a_cap_spaces_a_burst_and_draws_its_end() {
    let burst = (1..=30).fold(at(100), |script, x| script.move_mouse(x, 0).wait(ms(1)));
    let seen = Seen::of(paced(Pacing::EventDriven, Some(50)), burst.wait(ms(800)));
    assert_eq!(seen.frame_times(), [0, 100, 120, 140].map(ms));
}

#[test]
fn requesting_frame_after_frame_animates_an_event_driven_loop() {
    for (cap, expected) in [(Some(50), 6), (None, 101)] {
        let mut runtime = paced(Pacing::EventDriven, cap).test(Script::new()).unwrap();
        let fade = Animation::new(runtime.clock(), ms(100));
        let mut frames = 0;
        while !fade.is_finished() && frames < 1000 {
            runtime.wait().unwrap();
            if runtime.take_frame().is_some() {
                frames += 1;
                runtime.request_frame();
            }
        }
        assert_eq!(frames, expected);
    }
}

#[test]
fn the_pacing_can_be_switched_while_running_and_no_tick_is_owed() {
    let mut runtime = paced(Pacing::EventDriven, None).test(Script::new()).unwrap();
    Seen::until(&mut runtime, secs(1));
    runtime.set_pacing(Pacing::TimerPaced);
    assert_eq!(Seen::until(&mut runtime, ms(1050)).times(GAME), [1025, 1050].map(ms));
}

#[test]
fn a_cap_gives_exactly_its_rate_above_or_below_the_timers() {
    for pacing in [Pacing::TimerPaced, Pacing::FreeRunning] {
        for cap in [30, 144] {
            assert_eq!(Seen::of(paced(pacing, Some(cap)), at(2000)).frames.len(), 2 * cap as usize);
        }
    }
}

#[test]
fn the_cap_can_be_set_changed_and_lifted_while_running() {
    let mut runtime = idle();
    for (second, cap, frames) in
        [(1, None, 160), (2, Some(30), 30), (3, Some(60), 60), (4, None, 160)]
    {
        runtime.set_frame_cap(cap.map(Period::from_hz));
        assert_eq!(Seen::until(&mut runtime, secs(second)).frames.len(), frames, "at {cap:?}");
    }
}

#[test]
fn setting_the_same_cap_at_every_wait_changes_nothing() {
    let (mut runtime, mut frames) = (idle(), 0);
    while runtime.elapsed() < secs(1) {
        runtime.set_frame_cap(Period::from_hz(60));
        runtime.wait().unwrap();
        frames += runtime.take_frame().iter().count();
    }
    assert_eq!(frames, 60);
}

#[test]
fn forty_hertz_drawn_at_sixty_steps_0_1_1_and_blends_two_thirds_one_third_0() {
    let mut runtime = paced(Pacing::TimerPaced, Some(60)).test(Script::new()).unwrap();
    for (expected, blend) in
        [(0, 2.0 / 3.0), (1, 1.0 / 3.0), (1, 0.0)].into_iter().cycle().take(600)
    {
        let mut taken = 0;
        let frame = loop {
            runtime.wait().unwrap();
            taken += steps(&mut runtime, GAME).len();
            if let Some(frame) = runtime.take_frame() {
                break frame;
            }
        };
        assert_eq!((taken, frame.blend), (expected, blend), "in frame {}", frame.number);
    }
}

#[test]
fn the_blend_holds_still_in_a_pause() {
    let mut runtime = idle();
    Seen::until(&mut runtime, ms(40));
    let _pause = runtime.pause();
    assert!(Seen::until(&mut runtime, secs(1)).frames.iter().all(|(_, frame)| frame.blend == 0.6));
}

#[test]
fn the_deltas_of_the_frames_add_up_to_the_time_even_across_a_stall() {
    let seen = Seen::of(paced(Pacing::TimerPaced, Some(60)), at(300).freeze(ms(200)).wait(ms(500)));
    assert_eq!(seen.frames.iter().map(|(_, frame)| frame.delta).sum::<Duration>(), secs(1));
}

#[test]
fn a_frame_due_just_before_a_tick_comes_with_that_ticks_step() {
    let builder = Runtime::builder().frame_cap(Period::from_micros(24_900));
    let mut runtime = builder.test(Script::new()).unwrap();
    while runtime.take_frame().is_none() {
        runtime.wait().unwrap();
    }
    assert_eq!(runtime.elapsed().as_micros(), 25_000);
    assert!(runtime.take(GAME).is_some());
}
