//! What is reported when a real window comes back from the background.

use std::thread;
use std::time::Duration;

use allegretto::*;
use test_desktop::eventually;

use crate::program::{narrate, program};
use crate::window::{count, is_press, narrator, open, play};

/// Prints what each game step holds and presses, when that is anything.
fn print_steps(runtime: &mut Runtime, _: &[Event]) {
    while let Some(Step { input, .. }) = runtime.take(GAME) {
        let held = Vec::from_iter(Button::all().filter(|&button| input.held(button)));
        let pressed = Vec::from_iter(input.pressed_buttons());
        if !held.is_empty() || !pressed.is_empty() {
            println!("step holds {held:?} and presses {pressed:?}");
        }
    }
}

#[test]
fn keys_that_are_down_as_the_focus_comes_are_held_with_no_press_and_no_repeat() {
    let lines = play(narrator(Runtime::builder(), print_steps), |desktop, window, game| {
        desktop.focus_elsewhere();
        game.wait_for_line("FocusLost");
        // Only the last of these repeats.
        desktop.xdotool("keydown Shift_L keydown Left keydown Tab");
        window.focus();
        game.wait_for_line("holds [Key(TAB), Key(LEFT), Key(LEFT_SHIFT)] and presses []");
        // The X server begins to repeat after 660 ms.
        thread::sleep(Duration::from_millis(900));
        desktop.xdotool("keyup Tab keyup Left keyup Shift_L");
        for key in ["TAB", "LEFT", "LEFT_SHIFT"] {
            game.wait_for_line(&format!("Released(Key({key}))"));
        }
        desktop.xdotool("key Tab");
        game.wait_for_line("Pressed(Key(TAB))");
    });
    assert_eq!([count(&lines, "Pressed"), count(&lines, "Repeated")], [1, 0], "{lines:#?}");
}

#[test]
fn a_key_is_found_down_under_the_name_that_its_press_has() {
    // The X codes of every key that has a name, but for the three that lock.
    let codes =
        (9..=91).chain(94..=96).chain(104..=108).chain(110..=119).chain([127, 133, 134, 135]);
    let codes = Vec::from_iter(codes.filter(|code| ![66, 77, 78].contains(code)));
    // To xdotool a single digit is a key's name.
    let all = |action: &str| {
        String::from_iter(codes.iter().map(|code| format!("{action} --delay 0 {code:02} ")))
    };
    let lines = play(narrator(Runtime::builder(), |_, _| {}), |desktop, window, game| {
        desktop.xdotool(&all("keydown"));
        game.wait_for_line("Pressed(Key(Key(101)))");
        desktop.focus_elsewhere();
        window.focus();
        game.wait_for_line("Held(Key(Key(101)))");
    });
    let keys = |event| Vec::from_iter(lines.iter().filter_map(|line| line.strip_prefix(event)));
    assert_eq!(keys("Input(Pressed").len(), codes.len());
    assert_eq!(keys("Input(Held"), keys("Input(Pressed"));
}

#[test]
fn a_mouse_button_that_stays_down_while_the_focus_goes_and_comes_is_held_again() {
    // On Windows it would stick, so it stays released.
    let is_reported = !test_desktop::tests_windows_builds();
    let lines = play(narrator(Runtime::builder(), print_steps), |desktop, window, game| {
        window.move_mouse(50, 50);
        thread::sleep(Duration::from_millis(50));
        desktop.xdotool("mousedown 3");
        game.wait_for_line("Pressed(Mouse(Right))");
        desktop.focus_elsewhere();
        game.wait_for_line("FocusLost");
        window.focus();
        game.wait_for_line("FocusGained");
        if is_reported {
            game.wait_for_line("holds [Mouse(Right)] and presses []");
            desktop.xdotool("mouseup 3");
            game.wait_for_line("Released(Mouse(Right))");
        }
    });
    assert_eq!([count(&lines, "Pressed"), count(&lines, "Held")], [1, is_reported.into()]);
}

#[test]
fn a_game_that_minimises_its_window_and_shows_it_again_runs_on() {
    let game = program(|| {
        let (mut window, mut runtime) = open(Runtime::builder());
        narrate(&mut runtime, |runtime, events| {
            if is_press(events, Key::M) {
                window.canvas.window_mut().minimize();
            }
            if events.contains(&Event::Input(InputEvent::Minimized)) {
                window.canvas.window_mut().show();
            }
            if runtime.take(GAME).is_some() {
                println!("step");
            }
        });
    });
    play(game, |desktop, window, game| {
        desktop.xdotool("key m");
        game.wait_for_line("Minimized");
        game.wait_for_line("Restored");
        window.focus();
        game.wait_for_line("Resumed");
        (0..10).for_each(|_| _ = game.wait_for_line("step"));
    });
}

#[test]
fn the_screensaver_starts_only_while_the_game_is_in_the_background() {
    let game = narrator(Runtime::builder(), |_, _| {});
    play(game, |desktop, window, game| {
        desktop.set_screensaver_delay(2);
        window.minimize();
        eventually("the screensaver starts", || desktop.is_screensaver_on());
        desktop.xdotool("mousemove_relative 1 1");
        window.restore();
        game.wait_for_line("Resumed");
        eventually("the screensaver ends", || !desktop.is_screensaver_on());
        thread::sleep(Duration::from_millis(2500));
        assert!(!desktop.is_screensaver_on());
    });
}
