//! Timers that are added and removed while the loop runs, or that begin stopped.

use allegretto::*;

use crate::rig::*;

const TEN_HZ: Period = Period::from_hz(10);

#[test]
fn an_added_timer_starts_at_once_and_is_reported() {
    let mut runtime = idle();
    ignore_until(&mut runtime, ms(40));
    runtime.add_timer("wave", TEN_HZ).unwrap();
    assert_eq!(Seen::until(&mut runtime, ms(300)).times("wave"), [140, 240].map(ms));
    assert_eq!(account(&runtime, "wave").delivered, 2);
}

#[test]
fn an_added_timer_on_the_game_clock_pauses_and_holds_what_the_game_holds() {
    let mut runtime = playing(at(0).press(Key::A).move_mouse(3, 4));
    runtime.wait_for(GAME).unwrap();
    runtime.add_timer("wave", TimerOptions::new(TEN_HZ).on_game_clock()).unwrap();
    let pause = runtime.pause();
    ignore_until(&mut runtime, secs(1));
    drop(pause);
    let input = runtime.wait_for("wave").unwrap().input;
    assert_eq!(runtime.elapsed(), ms(1100));
    assert!(input.held(Key::A) && !input.pressed(Key::A) && input.mouse() == (3, 4));
}

#[test]
fn a_removed_timer_gives_nothing_more_and_its_name_is_free() {
    let mut runtime = idle();
    runtime.add_timer("wave", TEN_HZ).unwrap();
    let _clone = runtime.timer("wave").clone();
    ignore_until(&mut runtime, ms(300));
    runtime.clock().stall(ms(300));
    assert_eq!([runtime.remove_timer("wave"), runtime.remove_timer("wave")], [true, false]);
    assert!(runtime.report().timer("wave").is_none());

    runtime.add_timer("wave", Period::from_secs(1)).unwrap();
    assert_eq!(Seen::until(&mut runtime, secs(2)).times("wave"), [ms(1600)]);
}

#[test]
fn a_standard_timer_cannot_be_removed() {
    let mut runtime = idle();
    assert_eq!([GAME, MENU, SECOND, MOUSE_IDLE].map(|name| runtime.remove_timer(name)), [false; 4]);
    assert_eq!(runtime.timers().count(), 4);
}

#[test]
fn a_name_in_use_a_bad_name_and_one_timer_too_many_are_typed_errors() {
    let mut runtime = idle();
    assert_eq!(runtime.add_timer(GAME, TEN_HZ), Err(AddTimerError::NameInUse(GAME.into())));
    for name in ["", "Game", "speed"] {
        assert_eq!(runtime.add_timer(name, TEN_HZ), Err(AddTimerError::BadName(name.into())));
    }
    let error = (0..).find_map(|index| runtime.add_timer(&format!("t{index}"), TEN_HZ).err());
    assert_eq!((error, runtime.timers().count()), (Some(AddTimerError::TooMany), 4096));
    assert!(runtime.remove_timer("t7") && runtime.add_timer("again", TEN_HZ).is_ok());
}

#[test]
fn an_added_timer_is_tuned_from_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let tuning = Tuning::new().file_or_create(folder.path().join("timers.toml")).set("wave=2 Hz");
    let mut runtime =
        Runtime::builder().tuning(tuning).on_message(|_| {}).test(Script::new()).unwrap();
    runtime.add_timer("wave", TEN_HZ).unwrap();
    assert_eq!(Seen::until(&mut runtime, secs(1)).times("wave"), [500, 1000].map(ms));
}

#[test]
fn an_app_is_served_a_timer_that_it_adds_and_may_remove_it_in_its_own_step() {
    struct Waves(Vec<(String, u128)>);
    impl App for Waves {
        fn step(&mut self, runtime: &mut Runtime, step: &Step) -> Result<(), Stop> {
            if step.number == 1 {
                runtime.add_timer("wave 0", TEN_HZ).unwrap();
                runtime.clock().stall(ms(250));
            }
            Ok(())
        }

        fn timer(&mut self, runtime: &mut Runtime, name: &str, _: &Step) -> Result<(), Stop> {
            self.0.push((name.into(), runtime.elapsed().as_millis()));
            runtime.remove_timer(name);
            runtime
                .add_timer(&format!("wave {}", self.0.len()), TEN_HZ)
                .map_err(|it| runtime.fail(it))
        }
    }
    let mut waves = Waves(Vec::new());
    playing(at(400).quit()).run(&mut waves).unwrap();
    assert_eq!(waves.0, [("wave 0".into(), 275), ("wave 1".into(), 375)]);
}

#[test]
fn a_timer_can_begin_stopped() {
    let stopped = TimerOptions::new(TEN_HZ).stopped();
    let mut runtime = Runtime::builder().timer("declared", stopped).test(Script::new()).unwrap();
    runtime.add_timer("added", stopped).unwrap();
    runtime.load(|_| Ok::<_, Stop>(()), |_| Ok(())).unwrap();
    for (name, until) in [("declared", 1000), ("added", 2000)] {
        assert_eq!(Seen::until(&mut runtime, ms(until)).times(name), []);
        assert!(!runtime.is_timer_running(name));
        runtime.timer(name).start();
        assert!(runtime.is_timer_running(name));
        assert_eq!(Seen::until(&mut runtime, ms(until + 100)).times(name), [ms(until + 100)]);
    }
}
