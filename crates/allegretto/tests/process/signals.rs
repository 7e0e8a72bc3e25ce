//! Signals, and the death of another process.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

use allegretto::*;
use test_desktop::{Process, Signal};

use crate::program::{assert_passes, narrate, program};

fn headless(builder: Builder) {
    narrate(&mut builder.build(Headless::new()).unwrap(), |_, _| {});
}

/// Checks what SIGINT and SIGTERM each do to a program that `start` starts.
pub(crate) fn assert_signals(quit_cleanly: bool, mut start: impl FnMut() -> Process) {
    // A shell's background job ignores SIGINT, and its children would too. A handler is not inherited.
    let always = Arc::new(true.into());
    signal_hook::flag::register_conditional_default(Signal::INT.as_raw(), always).unwrap();
    for signal in [Signal::INT, Signal::TERM] {
        let mut game = start();
        game.wait_for_line("ready");
        game.signal(signal);
        if quit_cleanly {
            game.wait_for_line("shut down");
            game.finish();
        } else {
            assert_eq!(game.wait().signal(), Some(signal.as_raw()));
        }
    }
}

#[test]
fn signals_request_a_quit() {
    let mut game = program(|| headless(Runtime::builder().quit_on_signals()));
    assert_signals(true, || Process::spawn(&mut game));
}

#[test]
fn signals_reach_a_loop_that_has_no_timer_running() {
    let mut game = program(|| {
        let mut runtime = Runtime::builder().quit_on_signals().build(Headless::new()).unwrap();
        runtime.timers().for_each(Timer::stop);
        narrate(&mut runtime, |_, _| {});
    });
    assert_signals(true, || Process::spawn(&mut game));
}

#[test]
fn signals_kill_a_game_that_has_not_opted_in() {
    let mut game = program(|| headless(Runtime::builder()));
    assert_signals(false, || Process::spawn(&mut game));
}

#[test]
fn signals_kill_again_once_the_runtime_that_caught_them_is_gone() {
    let mut game = program(|| {
        drop(Runtime::builder().quit_on_signals().build(Headless::new()));
        headless(Runtime::builder());
    });
    assert_signals(false, || Process::spawn(&mut game));
}

#[test]
fn the_game_quits_when_the_watched_process_dies_or_if_it_is_dead_already() {
    let mut command = program(|| {
        headless(Runtime::builder().quit_with_process(env::var("WATCH").unwrap().parse().unwrap()));
    });
    let launcher = Process::spawn(Command::new("sleep").arg("600"));
    let mut game = Process::spawn(command.env("WATCH", launcher.id().to_string()));
    game.wait_for_line("ready");
    assert_eq!(game.wait_timeout(Duration::from_millis(300)), None);
    drop(launcher);
    for mut game in [game, Process::spawn(&mut command)] {
        game.wait_for_line("shut down");
    }
}

#[test]
fn two_seconds_of_sigstop_leave_a_bounded_catch_up_and_balanced_accounts() {
    let mut game = Process::spawn(&mut program(|| {
        let builder = Runtime::builder().timer("fast", Period::from_hz(1000)).quit_on_signals();
        let mut runtime = builder.build(Headless::new()).unwrap();
        narrate(&mut runtime, |runtime, _| {
            for (timer, backlog) in [(GAME, 5), (MENU, 1), ("fast", 1024)] {
                assert!(std::iter::from_fn(|| runtime.take(timer)).count() <= backlog);
            }
            if runtime.report().timer(GAME).unwrap().account.missed >= 70 {
                runtime.quit();
            }
        });
        let report = runtime.finish().unwrap();
        assert!(report.timers.iter().all(|timer| timer.account.is_balanced()), "{report}");
        let Account { due, pending, .. } = report.timer(GAME).unwrap().account;
        assert!(pending == 0 && u128::from(due) <= report.elapsed.as_millis() / 25, "{report}");
    }));
    game.wait_for_line("ready");
    game.signal(Signal::STOP);
    thread::sleep(Duration::from_millis(2200));
    game.signal(Signal::CONT);
    assert_passes(game);
}
