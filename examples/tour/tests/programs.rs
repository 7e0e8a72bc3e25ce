//! Runs each program of the tour, and checks what it prints and shows.

#![cfg(unix)]

use std::process::Command;

use test_desktop::{Desktop, Process, Window, eventually};

const BAR: [u8; 3] = [255, 184, 76];

/// Lets `player` at the program's window once a bar moves in it, and then closes it.
fn watch(program: &str, player: impl FnOnce(&Desktop, Window<'_>, &mut Process)) -> Vec<String> {
    let desktop = Desktop::start();
    let mut process = desktop.spawn(&mut Command::new(program));
    let window = desktop.window("Allegretto tour");
    eventually("a bar shows", || window.picture().find(BAR).is_some());
    let first = window.picture();
    eventually("the picture changes", || window.picture() != first);
    player(&desktop, window, &mut process);
    window.close();
    process.finish()
}

fn numbers(line: &str) -> Vec<f64> {
    line.split([' ', ',', '%']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn flags_counts_each_timer_and_quits_from_inside_its_menu() {
    let lines = watch(env!("CARGO_BIN_EXE_flags"), |desktop, _, flags| {
        flags.wait_for_line("the mouse is idle");
        for line in ["menu opened", "menu closed", "menu opened"] {
            desktop.xdotool("key Escape");
            flags.wait_for_line(line);
        }
    });
    for start in ["second ", "timer ", "game ", "mouse_idle "] {
        assert!(lines.iter().any(|line| line.starts_with(start)), "{lines:#?}");
    }
}

#[test]
fn focus_resumes_at_the_step_where_it_paused() {
    watch(env!("CARGO_BIN_EXE_focus"), |desktop, window, focus| {
        desktop.focus_elsewhere();
        let paused = numbers(&focus.wait_for_line("paused at"))[1];
        window.focus();
        // The wait that pauses can bring a backlog of steps that were due before.
        let resumed = numbers(&focus.wait_for_line("resumed at"))[1];
        assert!(resumed - paused <= 5.0);
        desktop.xdotool("key 2");
        focus.wait_for_line("the policy is now Simulate");
    });
}

#[test]
fn animation_freezes_the_door_in_a_pause() {
    watch(env!("CARGO_BIN_EXE_animation"), |_, _, animation| {
        let [paused, resumed] =
            ["paused", "resumed"].map(|line| numbers(&animation.wait_for_line(line)));
        assert_eq!(paused[0], resumed[0]);
    });
}

#[test]
fn pacing_prints_a_row_for_each_pacing() {
    let desktop = Desktop::start();
    let lines = desktop.spawn(Command::new(env!("CARGO_BIN_EXE_pacing")).arg("1.5")).finish();
    assert_eq!(lines.len(), 4, "{lines:#?}");
    for (line, pacing) in lines[1..].iter().zip(["EventDriven", "TimerPaced", "FreeRunning"]) {
        assert!(line.starts_with(pacing) && numbers(line).len() == 3, "{line}");
    }
    assert!(numbers(&lines[2])[0] > 0.0, "{lines:#?}");
}

#[test]
fn server_steps_saves_and_is_chased() {
    let mut server = Process::spawn(Command::new(env!("CARGO_BIN_EXE_server")).arg("600"));
    server.wait_for_line("client: 30 steps behind, steering to 70 Hz");
    while numbers(&server.wait_for_line("steps behind"))[0] > 3.0 {}
    server.wait_for_line("the worker has saved");
    server.signal(test_desktop::Signal::INT);
    assert!(server.finish().last().unwrap().ends_with("steps in all"));
}

#[test]
fn the_others_end_after_the_seconds_that_they_are_given() {
    let desktop = Desktop::start();
    for program in [
        env!("CARGO_BIN_EXE_flags"),
        env!("CARGO_BIN_EXE_focus"),
        env!("CARGO_BIN_EXE_animation"),
        env!("CARGO_BIN_EXE_server"),
    ] {
        desktop.spawn(Command::new(program).arg("0.1")).finish();
    }
}

#[test]
fn an_argument_that_is_not_seconds_is_refused() {
    let output = Command::new(env!("CARGO_BIN_EXE_flags")).arg("-1").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains(r#""-1" is not a number of seconds"#));
}
