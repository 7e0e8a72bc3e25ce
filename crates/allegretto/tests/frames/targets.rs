//! How smooth and how fresh frames are, at random rates.

use allegretto::FrameTiming;
use test_display::{Game, PresentMode, Scene, Style};

use crate::{WARM_UP, fresh, score, settled, smooth};

const BLOCKING: [PresentMode; 4] = [
    PresentMode::Queue(1),
    PresentMode::Queue(2),
    PresentMode::Queue(3),
    PresentMode::VariableRefresh,
];

/// A scene for each mode at some usual rates, and at one that is not.
fn scenes(modes: &[PresentMode]) -> Vec<Scene> {
    let mut random = fastrand::Rng::with_seed(12);
    let mut scenes = Vec::new();
    for &mode in modes {
        for hz in [48.0, 59.94, 143.86, 239.76, f64::from(random.u32(49..240)) + 0.05] {
            let game_hz = random.choice([40, 60]).unwrap();
            scenes.push(Scene { game_hz, seed: random.u64(..), ..Scene::new(hz, mode) });
        }
    }
    scenes
}

/// A 60 Hz game on displays near that rate.
fn near_sixty(modes: &[PresentMode]) -> impl Iterator<Item = Scene> {
    let rates = [59.94, 60.05].into_iter().zip(1..);
    rates.flat_map(|(hz, seed)| {
        modes.iter().map(move |&mode| Scene { seed, ..Scene::new(hz, mode) })
    })
}

#[test]
fn smooth_frames_advance_by_whole_refreshes_with_no_repeat_or_drift() {
    for scene in scenes(&PresentMode::ALL) {
        let score = score(&mut settled(smooth(), scene, Style::Wrapped), 20.0);
        let most_repeats = if scene.mode == PresentMode::NeverBlocks { 30.0 } else { 1.0 };
        assert!(score.p99_error <= 0.15 && score.repeats <= most_repeats, "{scene:?}: {score:?}");
        // One slip of a refresh is a drift over so short a run, if the rate cannot be measured.
        let most_drift = if scene.mode == PresentMode::NeverBlocks { 0.0012 } else { 0.0002 };
        assert!(score.drift.abs() <= most_drift, "{scene:?}: {score:?}");
    }
}

#[test]
fn spikes_spoil_fewer_than_one_smooth_frame_in_a_hundred() {
    for scene in scenes(&PresentMode::ALL) {
        let scene = Scene { spikes: true, ..scene };
        let score = score(&mut settled(smooth(), scene, Style::Wrapped), 30.0);
        assert!(score.p99_error <= 0.15, "{scene:?}: {score:?}");
    }
}

#[test]
fn the_deltas_are_whole_refreshes_and_add_up_to_real_time() {
    let scene = Scene::new(59.94, PresentMode::Queue(2));
    let mut game = settled(smooth(), scene, Style::Wrapped);
    let settled = game.frames.len();
    game.play(20_000.0);
    let millis = |delta: std::time::Duration| delta.as_secs_f64() * 1000.0;
    for (_, frame) in &game.frames[settled..] {
        let errors = [frame.delta, frame.game_delta].map(|delta| millis(delta) - scene.period());
        assert!(errors.iter().all(|error| error.abs() < 0.02), "{frame:?}");
    }
    let total = game.frames.iter().map(|(_, frame)| millis(frame.delta)).sum::<f64>();
    assert!((0.0..2.0 * scene.period()).contains(&(game.now() - total)));
    let report = game.runtime.report();
    assert!((report.refresh_hz.unwrap() / scene.hz - 1.0).abs() < 0.0005, "{report:?}");
    assert_eq!((report.locked, report.missed_refreshes), (false, 0));
}

#[test]
fn a_locked_game_has_one_step_in_every_frame_at_its_own_period() {
    for scene in near_sixty(&BLOCKING) {
        for builder in [smooth(), fresh()] {
            let mut game = settled(builder.lock_to_display(true), scene, Style::Wrapped);
            let score = score(&mut game, 20.0);
            assert!(score.uneven == 0.0 && game.runtime.report().locked, "{scene:?}: {score:?}");
            let step = game.runtime.wait_for(allegretto::GAME).unwrap();
            assert_eq!(step.period, allegretto::Period::from_hz(60));
        }
    }
}

