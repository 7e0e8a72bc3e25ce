//! A test fails, and says why, where a real loop would wait for ever.

use std::thread;

use allegretto::*;

use crate::rig::*;

#[track_caller]
fn assert_starved<T: std::fmt::Debug>(result: Result<T, Stop>, cause: &str) {
    assert!(matches!(&result, Err(Stop::Starved(text)) if text.contains(cause)), "{result:?}");
}

#[test]
fn waiting_for_a_stopped_timer_fails_and_so_does_finishing() {
    let mut runtime = idle();
    runtime.timer(MENU).stop();
    assert_starved(runtime.wait_for(MENU), r#"timer "menu" is stopped"#);
    assert_starved(runtime.wait(), "is stopped");
    assert_starved(runtime.finish(), "is stopped");
}

#[test]
fn waiting_for_game_in_a_pause_fails_once_the_script_is_over() {
    let mut runtime = playing(at(0).lose_focus().wait(secs(3)).tap(Key::A));
    assert_starved(runtime.wait_for(GAME), r#"timer "game" is on the paused game clock"#);
    assert_eq!(runtime.elapsed(), secs(3));
}

#[test]
fn waiting_with_no_timer_running_fails() {
    let mut runtime = idle();
    runtime.timers().for_each(Timer::stop);
    assert_starved(runtime.wait(), "no timer is running");
}

#[test]
fn a_loop_that_never_quits_fails_a_minute_after_its_script_under_any_pacing() {
    for pacing in [Pacing::TimerPaced, Pacing::FreeRunning] {
        let mut runtime = Runtime::builder().pacing(pacing).test(at(5000)).unwrap();
        while runtime.wait().is_ok() && runtime.elapsed() < secs(66) {}
        assert_eq!(runtime.elapsed().as_secs(), 65, "{pacing:?}");
        assert_starved(runtime.finish(), "a minute after its script ended");
    }
}

#[test]
fn a_worker_gets_real_time_to_end_the_wait() {
    let mut runtime = idle();
    runtime.timers().for_each(Timer::stop);
    let source = runtime.event_source();
    thread::spawn(move || source.emit(()));
    runtime.wait().unwrap();
    assert_eq!(runtime.next_event(), Some(Event::User(())));
    assert_starved(runtime.wait(), "no timer is running");
}
