//! The headless backend on a real clock. These assert only what a loaded machine cannot break.

use std::thread;
use std::time::{Duration, Instant};

use allegretto::*;

use crate::rig::*;

#[test]
fn a_script_plays_in_order_and_nothing_comes_early() {
    let (start, script) = (Instant::now(), at(30).hold(Key::A, ms(40)).wait(ms(40)).quit());
    let mut runtime = Runtime::builder().build(Headless::scripted(script)).unwrap();
    let seen = Seen::until(&mut runtime, Duration::MAX);
    assert_eq!(seen.events, [pressed(Key::A), released(Key::A), Event::Input(InputEvent::Quit)]);
    assert!(start.elapsed() >= ms(110) && account(&runtime, GAME).due >= 4);
    for (time, step) in seen.times(GAME).into_iter().zip(seen.steps(GAME)) {
        assert!(time >= ms(25) * step.count as u32);
    }
}

#[test]
fn the_time_limit_is_not_early_and_leaves_no_tick_untaken() {
    let mut runtime = Runtime::builder().quit_after(ms(100)).build(Headless::new()).unwrap();
    Seen::until(&mut runtime, Duration::MAX);
    let Account { due, pending, .. } = account(&runtime, GAME);
    assert!(runtime.elapsed() >= ms(100) && due >= 4 && pending == 0, "{due}, {pending}");
}

#[test]
fn each_call_of_a_handle_wakes_a_loop_that_has_no_timer_to_wake_it() {
    let calls: [fn(&Handle); 4] = [
        Handle::quit,
        Handle::abort,
        |handle| handle.adjust_steps(1),
        |handle| drop(handle.pause()),
    ];
    for call in calls {
        let mut runtime = Runtime::builder().quit_after(secs(60)).build(Headless::new()).unwrap();
        runtime.timers().for_each(Timer::stop);
        runtime.poll().unwrap();
        let handle = runtime.handle();
        thread::spawn(move || {
            // Not needed to pass: it makes it likely that the loop is asleep.
            thread::sleep(ms(20));
            call(&handle);
        });
        let _ = runtime.wait();
        assert!(runtime.elapsed() < secs(60));
    }
}

#[test]
fn a_megahertz_game_timer_leaves_input_quit_and_the_other_timers_served() {
    for (catch_up, speed) in [(CatchUp::Bounded, Speed::NORMAL), (CatchUp::Unbounded, Speed::MAX)] {
        let builder = Runtime::builder().timer(GAME, Period::MIN).quit_after(secs(60));
        let mut runtime = builder.build(Headless::scripted(at(20).tap(Key::A))).unwrap();
        runtime.set_catch_up(catch_up);
        runtime.game_clock().set_speed(speed);
        let (mut presses, mut menu_steps, mut frames) = (0, 0, 0);
        while runtime.wait().is_ok() {
            let game = steps(&mut runtime, GAME);
            assert!(game.len() <= 5);
            presses += game.iter().map(|step| step.input.presses(Key::A)).sum::<u32>();
            menu_steps += steps(&mut runtime, MENU).len();
            frames += runtime.take_frame().iter().count();
            if presses > 0 && menu_steps >= 10 && frames >= 2 {
                runtime.handle().quit();
            }
        }
        assert!(runtime.elapsed() < secs(60) && account(&runtime, GAME).due >= 80_000);
        assert_eq!(presses, 1);
    }
}
