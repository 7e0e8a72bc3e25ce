//! Keyboard, mouse and gamepads, whatever the backend.

mod button;
mod devices;
mod event;
mod inbox;
mod key;
mod press;
mod state;
mod view;

pub use button::{Button, Control, MouseButton, PadAxis, PadButton, PadId};
pub(crate) use devices::Devices;
pub use event::InputEvent;
pub(crate) use inbox::{Arrival, Inbox, UserEvent};
pub use key::Key;
pub use press::Press;
pub(crate) use state::InputState;
pub use view::Input;
pub(crate) use view::View;
