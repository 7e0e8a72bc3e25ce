//! The traits that 0.2 added. This only has to compile.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use allegretto::winit::WinitBackend;
use allegretto::{
    AddTimerError, Backend, Button, Control, EventQueue, FrameTiming, Happening, Key, MouseButton,
    Overlay, PadAxis, PadButton, PadId, ParseButtonError, Press, SettingValue, StepTimer, Stick,
    sdl,
};
use serde::{Serialize, de::DeserializeOwned};

fn is_plain<T: Copy + Eq + Debug + Send + Sync>() {}
fn is_value<T: Clone + Eq + Debug + Send + Sync>() {}
fn is_error<T: Error + Clone + Send + Sync + 'static>() {}
fn is_saved<T: Copy + Hash + Serialize + DeserializeOwned>() {}
fn is_named<T: Display + FromStr<Err = ParseButtonError> + Serialize + DeserializeOwned>() {}
fn is_control<T: Control>() {}
fn is_handle<T: Clone + Debug>() {}

pub fn check() {
    let _ = [is_plain::<FrameTiming>, is_plain::<Press>, is_plain::<StepTimer>, is_plain::<Stick>];
    let _ = [is_value::<Happening>, is_value::<Overlay>, is_value::<SettingValue>];
    let _ = [is_error::<AddTimerError>, is_error::<ParseButtonError>];
    let _ = [is_saved::<StepTimer>, is_saved::<PadId>];
    let _ = [is_named::<Button>, is_named::<Key>, is_named::<MouseButton>];
    let _ = [is_named::<PadButton>, is_named::<PadAxis>];
    let _ = [is_control::<Vec<Button>>, is_control::<Option<Key>>, is_control::<&Vec<Key>>];
    let _ = [is_handle::<sdl::Devices>, is_handle::<WinitBackend>];
}

pub fn as_backend(backend: WinitBackend) -> impl Backend {
    backend
}

pub fn in_a_task(queue: &mut EventQueue<String>) -> impl Future + Send {
    queue.wait_async()
}
