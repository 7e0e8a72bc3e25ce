//! The ways that a loop ends.

use std::thread;
use std::time::Duration;

use allegretto::*;

use crate::rig::*;

#[test]
fn a_quit_unwinds_nested_loops_and_stays() {
    fn nest(runtime: &mut Runtime, depth: u32) -> Result<(), Stop> {
        loop {
            runtime.wait_for(MENU)?;
            if depth < 10 {
                nest(runtime, depth + 1)?;
            }
        }
    }
    let mut runtime = playing(at(500).quit());
    assert!(matches!(nest(&mut runtime, 0), Err(Stop::Quit)));
    assert!(runtime.wait().is_err() && runtime.poll().is_err() && runtime.wait_for(GAME).is_err());
    assert!(runtime.handle().is_quitting());
    assert_eq!(runtime.finish().unwrap().elapsed, ms(500));
}

#[test]
fn a_quit_from_another_thread_lets_the_frame_finish() {
    let mut runtime = idle();
    ignore_until(&mut runtime, ms(25));
    let handle = runtime.handle();
    thread::spawn(move || handle.quit()).join().unwrap();
    assert!(runtime.take(GAME).is_some() && runtime.take_frame().is_some());
    assert!(matches!(runtime.wait(), Err(Stop::Quit)));
    assert_eq!((runtime.elapsed(), runtime.handle().is_aborted()), (ms(25), false));
}

#[test]
fn an_abort_withholds_the_rest_of_the_frame() {
    let mut runtime = playing(at(0).tap(Key::A));
    ignore_until(&mut runtime, ms(25));
    runtime.handle().abort();
    assert_eq!(
        (runtime.next_event(), runtime.take(GAME), runtime.take_frame()),
        (None, None, None)
    );
    assert!(matches!(runtime.wait(), Err(Stop::Aborted)));
    assert!(runtime.handle().is_aborted() && runtime.finish().is_ok());
}

#[test]
fn what_a_worker_sent_before_it_quit_can_still_be_read() {
    let mut runtime = Runtime::builder().user_events().test(Script::new()).unwrap();
    runtime.event_source().emit("saved").unwrap();
    runtime.handle().quit();
    assert!(runtime.wait().is_err());
    assert_eq!(events(&mut runtime), [Event::User("saved")]);
}

#[test]
fn closing_the_window_quits() {
    let mut runtime = playing(at(1).event(InputEvent::CloseRequested));
    assert!(matches!(runtime.wait(), Err(Stop::Quit)));
}

#[test]
fn a_close_to_be_confirmed_is_only_an_event_but_a_quit_still_quits() {
    let mut runtime = playing(at(1).event(InputEvent::CloseRequested).wait(secs(1)).quit());
    runtime.set_confirm_close(true);
    let seen = Seen::until(&mut runtime, secs(9));
    assert_eq!(seen.events, [InputEvent::CloseRequested, InputEvent::Quit].map(Event::Input));
    assert_eq!(runtime.elapsed(), ms(1001));
}

#[test]
fn the_time_limit_gives_the_ticks_due_by_then_and_no_more() {
    for (limit, expected) in [(0, 0), (999, 39), (1000, 40), (1001, 40)] {
        let mut runtime = Runtime::builder().quit_after(ms(limit)).test(Script::new()).unwrap();
        while runtime.wait_for(GAME).is_ok() {}
        let report = runtime.finish().unwrap();
        assert_eq!((report.steps, report.elapsed), (expected, ms(limit)));
    }
}

#[test]
fn the_time_limit_runs_on_in_the_background() {
    let mut runtime = Runtime::builder().quit_after(ms(2500)).test(at(0).lose_focus()).unwrap();
    assert!(matches!(runtime.wait_for(GAME), Err(Stop::Quit)));
    assert_eq!((runtime.elapsed(), runtime.time_played()), (ms(2500), Duration::ZERO));
}

#[test]
fn a_handle_and_a_source_outlive_their_runtime_harmlessly() {
    let mut runtime = idle();
    let (handle, source) = (runtime.handle(), runtime.event_source());
    drop(runtime);
    handle.adjust_steps(1);
    drop(handle.pause());
    assert!(handle.is_quitting());
    assert_eq!(source.emit(()).unwrap_err().reason, Refusal::Unheard);
}

#[test]
fn the_games_own_error_unwinds_like_a_quit_and_comes_out_of_finish() {
    let mut runtime = Runtime::builder().test(Script::new()).unwrap();
    runtime.fail("the texture is gone");
    assert!(runtime.wait().unwrap_err().is_failure());
    assert_eq!(runtime.finish().unwrap_err().to_string(), "the texture is gone");
}
