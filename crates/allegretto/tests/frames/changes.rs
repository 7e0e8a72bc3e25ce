//! Frames through changes of the display, the load and the game's own switches.

use std::task::Waker;
use std::time::Duration;

use allegretto::*;
use test_display::{Game, PresentMode, Scene, Style};

use crate::{fresh, score, settled, smooth};

fn sixty(mode: PresentMode) -> Scene {
    Scene::new(59.94, mode)
}

#[test]
fn a_new_refresh_rate_is_followed_within_three_seconds_even_if_nothing_reports_it() {
    for mode in PresentMode::ALL {
        for (from, to) in [(59.94, 143.86), (143.86, 59.94), (119.88, 59.94), (59.94, 119.88)] {
            // Nothing in how presents return shows a faster display if they never wait, or if they
            // come late enough to meet every second refresh of it.
            let never_blocks = mode == PresentMode::NeverBlocks;
            let locked = || fresh().lock_to_display(true);
            let cases = [
                (smooth(), true),
                (locked(), true),
                (smooth(), never_blocks),
                (locked(), never_blocks || to == 2.0 * from),
            ];
            for (builder, reported) in cases {
                let scene = Scene { cost: (1.0, 3.0), ..Scene::new(from, mode) };
                let mut game = Game::new(builder, scene, Style::Wrapped);
                game.play(3_000.0);
                game.display.scene.hz = to;
                if reported {
                    game.reported_hz.set(to.round() as u32);
                }
                game.play(3_000.0);
                let score = score(&mut game, 2.0);
                let case = format!("{mode:?}, {from} to {to}, {reported}: {score:?}");
                assert!((score.rate / to - 1.0).abs() < 0.01, "{case}");
                assert!(score.median_error < 0.05, "{case}");
            }
        }
    }
}

#[test]
fn turning_vsync_off_does_not_lift_the_cap() {
    for builder in [smooth(), fresh()] {
        let mut game = settled(builder, sixty(PresentMode::Queue(2)), Style::Wrapped);
        game.display.scene.mode = PresentMode::NeverBlocks;
        game.play(2_000.0);
        let frames = game.frames.len();
        game.play(10_000.0);
        assert!((599..=601).contains(&(game.frames.len() - frames)));
    }
}

#[test]
fn slow_frames_take_every_second_refresh_of_a_double_buffer_at_full_game_speed() {
    let mut game =
        settled(fresh().lock_to_display(true), sixty(PresentMode::Queue(1)), Style::Wrapped);
    game.display.scene.cost = (18.0, 24.0);
    game.play(2_000.0);
    let missed = game.runtime.report().missed_refreshes;
    let score = score(&mut game, 10.0);
    assert!((score.rate - 29.97).abs() < 0.1 && score.p99_error < 0.15, "{score:?}");
    assert!(score.drift.abs() < 0.0002, "{score:?}");
    let report = game.runtime.report();
    assert!(!report.locked && (298..=302).contains(&(report.missed_refreshes - missed)));
}

#[test]
fn after_an_overload_frames_are_fresh_and_locked_again() {
    for mode in PresentMode::ALL {
        for style in [Style::Wrapped, Style::TrueTimes] {
            let mut game = settled(fresh().lock_to_display(true), sixty(mode), style);
            let before = score(&mut game, 5.0);
            game.display.scene.cost = (10.0, 24.0);
            game.play(5_000.0);
            assert!(!game.runtime.report().locked, "{mode:?}, {style:?}");
            game.display.scene.cost = sixty(mode).cost;
            game.play(20_000.0);
            let after = score(&mut game, 5.0);
            let case = format!("{mode:?}, {style:?}: {before:?}, {after:?}");
            assert!(game.runtime.report().locked && after.median_error < 0.05, "{case}");
            let has_a_known_phase = mode != PresentMode::NeverBlocks || style == Style::TrueTimes;
            assert!(!has_a_known_phase || after.latency < before.latency + 1.0, "{case}");
        }
    }
}

#[test]
fn a_frame_cap_holds_on_any_display() {
    for mode in PresentMode::ALL {
        for (cap, rate) in [(30, 30.0), (50, 50.0), (60, 59.94), (144, 59.94)] {
            for style in [Style::Wrapped, Style::TrueTimes] {
                let builder = smooth().frame_cap(Period::from_hz(cap));
                let score = score(&mut settled(builder, sixty(mode), style), 10.0);
                assert!((score.rate - rate).abs() < 0.3, "{mode:?}, {style:?}, {cap}: {score:?}");
            }
        }
    }
}

