//! Gamepads, played by SDL's virtual ones.

use std::process::Command;

use allegretto::*;

use crate::program::program;
use crate::raw_sdl::VirtualPad;
use crate::window::{open, run_alone};

/// A program that runs `test` in a focused window, and sees no real gamepad.
fn with_pads(test: impl FnOnce(&mut Runtime)) -> Command {
    program(|| {
        sdl::sdl2::hint::set("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x0000/0x0000");
        let (_window, mut runtime) = open(Runtime::builder());
        while next_input(&mut runtime) != InputEvent::FocusGained {}
        test(&mut runtime);
    })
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
