//! On Windows: Ctrl-C, the closing of the console, and the death of another process.
#![expect(unsafe_code, reason = "the standard library cannot raise a console's events")]

use std::os::windows::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{env, mem, process, thread};

use allegretto::*;
use test_desktop::Process;
use windows_sys::Win32::Foundation::{FALSE, STATUS_CONTROL_C_EXIT};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, CTRL_CLOSE_EVENT, GenerateConsoleCtrlEvent,
    SetConsoleCtrlHandler,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
use windows_sys::s;

use crate::program::{assert_passes, narrate, program};

/// Starts a program on a console of its own, so that its events reach no other.
fn start(command: &mut Command, event: u32) -> Process {
    Process::spawn(command.creation_flags(CREATE_NO_WINDOW).env("EVENT", event.to_string()))
}

/// In a program, raises the event that it was started for.
fn raise() {
    let event = env::var("EVENT").unwrap().parse().unwrap();
    if event != CTRL_C_EVENT {
        return imitate(event);
    }
    // SAFETY: neither call takes a pointer that is not null.
    unsafe {
        // A process that ignores Ctrl-C passes that on to its children.
        SetConsoleCtrlHandler(None, FALSE);
        assert_ne!(GenerateConsoleCtrlEvent(event, 0), FALSE);
    }
}

/// No call closes a console, and Wine 8 has no Ctrl-Break. So this does what Windows does then: it
/// runs the handlers on a new thread and, for a closing console, ends the process when they return.
fn imitate(event: u32) {
    // SAFETY: the library is always loaded, and `CtrlRoutine` is a thread's start routine, whose
    // argument is the event.
    let run_handlers: extern "system" fn(usize) -> u32 = unsafe {
        mem::transmute(
            GetProcAddress(GetModuleHandleA(s!("kernelbase.dll")), s!("CtrlRoutine")).unwrap(),
        )
    };
    thread::spawn(move || {
        run_handlers(event as usize);
        if event == CTRL_CLOSE_EVENT {
            process::exit(STATUS_CONTROL_C_EXIT);
        }
    });
}

fn catching() -> Runtime {
    Runtime::builder().quit_on_signals().build(Headless::new()).unwrap()
}

#[test]
fn ctrl_c_and_closing_the_console_request_a_quit_and_leave_time_to_save() {
    let mut command = program(|| {
        let mut runtime = catching();
        runtime.timers().for_each(Timer::stop);
        raise();
        narrate(&mut runtime, |_, _| {});
        drop(runtime);
        thread::sleep(Duration::from_millis(200));
    });
    for event in [CTRL_C_EVENT, CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT] {
        assert_passes(start(&mut command, event));
    }
}

#[test]
fn they_end_the_process_again_once_the_runtime_that_caught_them_is_gone() {
    let mut command = program(|| {
        drop(catching());
        println!("ready");
        raise();
        thread::sleep(Duration::from_secs(600));
    });
    for event in [CTRL_C_EVENT, CTRL_CLOSE_EVENT] {
        let mut game = start(&mut command, event);
        game.wait_for_line("ready");
        // Wine's default handler leaves 0.
        assert!(matches!(game.wait().code(), Some(STATUS_CONTROL_C_EXIT | 0)));
    }
}

#[test]
fn a_second_ctrl_c_ends_a_game_that_hangs() {
    let mut command = program(|| {
        let mut runtime = catching();
        raise();
        narrate(&mut runtime, |_, _| {});
        raise();
        thread::sleep(Duration::from_secs(600));
    });
    let mut game = start(&mut command, CTRL_C_EVENT);
    game.wait_for_line("shut down");
    assert_eq!(game.wait().code(), Some(STATUS_CONTROL_C_EXIT));
}

#[test]
fn a_later_runtime_knows_nothing_of_an_earlier_ctrl_c() {
    let mut command = program(|| {
        for _ in 0..2 {
            let mut runtime = catching();
            runtime.wait_for(GAME).unwrap();
            raise();
            narrate(&mut runtime, |_, _| {});
        }
    });
    assert_passes(start(&mut command, CTRL_C_EVENT));
}

#[test]
fn the_game_quits_when_the_watched_process_dies_or_if_it_is_dead_already() {
    let mut command = program(|| {
        let builder = match env::var("WATCH") {
            Ok(id) => Runtime::builder().quit_with_process(id.parse().unwrap()),
            Err(_) => Runtime::builder(),
        };
        narrate(&mut builder.build(Headless::new()).unwrap(), |_, _| {});
    });
    let launcher = Process::spawn(&mut command);
    let mut game = Process::spawn(command.env("WATCH", launcher.id().to_string()));
    game.wait_for_line("ready");
    assert_eq!(game.wait_timeout(Duration::from_millis(300)), None);
    drop(launcher);
    assert_passes(game);
    // No process has so high an id.
    assert_passes(Process::spawn(command.env("WATCH", "2000000000")));
}
