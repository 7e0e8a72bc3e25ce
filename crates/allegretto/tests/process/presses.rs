//! The details of presses, the labels of keys, the fine wheel and the hidden cursor, in a real window.

use std::fs;
use std::thread;
use std::time::Duration;

use allegretto::*;
use test_desktop::{Desktop, eventually, tests_windows_builds};

use crate::program::{assert_passes, narrate, program};
use crate::raw_sdl;
use crate::window::{TITLE, count, is_press, narrator, open, options, play, run_alone};

#[test]
fn presses_within_one_hitch_have_their_own_times_places_and_modifiers() {
    const CTRL: [Key; 2] = [Key::LEFT_CTRL, Key::RIGHT_CTRL];
    let mut game = program(|| {
        let (_window, mut runtime) = open(Runtime::builder());
        while !runtime.wait_for(GAME).unwrap().input.released(Key::F1) {}
        let began = runtime.elapsed();
        println!("hitch");
        while !fs::exists(std::env::var("HITCH_ENDS").unwrap()).unwrap() {
            thread::sleep(Duration::from_millis(5));
        }

        // A step from before the hitch may still be pending, and taking that would not pump.
        runtime.poll().unwrap();
        let input = runtime.wait_for(GAME).unwrap().input;
        let (Some(save), Some(click)) = (input.press(Key::S), input.press(MouseButton::Left))
        else {
            panic!(
                "{input:?} after {:?}",
                Vec::from_iter(std::iter::from_fn(|| runtime.next_event()))
            );
        };
        assert!(save.with(CTRL) && !click.with(CTRL) && !input.held(CTRL));
        assert_eq!((click.mouse, input.mouse()), ((100, 20), (160, 20)));
        // The player waits 100 ms between any two of these, and a stamp is right to 1 ms.
        let times = [began, save.time, click.time, runtime.elapsed()];
        let is_true = times.array_windows().all(|&[a, b]| b >= a + Duration::from_millis(98));
        assert!(is_true || !cfg!(target_os = "linux"), "{times:?}");
    });
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let mut game = desktop.spawn(game.env("HITCH_ENDS", folder.path().join("now")));
    let window = desktop.window(TITLE);
    window.move_mouse(100, 20);
    desktop.xdotool("sleep 0.05 key F1");
    game.wait_for_line("hitch");
    desktop.xdotool("sleep 0.1 key ctrl+s sleep 0.1");
    // The window manager sees a click first, and holds the mouse still until it has passed that on.
    desktop.xdotool("click 1 mousemove_relative --sync 60 0 sleep 0.1");
    fs::write(folder.path().join("now"), "").unwrap();
    assert_passes(game);
}

#[test]
fn labels_follow_the_players_layout() {
    let mut game = program(|| {
        let window = options().open().unwrap();
        let devices = window.backend().unwrap().devices();
        let keys =
            [Key::Z, Key::LEFT_BRACKET, Key::MINUS, Key::DIGIT_1, Key::ENTER, Key::LEFT_CTRL];
        println!("labels {}", keys.map(|key| devices.label(key)).join(","));
        println!("keys {:?}", ["y", "ü", "SPACE", ""].map(|label| devices.key_with_label(label)));
        assert_eq!(devices.label(MouseButton::Left), "Mouse Left");
        for label in Key::all().map(|key| devices.label(key)) {
            assert_eq!(devices.label(devices.key_with_label(&label).unwrap()), label);
        }
    });
    let desktop = Desktop::start();
    let layouts = [
        ("us", "Z,[,-,1,Enter,Left Ctrl", "[Some(Y), None, Some(SPACE), None]"),
        ("de", "Y,Ü,ß,1,Enter,Left Ctrl", "[Some(Z), Some(LEFT_BRACKET), Some(SPACE), None]"),
        ("ru", "Я,Х,-,1,Enter,Left Ctrl", "[None, None, Some(SPACE), None]"),
    ];
    // Wine leaves the keys with letters outside ASCII unmapped. There, only German's Y can be seen.
    let (layouts, items) =
        if tests_windows_builds() { (&layouts[..2], 1) } else { (&layouts[..], usize::MAX) };
    let seen = |line: String| Vec::from_iter(line.split(',').take(items).map(String::from));
    for (layout, labels, keys) in layouts {
        desktop.set_layout(layout);
        let mut game = desktop.spawn(&mut game);
        assert_eq!(seen(game.wait_for_line("labels ")), seen(format!("labels {labels}")));
        assert_eq!(seen(game.wait_for_line("keys ")), seen(format!("keys {keys}")));
        assert_passes(game);
    }
}

