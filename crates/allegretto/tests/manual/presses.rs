//! No order of input and ticks loses, doubles or sticks a press.
//!
//! The model is a log. A step must see the presses logged since its timer's previous step, except
//! those that a pause or a `discard` is documented to withhold.

use std::cell::RefCell;
use std::rc::Rc;

use allegretto::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::rig::*;

const TIMERS: [&str; 2] = [GAME, MENU];
const BUTTONS: [Button; 3] = [
    Button::Key(Key::A),
    Button::Mouse(MouseButton::Left),
    Button::Pad(PadId::FIRST, PadButton::South),
];

#[derive(Clone, Copy, Debug)]
enum Action {
    Input(InputEvent),
    Stall(u64),
    Take(usize),
    Force(usize),
    Discard(usize),
    Stop(usize),
    Restart(usize),
    TogglePause,
    Adjust(i64),
}

fn action() -> impl Strategy<Value = Action> {
    let (timer, button) = (|| 0..TIMERS.len(), || select(&BUTTONS));
    let unplug = InputEvent::PadDisconnected(PadId::FIRST);
    let others =
        vec![InputEvent::FocusLost, InputEvent::FocusGained, InputEvent::FocusGained, unplug];
    prop_oneof![
        6 => button().prop_map(InputEvent::Pressed).prop_map(Action::Input),
        6 => button().prop_map(InputEvent::Released).prop_map(Action::Input),
        2 => select(others).prop_map(Action::Input),
        8 => prop_oneof![0..30_u64, 100..400_u64].prop_map(Action::Stall),
        8 => timer().prop_map(Action::Take),
        1 => timer().prop_map(Action::Force),
        1 => timer().prop_map(Action::Discard),
        1 => timer().prop_map(Action::Stop),
        2 => timer().prop_map(Action::Restart),
        2 => Just(Action::TogglePause),
        1 => (-3..3_i64).prop_map(Action::Adjust),
    ]
}

struct Feed(Rc<RefCell<Vec<InputEvent>>>);

impl Backend for Feed {
    fn pump(&mut self, pump: &mut Pump<'_>) {
        self.0.take().into_iter().for_each(|event| pump.push(event));
    }
}

#[derive(Debug, Default)]
struct Model {
    down: Vec<Button>,
    /// For each timer: the presses that it is owed, and whether the game has stepped since each.
    owed: [Vec<(Button, bool)>; 2],
    /// For each timer: what its last step saw as held.
    held: [Vec<Button>; 2],
    /// Whether the game holds a pause, and whether the window is in the background.
    pauses: [bool; 2],
}

impl Model {
    fn input(&mut self, event: InputEvent) {
        match event {
            InputEvent::Pressed(button) if !self.down.contains(&button) => {
                self.down.push(button);
                let deaf = usize::from(self.is_paused());
                self.owed[deaf..].iter_mut().for_each(|owed| owed.push((button, false)));
            }
            InputEvent::Released(button) => self.down.retain(|&down| down != button),
            InputEvent::PadDisconnected(_) => self.down.retain(|&down| down != BUTTONS[2]),
            InputEvent::FocusLost => {
                self.down.clear();
                self.set_pause(1, true);
            }
            InputEvent::FocusGained => self.set_pause(1, false),
            _ => {}
        }
    }

    fn is_paused(&self) -> bool {
        self.pauses.contains(&true)
    }

    fn set_pause(&mut self, holder: usize, paused: bool) {
        if paused && !self.is_paused() {
            self.owed[0].clear();
            self.owed[1].retain(|&(_, used)| !used);
        }
        self.pauses[holder] = paused;
    }

    fn check(&mut self, timer: usize, input: &Input, paused: bool) {
        let owed = std::mem::take(&mut self.owed[timer]);
        for button in BUTTONS {
            let presses = owed.iter().filter(|owed| owed.0 == button).count();
            assert_eq!(input.presses(button) as usize, presses, "{button:?} is lost or doubled");
            let (held, down) = (input.held(button), self.down.contains(&button));
            assert!(down || !held, "{button:?} is stuck");
            assert!(held || !(down && presses > 0), "{button:?} is pressed but not held");
            let had = presses > 0 || self.held[timer].contains(&button);
            assert!(held || !had || input.released(button), "{button:?} has no release");
        }
        self.held[timer] = BUTTONS.into_iter().filter(|&button| input.held(button)).collect();
        if TIMERS[timer] == GAME && !paused {
            self.owed[1].iter_mut().for_each(|(_, used)| *used = true);
        }
    }
}

fn play(actions: Vec<Action>) {
    let (feed, mut model, mut pause) = (Rc::default(), Model::default(), None);
    let mut runtime =
        Runtime::builder().clock(&Clock::manual()).build(Feed(Rc::clone(&feed))).unwrap();
    let last_steps = [0, 1].map(|timer| [Action::Force(timer), Action::Take(timer)]);
    for action in actions.into_iter().chain([Action::Stall(0)]).chain(last_steps.concat()) {
        match action {
            Action::Input(event) => feed.borrow_mut().push(event),
            Action::Stall(millis) => {
                feed.borrow().iter().for_each(|&event| model.input(event));
                runtime.clock().stall(ms(millis));
                runtime.poll().unwrap();
                assert_eq!(runtime.is_paused(), model.is_paused());
            }
            Action::Take(timer) => {
                if let Some(step) = runtime.take(TIMERS[timer]) {
                    model.check(timer, &step.input, runtime.is_paused());
                }
            }
            Action::Force(timer) => runtime.force(TIMERS[timer]),
            Action::Discard(timer) => {
                runtime.discard(TIMERS[timer]);
                model.owed[timer].clear();
            }
            Action::Stop(timer) => runtime.timer(TIMERS[timer]).stop(),
            Action::Restart(timer) => runtime.timer(TIMERS[timer]).restart(),
            Action::TogglePause => {
                pause = pause.is_none().then(|| runtime.pause());
                model.set_pause(0, pause.is_some());
            }
            Action::Adjust(steps) => runtime.handle().adjust_steps(steps),
        }
    }
    assert!(runtime.report().timers.iter().all(|timer| timer.account.is_balanced()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(40),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_order_of_input_and_ticks_loses_doubles_or_sticks_a_press(
        actions in prop::collection::vec(action(), 0..300),
    ) {
        play(actions);
    }
}
