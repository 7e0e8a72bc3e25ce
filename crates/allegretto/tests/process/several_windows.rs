//! A game with a second window.

use std::process::Command;

use allegretto::sdl::SdlBackend;
use allegretto::sdl::sdl2::event::{Event as SdlEvent, WindowEvent};
use allegretto::*;
use test_desktop::{Desktop, Process, Window};

use crate::program::{narrate, program};
use crate::window::{TITLE, count, is_press, options, play};

const TOOLS: &str = "Tools";

/// Opens a second window at the key O, and destroys it when it is closed, which is a user event.
fn with_tools() -> Command {
    program(|| {
        let window = options().open().unwrap();
        let main = window.canvas.window().id();
        let backend = SdlBackend::new(&window.sdl).unwrap().user_events(move |event| {
            matches!(*event, SdlEvent::Window { window_id, win_event: WindowEvent::Close, .. } if window_id != main).then_some(())
        });
        let mut tools = None;
        narrate(&mut Runtime::builder().build(backend).unwrap(), |_, events| {
            if is_press(events, Key::O) {
                let video = window.sdl.video().unwrap();
                tools = Some(
                    video.window(TOOLS, 100, 100).position(900, 50).resizable().build().unwrap(),
                );
            }
            if events.contains(&Event::User(())) {
                tools = None;
            }
        });
    })
}

fn open_tools<'a>(desktop: &'a Desktop, game: &mut Process) -> Window<'a> {
    desktop.xdotool("key o");
    let tools = desktop.window(TOOLS);
    tap(desktop, game);
    tools
}

/// Shows that the game gets keys, and that it has seen all that came before.
fn tap(desktop: &Desktop, game: &mut Process) {
    desktop.xdotool("key t");
    game.wait_for_line("Released(Key(T))");
}

#[test]
fn resizing_minimising_and_closing_a_second_window_change_nothing_but_reach_the_game() {
    let lines = play(with_tools(), |desktop, window, game| {
        let tools = open_tools(desktop, game);
        desktop.xdotool(&format!("windowsize --sync {} 150 150", tools.id()));
        window.focus();
        tools.minimize();
        tap(desktop, game);
        tools.close();
        game.wait_for_line("User(())");
        tap(desktop, game);
    });
    let counts = ["Resized", "Minimized", "CloseRequested"].map(|event| count(&lines, event));
    assert_eq!(counts, [0; 3], "{lines:#?}");
}

#[test]
fn the_focus_on_another_of_the_games_windows_is_not_the_background() {
    let lines = play(with_tools(), |desktop, window, game| {
        let tools = open_tools(desktop, game);
        for target in [window, tools, window, tools] {
            target.focus();
            tap(desktop, game);
        }
        desktop.xdotool("key x");
        desktop.focus_elsewhere();
        game.wait_for_line("Paused");
        tools.focus();
        game.wait_for_line("Resumed");
    });
    let left = lines.iter().position(|line| line.contains("Key(X)")).unwrap();
    assert_eq!(count(&lines[..left], "FocusLost"), 0, "{lines:#?}");
}

#[test]
fn the_main_window_is_the_one_that_is_named_and_then_the_one_that_is_left() {
    let mut game = program(|| {
        let window = options().open().unwrap();
        let mut splash = Some(window.sdl.video().unwrap().window(TOOLS, 100, 100).build().unwrap());
        let backend = window.backend().unwrap().main_window(splash.as_ref().unwrap());
        let mut runtime = Runtime::builder().build(backend).unwrap();
        runtime.set_confirm_close(true);
        narrate(&mut runtime, |runtime, events| {
            if events.contains(&Event::Input(InputEvent::CloseRequested)) {
                splash = None;
                runtime.set_confirm_close(false);
            }
        });
    });
    let desktop = Desktop::start();
    let mut game = desktop.spawn(&mut game);
    game.wait_for_line("ready");
    let (splash, window) = (desktop.window(TOOLS), desktop.window(TITLE));
    splash.minimize();
    game.wait_for_line("Minimized");
    splash.close();
    game.wait_for_line("Restored");
    window.close();
    game.finish();
}
