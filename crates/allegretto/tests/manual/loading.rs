//! Long jobs.

use std::time::Duration;

use allegretto::*;

use crate::rig::*;

/// Loads `items` items of a millisecond each. Gives the index of each one that was drawn.
fn load(runtime: &mut Runtime, items: usize) -> Result<Vec<usize>, Stop> {
    let (clock, mut drawn) = (runtime.clock().clone(), Vec::new());
    let draw = |progress: Progress<'_>| {
        assert_eq!((progress.phase, progress.total), ("Tiles", items));
        drawn.push(progress.index);
        Ok::<_, Stop>(())
    };
    runtime.load(draw, |loading| {
        (0..items).try_for_each(|index| {
            loading.progress("Tiles", index, items)?;
            clock.stall(ms(1));
            Ok(())
        })
    })?;
    Ok(drawn)
}

#[test]
fn progress_is_drawn_at_once_and_then_thirty_times_a_second() {
    assert_eq!(load(&mut idle(), 100).unwrap(), [0, 33, 66, 99]);
}

#[test]
fn the_window_is_pumped_as_often_as_ever() {
    let (mut runtime, calls) = Spy::on(Runtime::builder(), Script::new());
    load(&mut runtime, 900).unwrap();
    assert_eq!((calls.borrow().longest_gap(), calls.borrow().pumps.len()), (ms(9), 101));
}

#[test]
fn afterwards_the_time_spent_is_forgotten() {
    let mut runtime = idle();
    Seen::until(&mut runtime, ms(40));
    load(&mut runtime, 5000).unwrap();
    let seen = Seen::until(&mut runtime, ms(5075));
    assert_eq!(seen.times(GAME), [5050, 5075].map(ms));
    assert!(seen.frames.iter().all(|(_, frame)| frame.delta.max(frame.game_delta) <= ms(8)));
    assert_eq!([GAME, MENU, SECOND].map(|timer| account(&runtime, timer).missed), [0; 3]);
    assert_eq!((runtime.time_played(), runtime.time_paused()), (ms(75), secs(5)));
}

#[test]
fn presses_are_ignored_to_the_last_item_and_releases_are_not() {
    let script = at(0).hold(Key::UP, ms(50)).tap(Key::A).wait(ms(75)).press(Key::A);
    let mut runtime = playing(script);
    runtime.wait_for(GAME).unwrap();
    load(&mut runtime, 100).unwrap();
    let seen = Seen::until(&mut runtime, ms(200));
    assert_eq!([GAME, MENU].map(|timer| seen.presses(timer, Key::A)), [0, 0]);
    assert!(!seen.events.contains(&pressed(Key::A)));
    assert!(seen.steps(GAME)[0].input.released(Key::UP));
}

#[test]
fn a_quit_a_closed_window_or_the_time_limit_ends_the_job_and_the_loop() {
    let limited = Runtime::builder().quit_after(ms(45)).test(Script::new()).unwrap();
    let closed = playing(at(45).event(InputEvent::CloseRequested));
    for mut runtime in [playing(at(45).quit()), closed, limited] {
        assert!(matches!(load(&mut runtime, 1000), Err(Stop::Quit)));
        assert_eq!(runtime.clock().now().as_duration(), ms(45));
        assert!(matches!(runtime.wait(), Err(Stop::Quit)));
    }
}

#[test]
fn an_abort_ends_the_job_at_its_next_item() {
    let mut runtime = idle();
    let handle = runtime.handle();
    let job = |loading: &mut Loading<'_>| {
        loading.progress("Tiles", 0, 2)?;
        handle.abort();
        assert!(matches!(loading.progress("Tiles", 1, 2), Err(Stop::Aborted)));
        Ok(())
    };
    assert!(matches!(runtime.load(|_| Ok(()), job), Err(Stop::Aborted)));
}

#[test]
fn a_job_that_fails_gives_its_own_error_and_the_game_goes_on() {
    let mut runtime = idle();
    let result =
        runtime.load(|_| Ok(()), |_| Err::<(), Box<dyn std::error::Error>>("no disk".into()));
    assert_eq!(result.unwrap_err().to_string(), "no disk");
    assert_eq!(Seen::until(&mut runtime, secs(1)).steps(GAME).len(), 40);
}

#[test]
fn focus_lost_while_loading_leaves_the_game_paused() {
    let mut runtime = playing(at(50).lose_focus());
    load(&mut runtime, 100).unwrap();
    assert_eq!(Seen::until(&mut runtime, secs(1)).times(GAME), [] as [Duration; 0]);
}

#[test]
fn the_loading_screen_is_drawn_only_while_the_window_is_in_front() {
    let mut runtime =
        playing(at(0).lose_focus().wait(ms(90)).gain_focus().wait(ms(45)).lose_focus());
    runtime.wait().unwrap();
    assert_eq!(load(&mut runtime, 300).unwrap(), [90, 123]);
}

#[test]
fn a_hidden_cursor_comes_back_while_loading_and_hides_again_afterwards() {
    let (mut runtime, calls) = Spy::on(Runtime::builder(), at(1050).move_mouse(5, 5));
    ignore_until(&mut runtime, secs(1));
    load(&mut runtime, 100).unwrap();
    assert_eq!(calls.borrow().cursor, [false, true]);
    ignore_until(&mut runtime, ms(2100));
    assert_eq!(calls.borrow().cursor, [false, true, false]);
}

#[test]
fn a_phase_with_no_items_is_done() {
    let fractions =
        [(0, 0), (1, 4), (9, 4)].map(|(index, total)| Progress::new("", index, total).fraction());
    assert_eq!(fractions, [1.0, 0.25, 1.0]);
}
