//! What the runtime tells `tracing`.

use std::sync::Arc;

use allegretto::*;
use tracing::{Dispatch, Level};
use tracing_subscriber::fmt::format::FmtSpan;

use crate::rig::*;

/// The log of `run`, with a line for each event and each new span.
fn log_of(run: impl FnOnce()) -> String {
    // With one subscriber alone, `tracing` caches the indifference of the other tests' threads.
    let _second = Dispatch::new(tracing_subscriber::registry());
    let (file, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
    let format = tracing_subscriber::fmt().with_max_level(Level::TRACE).with_ansi(false);
    let subscriber = format.with_span_events(FmtSpan::NEW).with_writer(Arc::new(file)).finish();
    tracing::subscriber::with_default(subscriber, run);
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn waits_ticks_steps_missed_ticks_frames_the_cursor_and_loading_are_traced() {
    let log = log_of(|| {
        let mut runtime = playing(at(0).freeze(secs(1)));
        Seen::until(&mut runtime, secs(1));
        runtime.load(|_| Ok::<_, Stop>(()), |_| Ok(())).unwrap();
    });
    // Each begins at the outermost span, so none is inside one that should have ended.
    for line in [
        "DEBUG wait: allegretto::wait: new",
        r#"TRACE wait: allegretto::tick: tick timer="game" count=1 late_ns=975000000"#,
        r#"DEBUG step{timer="game" number=5}: allegretto::step: new"#,
        r#"DEBUG allegretto::missed: missed ticks timer="game" missed=35"#,
        "DEBUG frame{number=1}: allegretto::frame: new",
        "DEBUG wait: allegretto::cursor: cursor visible=false",
        "DEBUG load: allegretto::load: new",
    ] {
        assert!(log.contains(line), "{line:?} is not in:\n{log}");
    }
}

#[test]
fn what_the_game_logs_falls_inside_its_step() {
    let log = log_of(|| {
        let mut runtime = idle();
        runtime.wait_for(GAME).unwrap();
        tracing::info!(target: "game", "jumped");
    });
    assert!(log.contains(r#"INFO step{timer="game" number=1}: game: jumped"#), "{log}");
}
