//! Watching a replay in a window.

use std::thread;
use std::time::Duration;

use allegretto::{GAME, Period, Runtime, Script};
use platformer::{Controls, Level, World};
use serde::Serialize;
use test_desktop::{Desktop, eventually};

use crate::{Folder, number};

/// As much of the game's header as a recording must have.
#[derive(Serialize)]
struct Setup {
    start: Start,
    draft_path: &'static str,
    draft: Result<Option<String>, String>,
}

#[derive(Serialize)]
enum Start {
    BuiltIn(usize),
}

/// Ten minutes, which is longer than any test waits.
const STEPS: u64 = 24_000;

/// Writes `run.replay`, in which the hero stands still, with a wrong hash at step `spoilt`.
fn record(folder: &Folder, spoilt: Option<u64>) {
    let setup = Setup { start: Start::BuiltIn(1), draft_path: "mine.txt", draft: Ok(None) };
    let builder = Runtime::builder().frame_cap(Period::from_hz(40));
    let script = Script::new().wait(Duration::from_millis(25 * STEPS + 1)).quit();
    let mut runtime = builder.record(folder.path("run.replay"), &setup).test(script).unwrap();
    let mut world = World::new(&Level::built_in(1).unwrap());
    while let Ok(step) = runtime.wait_for(GAME) {
        world.step(Controls::default(), step.period.as_duration());
        runtime.check_state(world.state_hash() ^ u64::from(Some(step.number) == spoilt)).unwrap();
    }
    runtime.finish().unwrap();
}

#[test]
fn from_hurries_to_a_step_or_a_time() {
    let (desktop, folder) = (Desktop::start(), Folder::new());
    record(&folder, None);
    for from in ["23990", "599.75s"] {
        desktop.spawn(&mut folder.game(&format!("--replay run.replay --from {from}"))).finish();
        assert_eq!(number(&folder.report()["steps"]), STEPS);
    }
}

#[test]
fn from_needs_a_replay_and_a_step_or_a_time() {
    for (flags, message) in [
        ("--from 30s", "--replay"),
        ("--replay run.replay --from 1.5", "expected a step"),
        ("--replay run.replay --from -3s", "expected a step"),
    ] {
        let output = Folder::new().game(flags).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && printed.contains(message), "{output:?}");
    }
}

#[test]
fn a_divergence_and_its_message_stay_on_the_screen_until_the_viewer_quits() {
    let (desktop, folder) = (Desktop::start(), Folder::new());
    record(&folder, Some(1000));
    let mut game = desktop.spawn(&mut folder.game("--replay run.replay --from 995"));
    let window = desktop.window("Allegretto");
    // The picture would change with the level's clock, or if the message went after its five seconds.
    eventually("the picture holds", || {
        let picture = window.picture();
        thread::sleep(Duration::from_secs(1));
        picture.find(crate::window::HERO).is_some() && window.picture() == picture
    });
    let held = window.picture();
    thread::sleep(Duration::from_secs(5));
    assert!(window.picture() == held);
    desktop.xdotool("key Escape");
    assert_eq!(game.wait().code(), Some(1));
}
