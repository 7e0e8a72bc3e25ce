//! What steps and events say about keys, text, the mouse and gamepads.

use allegretto::*;

use crate::rig::*;

const SECOND_PAD: PadId = PadId::new(1).unwrap();

fn first_step(script: Script) -> Input {
    playing(script).wait_for(GAME).unwrap().input
}

/// Pressed, held and released.
fn state(input: &Input, control: impl Control + Copy) -> [bool; 3] {
    [input.pressed(control), input.held(control), input.released(control)]
}

fn stick(pad: PadId, value: i16) -> InputEvent {
    InputEvent::PadMoved { pad, axis: PadAxis::LeftX, value }
}

#[test]
fn a_long_press_is_pressed_then_held_then_released() {
    let seen = Seen::of(Runtime::builder(), at(10).hold(Key::A, ms(50)).wait(ms(40)));
    let states = Vec::from_iter(seen.steps(GAME).iter().map(|step| state(&step.input, Key::A)));
    assert_eq!(
        states,
        [[true, true, false], [false, true, false], [false, false, true], [false; 3]]
    );
}

#[test]
fn a_tap_between_two_ticks_is_pressed_and_released_but_not_held() {
    assert_eq!(state(&first_step(at(5).hold(Key::A, ms(5))), Key::A), [true, false, true]);
}

#[test]
fn exactly_one_step_sees_a_press_through_a_frame_of_no_steps_and_one_of_three() {
    let mut runtime = playing(at(1).press(Key::SPACE));
    runtime.wait().unwrap();
    assert_eq!(events(&mut runtime), [pressed(Key::SPACE)]);
    assert_eq!(steps(&mut runtime, GAME), []);
    let steps = steps_after_stall(&mut runtime, ms(75));
    assert_eq!(Vec::from_iter(steps.iter().map(|step| step.input.presses(Key::SPACE))), [1, 0, 0]);
}

#[test]
fn every_timer_sees_each_tap_once() {
    let seen =
        Seen::of(Runtime::builder(), at(1).tap(Key::A).wait(ms(9)).tap(Key::A).wait(secs(2)));
    assert_eq!([GAME, MENU, SECOND].map(|timer| seen.presses(timer, Key::A)), [2; 3]);
}

#[test]
fn input_at_a_deadline_comes_before_that_tick() {
    assert!(first_step(at(25).press(Key::A)).pressed(Key::A));
}

#[test]
fn input_ends_a_wait_without_a_tick() {
    let mut runtime = playing(at(3).press(Key::A));
    runtime.wait().unwrap();
    assert_eq!((runtime.elapsed(), runtime.take(MENU)), (ms(3), None));
}

#[test]
fn redundant_presses_releases_and_repeats_are_dropped() {
    let repeat = InputEvent::Repeated(Key::A);
    let script = at(0).release(Key::A).press(Key::A).press(Key::A).event(repeat).release(Key::A);
    let seen = Seen::of(Runtime::builder(), script.event(repeat).wait(ms(25)));
    assert_eq!(seen.events, [pressed(Key::A), Event::Input(repeat), released(Key::A)]);
    assert_eq!(seen.presses(GAME, Key::A), 1);
}

#[test]
fn a_control_is_any_of_its_buttons() {
    let input = first_step(at(0).tap(Key::Z).press((SECOND_PAD, PadButton::South)));
    assert_eq!(input.presses(([Key::SPACE, Key::Z], PadButton::South)), 2);
    assert!(!input.held(Button::Pad(PadId::FIRST, PadButton::South)));
    let buttons = [Key::Z.into(), Button::Pad(SECOND_PAD, PadButton::South)];
    assert_eq!(Vec::from_iter(input.pressed_buttons()), buttons);
}

#[test]
fn text_arrives_only_while_it_is_asked_for() {
    let mut runtime = playing(at(1).text("no").wait(ms(8)).text("é!").wait(ms(8)).text("no"));
    let mut typed = Vec::new();
    for (on, until) in [(false, 8), (true, 16), (false, 24)] {
        runtime.set_text_input(on);
        typed.extend(Seen::until(&mut runtime, ms(until)).events);
    }
    assert_eq!(typed, ['é', '!'].map(|character| Event::Input(InputEvent::Text(character))));
}

#[test]
fn wheel_and_motion_add_up_for_one_step_and_the_position_stays() {
    let wheel = InputEvent::Wheel { delta: (1, -2) };
    let script = at(1).move_mouse(5, 5).event(wheel).wait(ms(9)).move_mouse(30, 20).event(wheel);
    let mut runtime = playing(script);
    for expected in [[(2, -4), (30, 20), (30, 20)], [(0, 0), (0, 0), (30, 20)]] {
        let input = runtime.wait_for(GAME).unwrap().input;
        assert_eq!([input.wheel(), input.mouse_delta(), input.mouse()], expected);
    }
}

#[test]
fn motions_merge_but_not_across_a_click() {
    let script = at(0).move_mouse(1, 1).move_mouse(4, 2).press(MouseButton::Left).move_mouse(5, 5);
    let moved = |position, delta| Event::Input(InputEvent::MouseMoved { position, delta });
    assert_eq!(
        Seen::of(Runtime::builder(), script).events,
        [moved((4, 2), (4, 2)), pressed(MouseButton::Left), moved((5, 5), (1, 3))]
    );
}

#[test]
fn an_axis_reads_the_pad_that_is_furthest_from_rest() {
    let input =
        first_step(at(0).event(stick(PadId::FIRST, 900)).event(stick(SECOND_PAD, i16::MIN)));
    assert_eq!(input.axis(PadAxis::LeftX), i16::MIN);
    assert_eq!(input.pad_axis(PadId::FIRST, PadAxis::LeftX), 900);
}

#[test]
fn unplugging_a_pad_releases_what_it_held_and_nothing_else() {
    let [gone, stays] = [PadId::FIRST, SECOND_PAD].map(|pad| Button::Pad(pad, PadButton::East));
    let unplug = InputEvent::PadDisconnected(PadId::FIRST);
    let script = at(0).press(gone).press(stays).press(Key::A).event(stick(PadId::FIRST, 5));
    let seen = Seen::of(Runtime::builder(), script.wait(ms(30)).event(unplug).wait(ms(20)));
    let centred = Event::Input(stick(PadId::FIRST, 0));
    assert_eq!(seen.events[4..], [released(gone), centred, Event::Input(unplug)]);
    let input = &seen.steps(GAME)[1].input;
    assert_eq!(state(input, gone), [false, false, true]);
    assert!(input.held(stays) && input.held(Key::A) && input.axis(PadAxis::LeftX) == 0);
}

#[test]
fn a_pad_that_is_plugged_in_again_works_again() {
    let (pad, button) = (PadId::FIRST, (PadId::FIRST, PadButton::South));
    let visit = |script: Script| {
        let script = script.event(InputEvent::PadConnected(pad)).press(button).wait(ms(50));
        script.event(InputEvent::PadDisconnected(pad))
    };
    assert_eq!(
        Seen::of(Runtime::builder(), visit(visit(at(0)))).presses(GAME, PadButton::South),
        2
    );
}

#[test]
fn losing_focus_releases_a_key_and_a_mouse_button_once_each() {
    let script = at(0).press(Key::A).press(MouseButton::Left).wait(ms(30)).lose_focus();
    let seen = Seen::of(Runtime::builder(), script.release(Key::A).release(MouseButton::Left));
    let lost = Event::Input(InputEvent::FocusLost);
    assert_eq!(
        seen.events[2..],
        [released(Key::A), released(MouseButton::Left), lost, Event::Paused]
    );
}