#[test]
fn a_lock_takes_multiples_and_fractions_and_nothing_further_off() {
    let cases = [
        (119.88, 60, Some([1, 0, 1, 0])),
        (59.94, 120, Some([2; 4])),
        (239.76, 60, Some([1, 0, 0, 0])),
        (59.75, 60, Some([1; 4])),
        (59.5, 60, None),
        (59.94, 40, None),
    ];
    for (hz, game_hz, pattern) in cases {
        let scene = Scene { game_hz, ..Scene::new(hz, PresentMode::Queue(2)) };
        let mut game = settled(smooth().lock_to_display(true), scene, Style::Wrapped);
        let settled = game.frames.len();
        let score = score(&mut game, 5.0);
        assert_eq!(game.runtime.report().locked, pattern.is_some(), "{scene:?}");
        assert!(score.p99_error <= 0.15, "{scene:?}: {score:?}");
        if let Some(pattern) = pattern {
            let steps = game.frames[settled..].array_windows().map(|[a, b]| b.0 - a.0);
            let mut steps = steps.skip_while(|&steps| steps == 0).zip(pattern.iter().cycle());
            assert!(steps.all(|(steps, &expected)| steps == expected), "{scene:?}");
        }
    }
}

#[test]
fn fresh_and_locked_frames_show_input_within_ten_and_a_half_milliseconds() {
    for scene in near_sixty(&[PresentMode::Queue(1), PresentMode::VariableRefresh]) {
        let score = score(&mut settled(fresh().lock_to_display(true), scene, Style::Wrapped), 30.0);
        assert!(score.latency <= 10.5 && score.repeats <= 12.0, "{scene:?}: {score:?}");
    }
}

#[test]
fn with_true_times_they_do_so_through_any_queue() {
    let modes = [1, 2, 3].map(PresentMode::Queue);
    for scene in near_sixty(&modes).chain(near_sixty(&[PresentMode::NeverBlocks])) {
        let mut game = settled(fresh().lock_to_display(true), scene, Style::TrueTimes);
        let score = score(&mut game, 30.0);
        assert!(score.latency <= 10.5 && score.repeats <= 2.0, "{scene:?}: {score:?}");
        assert!((game.runtime.report().refresh_hz.unwrap() - scene.hz).abs() < 0.001);
    }
}

#[test]
fn an_overloaded_game_repeats_hardly_more_pictures_than_with_plain_frames() {
    for mode in PresentMode::ALL {
        let scene = Scene { cost: (10.0, 24.0), ..Scene::new(59.94, mode) };
        let plain = smooth().frame_timing(FrameTiming::Plain);
        let plain = score(&mut settled(plain, scene, Style::Unwrapped), 60.0);
        for style in [Style::Wrapped, Style::TrueTimes] {
            for builder in [smooth(), fresh().lock_to_display(true)] {
                let score = score(&mut settled(builder, scene, style), 60.0);
                assert!(
                    score.repeats <= 1.15 * plain.repeats,
                    "{mode:?}, {style:?}: {score:?}, {plain:?}"
                );
                assert!(score.drift.abs() < 0.002, "{mode:?}, {style:?}: {score:?}");
            }
        }
    }
}

#[test]
fn a_slow_copy_is_not_taken_for_a_display_and_does_not_hide_one() {
    for mode in [PresentMode::NeverBlocks, PresentMode::Queue(1)] {
        for cost in [(3.0, 3.0), (2.0, 6.0)] {
            let scene = Scene { cost, copy_cost: 4.0, ..Scene::new(59.94, mode) };
            let mut game = settled(fresh(), scene, Style::Wrapped);
            let score = score(&mut game, 20.0);
            assert!(score.p99_error <= 0.15 && score.repeats <= 6.1, "{scene:?}: {score:?}");
            assert_eq!(
                game.runtime.report().refresh_hz.is_some(),
                mode != PresentMode::NeverBlocks
            );
        }
    }
}

#[test]
fn fresh_frames_leave_time_for_the_copy_under_faked_vsync() {
    for (seed, least_copy) in [(1, 1.0), (2, 3.0), (3, 6.0)] {
        let scene = Scene { cost: (0.2, 0.5), seed, ..Scene::new(62.5, PresentMode::Faked) };
        let mut game = Game::new(fresh(), scene, Style::Wrapped);
        game.reported_hz.set(60);
        let mut random = fastrand::Rng::with_seed(seed);
        while game.now() < WARM_UP + 20_000.0 {
            // Most copies are quick, and a few take twice as long.
            game.display.scene.copy_cost = least_copy * (1.0 + random.f64().powi(3));
            game.play(1.0);
        }
        let score = game.display.score(WARM_UP);
        assert!(score.repeats == 0.0 && (score.rate - 62.5).abs() < 0.1, "{least_copy}: {score:?}");
    }
}
