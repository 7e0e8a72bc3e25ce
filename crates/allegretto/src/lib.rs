//! A multi-timer main loop for games, modeled on Allegro 5.
//!
//! **The game owns the loop, and learns of the world only when it waits.** One
//! [`wait`](Runtime::wait) covers timers, input and other threads; it raises each timer's update flag,
//! and the game takes the flags in any order, from any depth of nested loops.
//!
//! ```
//! use allegretto::{GAME, Key, MENU, Runtime, Script};
//! use std::time::Duration;
//!
//! let script = Script::new().hold(Key::RIGHT, Duration::from_millis(510)).quit();
//! let mut runtime = Runtime::builder().test(script)?; // or `.build(backend)`, with a window
//! let mut x = 0;
//! while runtime.wait().is_ok() {
//!     while let Some(step) = runtime.take(GAME) {
//!         x += i32::from(step.input.held(Key::RIGHT));
//!     }
//!     if let Some(_step) = runtime.take(MENU) { /* animate the menus */ }
//!     if let Some(_frame) = runtime.take_frame() { /* draw */ }
//! }
//! assert_eq!(x, 20);
//! runtime.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! **New here? Read the guide first:** `docs/guide.md` in Allegretto's repository goes from a first
//! timer to a full game, and `docs/glossary.md` defines the terms that these pages use.
//!
//! | To | Start at |
//! |---|---|
//! | Run a game's loop | [`Runtime`], [`Builder`], or [`App`] to let the library run it |
//! | Let a window library or an executor own the loop | [`Runtime::next_wake`], [`Runtime::dispatch`] |
//! | Open a window | The `sdl` module, with the default feature `sdl2` |
//! | Run under winit, or in a browser | The `winit` module, with the feature `winit` |
//! | Draw smoothly, and with fresh input | [`Runtime::present`], [`FrameTiming`] |
//! | Time cooldowns and countdowns | [`StepTimer`], [`Runtime::add_timer`] |
//! | Read input | [`Step::input`], [`Runtime::next_event`] |
//! | Pause, slow down and animate | [`Runtime::pause`], [`Runtime::game_clock`], [`Animation`] |
//! | Work with other threads | [`Runtime::handle`], [`Runtime::event_source`] |
//! | Change rates while the game runs | [`Tuning`], [`Runtime::report`] |
//! | Record and replay a run | [`Builder::record`], [`Runtime::recorded`], [`Replay`] |
//! | Test a loop | [`Builder::test`], [`Script`] |
//! | Use timers and queues alone, as in Allegro | [`Clock`], [`Timer`], [`EventQueue`] |

mod animation;
mod app;
mod backend;
mod builder;
mod core;
mod delivery;
mod driver;
mod event;
mod file;
mod flag;
mod frames;
mod handle;
mod headless;
mod input;
mod message;
mod overlay;
mod readable;
mod replay;
mod replay_error;
mod report;
mod runtime;
#[cfg(feature = "sdl2")]
pub mod sdl;
mod statistics;
mod step;
mod step_timer;
mod stop;
mod switches;
mod sys;
mod timer_table;
mod timers;
mod tuning;
mod turn;
#[cfg(feature = "winit")]
pub mod winit;

pub use allegretto_timer::*;

pub use animation::{Animation, Easing, Repeat};
pub use app::App;
pub use backend::{Backend, NextInput, Pump};
pub use builder::{BuildError, Builder};
pub use driver::{CursorGuard, Playback};
pub use event::Event;
pub use file::write_atomically;
pub use handle::Handle;
pub use headless::{Headless, Script};
pub use input::{
    Button, Control, Input, InputEvent, Key, MouseButton, PadAxis, PadButton, PadId,
    ParseButtonError, Press, Stick,
};
pub use message::Message;
pub use overlay::Overlay;
pub use readable::readable_rate;
pub use replay::{Happening, RecordedTimer, Replay, Stall, Summary};
pub use replay_error::{ReplayError, ReplayFault};
pub use report::{Percentiles, Report, TimerReport};
pub use runtime::{Loading, Progress, Runtime};
pub use step::{Frame, Step};
pub use step_timer::StepTimer;
pub use stop::Stop;
pub use switches::{CatchUp, FocusPolicy, FrameTiming, Pacing};
pub use timers::{AddTimerError, GAME, MENU, MOUSE_IDLE, SECOND, TimerOptions};
pub use tuning::{Origin, Setting, SettingValue, TimersFile, Tuning, TuningError};
