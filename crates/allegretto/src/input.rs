//! Keyboard, mouse and gamepads, whatever the backend.

mod button;
mod devices;
mod event;
mod inbox;
mod key;
mod names;
#[cfg(any(feature = "sdl2", feature = "gilrs"))]
mod pad_state;
mod press;
mod state;
mod stick;
mod view;

pub use button::{Button, Control, MouseButton, PadAxis, PadButton, PadId};
pub(crate) use devices::Devices;
pub(crate) use event::FINE_PER_NOTCH;
pub use event::InputEvent;
pub(crate) use inbox::{Arrival, Inbox, UserEvent};
pub use key::Key;
pub use names::ParseButtonError;
#[cfg(any(feature = "sdl2", feature = "gilrs"))]
pub(crate) use pad_state::PadState;
pub use press::Press;
pub(crate) use state::InputState;
pub use stick::Stick;
pub use view::Input;
pub(crate) use view::View;