#[test]
fn on_a_german_keyboard_the_key_marked_y_is_found_by_its_label_and_by_its_text() {
    let mut game = program(|| {
        let window = options().open().unwrap();
        let backend = window.backend().unwrap();
        let devices = backend.devices();
        let mut runtime = Runtime::builder().build(backend).unwrap();
        runtime.set_text_input(true);
        narrate(&mut runtime, |runtime, _| {
            let yes = devices.key_with_label("Y");
            if runtime.take(MENU).is_some_and(|step| step.input.pressed(yes)) {
                println!("yes is {yes:?}");
            }
        });
    });
    let desktop = Desktop::start();
    // Wine does not tell a running program that the X server's layout has changed.
    desktop.set_layout(if tests_windows_builds() { "de" } else { "us" });
    let mut game = desktop.spawn(&mut game);
    let window = desktop.window(TITLE);
    game.wait_for_line("FocusGained");
    desktop.set_layout("de");
    desktop.xdotool("key y");
    game.wait_for_line("Text('y')");
    game.wait_for_line("yes is Some(Z)");
    window.close();
    game.finish();
}

#[test]
fn quarters_of_a_notch_add_up_and_make_no_empty_wheel_event() {
    run_alone(program(|| {
        let (_window, mut runtime) = open(Runtime::builder().focus_policy(FocusPolicy::CarryOn));
        let mut turn = |turns: &[(f32, u32)]| {
            turns.iter().for_each(|&(precise, whole)| raw_sdl::push_wheel(precise, whole));
            runtime.poll().unwrap();
            let input = runtime.wait_for(GAME).unwrap().input;
            let events = std::iter::from_fn(|| runtime.next_event());
            let wheels = events.filter(|it| matches!(it, Event::Input(InputEvent::Wheel { .. })));
            (input.fine_wheel().1, input.wheel().1, wheels.count())
        };
        assert_eq!(turn(&[(0.25, 0); 3]), (0.75, 0, 0));
        assert_eq!(turn(&[(0.25, 1), (1.0, 1)]), (1.25, 2, 2));
        assert_eq!(turn(&[(0.001, 0); 500]), (0.5, 0, 0));
        assert_eq!(turn(&[(f32::NAN, 0), (f32::INFINITY, 0), (0.5, 1)]), (0.5, 1, 1));
    }));
}

#[test]
fn a_guard_keeps_the_cursor_off_the_screen_through_idling_and_motion() {
    let mut guard = None;
    let builder = Runtime::builder().timer(MOUSE_IDLE, Period::from_millis(100));
    let game = narrator(builder, |runtime, events| {
        if is_press(events, Key::G) {
            guard = guard.is_none().then(|| runtime.keep_cursor_hidden());
            runtime.timer(MOUSE_IDLE).restart();
        }
        // A cursor that came back from here on would stay.
        if runtime.take(MOUSE_IDLE).is_some() && guard.is_some() {
            runtime.timer(MOUSE_IDLE).set_period(Period::MAX);
            println!("idle");
        }
    });
    play(game, |desktop, window, game| {
        window.move_mouse(10, 10);
        desktop.xdotool("key g");
        game.wait_for_line("idle");
        window.move_mouse(50, 50);
        game.wait_for_line("position: (50, 50)");
        desktop.xdotool("key x");
        game.wait_for_line("Released(Key(X))");
        assert!(!desktop.is_cursor_visible());
        desktop.xdotool("key g");
        eventually("the cursor returns", || desktop.is_cursor_visible());
    });
}

#[test]
fn the_games_own_event_comes_in_its_place_among_the_keys() {
    let game = program(|| {
        let window = options().open().unwrap();
        let backend = window.backend().unwrap().user_events(|event| {
            matches!(event, sdl::sdl2::event::Event::MouseWheel { .. }).then_some(())
        });
        narrate(&mut Runtime::builder().build(backend).unwrap(), |_, events| {
            // The rest then comes in one pump.
            if is_press(events, Key::A) {
                thread::sleep(Duration::from_millis(200));
            }
        });
    });
    let lines = play(game, |desktop, window, game| {
        window.move_mouse(10, 10);
        desktop.xdotool("key a click 4 key b");
        game.wait_for_line("Released(Key(B))");
    });
    let place = |text| lines.iter().position(|line| line.contains(text)).unwrap();
    assert!(["Released(Key(A))", "User", "Wheel", "Pressed(Key(B))"].map(place).is_sorted());
    assert_eq!(count(&lines, "User"), 1);
}
