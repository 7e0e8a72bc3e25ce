//! What stops a run between two turns stops its replay at the same call.

use allegretto::*;

use crate::{SECOND, ms, record, replaying};

#[test]
fn a_quit_during_a_load_fails_the_same_progress_call() {
    let game = |mut runtime: Runtime| {
        let (clock, mut done) = (runtime.clock().clone(), 0);
        let job = |loading: &mut Loading<'_>| {
            (0..100).try_for_each(|index| {
                loading.progress("Tiles", index, 100)?;
                clock.stall(ms(1));
                done += 1;
                Ok(())
            })
        };
        let quit = matches!(runtime.load(|_| Ok(()), job), Err(Stop::Quit));
        (quit, done, runtime.finish().is_ok())
    };
    let (seen, bytes) = record(Runtime::builder(), Script::new().wait(ms(45)).quit(), game);
    assert_eq!([seen, game(replaying(Runtime::builder(), &bytes))], [(true, 45, true); 2]);
}

#[test]
fn no_event_or_frame_follows_a_recorded_abort() {
    let game = |mut runtime: Runtime| {
        runtime.wait().unwrap();
        let first = runtime.next_event().is_some();
        if runtime.playback().is_none() {
            runtime.handle().abort();
        }
        let rest = (runtime.next_event(), runtime.take(GAME), runtime.take_frame());
        (first, rest, matches!(runtime.wait(), Err(Stop::Aborted)), runtime.handle().is_aborted())
    };
    let script = Script::new().tap(Key::A).freeze(SECOND);
    let (seen, bytes) = record(Runtime::builder(), script, game);
    assert_eq!(seen, (true, (None, None, None), true, true));
    assert_eq!(game(replaying(Runtime::builder(), &bytes)), seen);
}

#[test]
fn a_test_that_starved_starves_in_its_replay() {
    let game = |mut runtime: Runtime| {
        runtime.timer(GAME).stop();
        runtime.wait_for(GAME).unwrap_err().to_string()
    };
    let (seen, bytes) = record(Runtime::builder(), Script::new(), game);
    assert!(seen.contains("is stopped"));
    assert_eq!(game(replaying(Runtime::builder(), &bytes)), seen);
}