#[test]
fn in_a_pause_the_picture_holds_and_in_slow_motion_it_is_smooth() {
    for builder in [smooth(), fresh().lock_to_display(true)] {
        let scene = sixty(PresentMode::Queue(1));
        let mut game = settled(builder, scene, Style::Wrapped);
        let pause = game.runtime.pause();
        game.play(100.0);
        let paused = game.frames.len();
        game.play(1_000.0);
        let frames = &game.frames[paused..];
        assert!(frames.len() >= 59);
        for (steps, frame) in frames {
            assert_eq!((*steps, frame.blend), (frames[0].0, frames[0].1.blend));
            assert!(frame.game_delta.is_zero() && frame.delta > Duration::from_millis(16));
        }

        drop(pause);
        game.runtime.game_clock().set_speed(Speed::from_fraction(1, 4));
        game.play(1_000.0);
        let slow = game.frames.len();
        game.play(2_000.0);
        let place = |(steps, frame): &(u64, Frame)| *steps as f64 + f64::from(frame.blend);
        for [earlier, later] in game.frames[slow..].array_windows() {
            assert!((place(later) - place(earlier) - 0.25).abs() < 0.002, "{earlier:?}, {later:?}");
            assert!((later.1.game_delta.as_secs_f64() * 240.0 - 1.0).abs() < 0.005, "{later:?}");
        }
        assert!(game.frames.array_windows().all(|[earlier, later]| place(later) >= place(earlier)));
    }
}

#[test]
fn a_load_costs_no_missed_refresh_and_no_long_delta() {
    for mode in PresentMode::ALL {
        let mut game = settled(fresh().lock_to_display(true), sixty(mode), Style::Wrapped);
        let (clock, frames) = (game.runtime.clock().clone(), game.frames.len());
        let job = |_: &mut Loading<'_>| {
            clock.stall(Duration::from_millis(2_345));
            Ok(())
        };
        game.runtime.load(|_| Ok(()), job).unwrap();
        game.play(2_000.0);
        assert!(game.frames[frames..].iter().all(|(_, frame)| frame.delta.as_millis() < 40));
        let report = game.runtime.report();
        assert_eq!((report.locked, report.missed_refreshes), (true, 0), "{mode:?}");
    }
}

#[test]
fn the_timers_file_changes_the_timing_while_the_game_runs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("timers.toml");
    write_atomically(&path, "frame_timing = \"plain\"\n").unwrap();
    let (sender, messages) = std::sync::mpsc::channel();
    let builder =
        smooth().tuning(Tuning::new().file(&path)).on_message(move |_| _ = sender.send(()));
    let mut game = settled(builder, sixty(PresentMode::Queue(1)), Style::Wrapped);
    assert!(score(&mut game, 5.0).p99_error > 1.0);

    write_atomically(&path, "frame_timing = \"fresh\"\nlock_to_display = true\n").unwrap();
    messages.recv_timeout(Duration::from_secs(60)).unwrap();
    game.play(5_000.0);
    assert!(score(&mut game, 5.0).latency < 10.5 && game.runtime.report().locked);
}

#[test]
fn a_game_that_stops_wrapping_its_present_gets_plain_frames_again() {
    let scene = sixty(PresentMode::NeverBlocks);
    let mut game = settled(smooth().lock_to_display(true), scene, Style::TrueTimes);
    game.style = Style::Unwrapped;
    game.play(1_000.0);
    let frames = game.frames.len();
    game.play(5_000.0);
    let report = game.runtime.report();
    assert!((299..=301).contains(&(game.frames.len() - frames)));
    assert_eq!((report.locked, report.refresh_hz), (false, None));
}

#[test]
fn true_times_that_make_no_sense_are_ignored() {
    let mut game = settled(fresh(), sixty(PresentMode::Queue(1)), Style::Wrapped);
    let start = game.now();
    while game.now() < start + 5_000.0 {
        game.play(1.0);
        let number = game.frames.last().unwrap().1.number;
        for (number, time) in [(number, Time::MAX), (number, Time::ZERO), (u64::MAX, Time::ZERO)] {
            game.runtime.presented(number, time);
        }
    }
    let score = game.display.score(start);
    assert!(score.p99_error < 0.15 && score.repeats == 0.0, "{score:?}");
}

#[test]
fn a_host_gets_the_same_frames_as_a_blocking_loop() {
    for mode in [PresentMode::Queue(1), PresentMode::NeverBlocks] {
        let game = || Game::new(fresh().lock_to_display(true), sixty(mode), Style::Wrapped);
        let (mut blocking, mut hosted) = (game(), game());
        blocking.play(5_000.0);
        while hosted.frames.len() < blocking.frames.len() {
            let sleep = hosted.runtime.next_wake(Waker::noop()).unwrap();
            hosted.runtime.clock().stall(sleep);
            hosted.runtime.poll().unwrap();
            hosted.take_turn();
        }
        assert_eq!(hosted.frames, blocking.frames);
    }
}

#[test]
fn a_recording_replays_the_smoothed_frames_exactly() {
    for (mode, lock) in [(PresentMode::Queue(3), false), (PresentMode::Queue(1), true)] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.replay");
        let scene = Scene { spikes: true, ..sixty(mode) };
        let builder = fresh().lock_to_display(lock).record(&path, &());
        let mut game = Game::new(builder, scene, Style::Wrapped);
        game.play(30_000.0);
        let live = std::mem::take(&mut game.frames);
        drop(game);

        let mut game =
            Game::new(smooth().replay(Replay::open(&path).unwrap()), scene, Style::Wrapped);
        game.play(f64::INFINITY);
        game.frames.iter_mut().for_each(|(_, frame)| frame.skippable = false);
        assert_eq!(game.frames, live);
    }
}
