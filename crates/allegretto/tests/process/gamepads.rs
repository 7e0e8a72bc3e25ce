//! Gamepads, played by SDL's virtual ones.

use std::process::Command;

use allegretto::*;
use test_desktop::Desktop;

use crate::program::{assert_passes, program};
use crate::raw_sdl::VirtualPad;
use crate::window::{TITLE, open, options, run_alone};

/// A program that runs `test` in a focused window, and sees no real gamepad.
fn with_pads(test: impl FnOnce(&mut Runtime)) -> Command {
    program(|| {
        ignore_real_pads();
        let (_window, mut runtime) = open(Runtime::builder());
        while next_input(&mut runtime) != InputEvent::FocusGained {}
        test(&mut runtime);
    })
}

fn ignore_real_pads() {
    sdl::sdl2::hint::set("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x0000/0x0000");
}

fn next_input(runtime: &mut Runtime) -> InputEvent {
    loop {
        match runtime.next_event() {
            Some(Event::Input(InputEvent::Exposed | InputEvent::MouseMoved { .. })) => {}
            Some(Event::Input(event)) => return event,
            _ => runtime.wait().unwrap(),
        }
    }
}

/// Plugs a pad in, and checks the number that it gets.
fn plug_in(runtime: &mut Runtime, index: usize) -> (VirtualPad, PadId) {
    let (device, pad) = (VirtualPad::plug_in(), PadId::new(index).unwrap());
    assert_eq!(next_input(runtime), InputEvent::PadConnected(pad));
    (device, pad)
}

#[test]
fn every_button_maps_to_its_place() {
    use PadButton::*;
    run_alone(with_pads(|runtime| {
        let (device, pad) = plug_in(runtime, 0);
        #[rustfmt::skip]
        let buttons = [
            (c"a", South), (c"b", East), (c"x", West), (c"y", North),
            (c"back", Back), (c"start", Start), (c"guide", Guide), (c"misc1", Misc),
            (c"leftstick", LeftStick), (c"rightstick", RightStick),
            (c"leftshoulder", LeftShoulder), (c"rightshoulder", RightShoulder),
            (c"dpup", Up), (c"dpdown", Down), (c"dpleft", Left), (c"dpright", Right),
            (c"paddle1", Paddle1), (c"paddle2", Paddle2), (c"paddle3", Paddle3), (c"paddle4", Paddle4),
        ];
        for (name, button) in buttons {
            device.set_button(name, true);
            assert_eq!(next_input(runtime), InputEvent::Pressed((pad, button).into()));
            device.set_button(name, false);
            assert_eq!(next_input(runtime), InputEvent::Released((pad, button).into()));
        }
    }));
}

#[test]
fn every_axis_maps_to_its_place_and_reaches_its_end() {
    use PadAxis::*;
    run_alone(with_pads(|runtime| {
        let (device, pad) = plug_in(runtime, 0);
        for (name, axis, value) in [
            (c"leftx", LeftX, i16::MIN),
            (c"lefty", LeftY, i16::MAX),
            (c"rightx", RightX, 12_345),
            (c"righty", RightY, -12_345),
            (c"lefttrigger", LeftTrigger, i16::MAX),
            (c"righttrigger", RightTrigger, i16::MAX),
        ] {
            device.set_axis(name, value);
            // SDL may first report where the axis was at rest.
            while next_input(runtime) != (InputEvent::PadMoved { pad, axis, value }) {}
            assert_eq!(runtime.wait_for(GAME).unwrap().input.axis(axis), value);
        }
    }));
}

#[test]
fn unplugging_releases_what_the_pad_held_and_frees_its_number() {
    run_alone(with_pads(|runtime| {
        let [(first, pad), (second, other)] = [0, 1].map(|index| plug_in(runtime, index));
        for (device, pad) in [(&first, pad), (&second, other)] {
            device.set_button(c"a", true);
            assert_eq!(next_input(runtime), InputEvent::Pressed((pad, PadButton::South).into()));
        }
        drop(first);
        assert_eq!(next_input(runtime), InputEvent::Released((pad, PadButton::South).into()));
        assert_eq!(next_input(runtime), InputEvent::PadDisconnected(pad));
        assert!(runtime.wait_for(GAME).unwrap().input.held(Button::Pad(other, PadButton::South)));
        plug_in(runtime, 0);
    }));
}

