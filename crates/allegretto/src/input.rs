//! Keyboard, mouse and gamepads, whatever the backend.

mod button;
mod devices;
mod event;
mod key;
mod view;

pub use button::{Button, Control, MouseButton, PadAxis, PadButton, PadId};
pub(crate) use devices::Devices;
pub use event::InputEvent;
pub use key::Key;
pub use view::Input;
pub(crate) use view::View;
