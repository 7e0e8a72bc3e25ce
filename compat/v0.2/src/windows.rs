//! What needs a window, under SDL and under winit. This only has to compile.

use std::error::Error;
use std::sync::Arc;

use allegretto::sdl::WindowOptions;
use allegretto::sdl::sdl2::event::Event as SdlEvent;
use allegretto::winit::winit::event::{Event as RawEvent, WindowEvent};
use allegretto::winit::winit::window::Window;
use allegretto::winit::{WinitApp, WinitBackend};
use allegretto::{App, Key, PadId, Runtime, Step, Stop};

pub fn under_sdl() -> Result<(), Box<dyn Error>> {
    let mut window = WindowOptions::new("Game", 640, 360).open()?;
    let backend = window.backend()?.main_window(window.canvas.window());
    let devices = backend.devices();
    let backend = backend.user_events(|event| match *event {
        SdlEvent::FingerDown { x, .. } => Some(x),
        _ => None,
    });
    let mut runtime = Runtime::builder().recorded_events::<f32>().build(backend)?;

    let _label: String = devices.label(devices.key_with_label("Z").unwrap_or(Key::Z));
    if let Some(mut controller) = devices.controller(PadId::FIRST) {
        controller.set_rumble(1, 1, 1)?;
    }
    let _hidden = runtime.keep_cursor_hidden();
    if let Some(frame) = runtime.take_frame() {
        runtime.present(|| window.canvas.present());
        let now = runtime.clock().now();
        runtime.presented(frame.number, now);
    }
    Ok(())
}

struct Game;

impl App<String> for Game {
    fn step(&mut self, _: &mut Runtime<String>, _: &Step) -> Result<(), Stop> {
        Ok(())
    }
}

impl WinitApp<String> for Game {
    fn raw_event(&mut self, event: &RawEvent<()>) -> bool {
        matches!(event, RawEvent::WindowEvent { .. })
    }
}

pub fn under_winit() -> Result<(), Stop> {
    allegretto::winit::run(Runtime::builder().user_events(), |event_loop| {
        Ok((Arc::new(event_loop.create_window(Window::default_attributes())?), Game))
    })
}

pub fn with_own_handler(window: Arc<Window>, event: &WindowEvent) -> Option<Runtime> {
    let backend = WinitBackend::new(window);
    backend.window_event(event);
    Runtime::builder().build(backend.clone()).ok()
}
