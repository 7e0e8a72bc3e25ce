//! Which timers a runtime has, and how they start.

use allegretto::*;

use crate::rig::*;

#[test]
fn the_four_standard_timers_have_their_rates_and_backlogs() {
    let runtime = idle();
    let timers = runtime.timers().map(|timer| (timer.name(), timer.period(), timer.backlog()));
    let hz = Period::from_hz;
    assert_eq!(
        Vec::from_iter(timers),
        [("game", hz(40), 5), ("menu", hz(125), 1), ("second", hz(1), 1), ("mouse_idle", hz(1), 1)]
    );
}

#[test]
fn ten_seconds_give_each_standard_timer_its_exact_count() {
    let seen = Seen::of(Runtime::builder(), at(10_000));
    let counts = [GAME, MENU, SECOND, MOUSE_IDLE].map(|timer| seen.steps(timer).len());
    assert_eq!(counts, [400, 1250, 10, 1]);
}

#[test]
fn a_named_timer_ticks_beside_the_standard_ones() {
    let seen = Seen::of(Runtime::builder().timer("net", Period::from_millis(300)), at(1000));
    assert_eq!(seen.times("net"), [300, 600, 900].map(ms));
}

#[test]
fn a_new_rate_for_game_keeps_its_backlog_and_its_clock() {
    let builder = Runtime::builder().timer(GAME, Period::from_hz(100));
    let mut runtime = builder.test(Script::new()).unwrap();
    assert_eq!((runtime.timers().count(), runtime.timer(GAME).backlog()), (4, 5));
    assert_eq!(Seen::until(&mut runtime, secs(1)).steps(GAME).len(), 100);
    let _pause = runtime.pause();
    assert_eq!(Seen::until(&mut runtime, secs(2)).steps(GAME).len(), 0);
}

#[test]
fn a_named_timer_has_the_default_backlog_and_zero_counts_as_one() {
    let options = TimerOptions::new(Period::from_hz(5));
    let builder = Runtime::builder().timer("plain", options).timer("zero", options.backlog(0));
    let runtime = builder.test(Script::new()).unwrap();
    assert_eq!(["plain", "zero"].map(|name| runtime.timer(name).backlog()), [1024, 1]);
}

#[test]
fn a_one_shot_on_the_game_clock_fires_once_and_late_by_the_pause() {
    let bomb = TimerOptions::new(Period::from_secs(2)).one_shot().on_game_clock();
    let script = at(1000).lose_focus().wait(secs(5)).gain_focus().wait(secs(9));
    assert_eq!(Seen::of(Runtime::builder().timer("bomb", bomb), script).times("bomb"), [secs(7)]);
}

#[test]
fn time_counts_from_the_build_on_a_clock_that_ran_before() {
    let clock = Clock::manual();
    clock.advance(secs(77));
    let backend = Headless::scripted(at(60).quit());
    let mut runtime = Runtime::builder().clock(&clock).build(backend).unwrap();
    assert_eq!(Seen::until(&mut runtime, secs(1)).times(GAME), [25, 50].map(ms));
    assert_eq!((runtime.elapsed(), runtime.time_played()), (ms(60), ms(60)));
}

#[test]
#[should_panic = r#"no timer is named "gmae"; the runtime has ["game", "menu", "#]
fn an_unknown_name_panics_and_lists_the_timers() {
    idle().take("gmae");
}

#[test]
fn process_zero_cannot_be_watched() {
    let error = Runtime::builder().quit_with_process(0).test(Script::new()).unwrap_err();
    assert!(error.to_string().starts_with("cannot watch process 0: "), "{error}");
}

#[test]
fn a_name_that_tuning_could_mistake_is_refused() {
    for name in ["", " ", "speed", "Game", "mouse-idle", "menu.backlog", &"x".repeat(257)] {
        let built = Runtime::builder().timer(name, Period::from_hz(1)).test(Script::new());
        assert!(matches!(built, Err(BuildError::TimerName(refused)) if refused == name), "{name}");
    }
}