/// Takes the focus from the program when it prints `leave`, and gives it back at `return`.
fn run_with_a_trip_to_the_background(mut program: Command) {
    let desktop = Desktop::start();
    let mut game = desktop.spawn(&mut program);
    let window = desktop.window(TITLE);
    game.wait_for_line("leave");
    desktop.focus_elsewhere();
    game.wait_for_line("return");
    window.ask_for_focus();
    assert_passes(game);
}

#[test]
fn after_a_trip_to_the_background_a_pad_is_as_the_player_holds_it_with_no_press() {
    use PadButton::{East, North, South};
    run_with_a_trip_to_the_background(with_pads(|runtime| {
        let (device, _) = plug_in(runtime, 0);
        device.set_axis(c"righttrigger", i16::MAX);
        [c"a", c"y"].into_iter().for_each(|name| device.set_button(name, true));
        while !runtime.wait_for(GAME).unwrap().input.held(North) {}
        println!("leave");
        while next_input(runtime) != InputEvent::FocusLost {}

        device.set_button(c"y", false);
        device.set_button(c"b", true);
        device.set_axis(c"leftx", -20_000);
        runtime.poll().unwrap();
        println!("return");
        assert_eq!(next_input(runtime), InputEvent::FocusGained);
        let input = runtime.wait_for(GAME).unwrap().input;
        assert_eq!(
            [PadAxis::RightTrigger, PadAxis::LeftX].map(|axis| input.axis(axis)),
            [32_767, -20_000]
        );
        assert_eq!([South, East, North].map(|button| input.held(button)), [true, true, false]);
        assert_eq!(input.pressed_buttons().count(), 0);
    }));
}

#[test]
fn a_game_that_asks_sdl_for_gamepads_in_the_background_gets_them() {
    run_with_a_trip_to_the_background(with_pads(|runtime| {
        sdl::sdl2::hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1");
        let (device, pad) = plug_in(runtime, 0);
        device.set_button(c"a", true);
        while next_input(runtime) != InputEvent::Pressed((pad, PadButton::South).into()) {}
        println!("leave");
        while next_input(runtime) != InputEvent::FocusLost {}
        assert_eq!(next_input(runtime), InputEvent::Held((pad, PadButton::South).into()));
        device.set_button(c"b", true);
        assert_eq!(next_input(runtime), InputEvent::Pressed((pad, PadButton::East).into()));
        println!("return");
        while next_input(runtime) != InputEvent::FocusGained {}
    }));
}

#[test]
fn a_pad_has_sdls_controller_behind_it_until_it_is_unplugged() {
    run_alone(program(|| {
        ignore_real_pads();
        let window = options().open().unwrap();
        let backend = window.backend().unwrap();
        let devices = backend.devices();
        let runtime = &mut Runtime::builder().build(backend).unwrap();
        while next_input(runtime) != InputEvent::FocusGained {}
        let instance = |pad| devices.controller(pad).map(|controller| controller.instance_id());

        let [(first, pad), (second, other)] = [0, 1].map(|index| plug_in(runtime, index));
        assert_eq!(
            [pad, other].map(instance),
            [first.instance_id(), second.instance_id()].map(Some)
        );
        drop(first);
        assert_eq!(next_input(runtime), InputEvent::PadDisconnected(pad));
        assert_eq!([pad, other].map(instance), [None, Some(second.instance_id())]);
        // Dropping those controllers has closed nothing.
        second.set_button(c"a", true);
        assert_eq!(next_input(runtime), InputEvent::Pressed((other, PadButton::South).into()));
    }));
}
