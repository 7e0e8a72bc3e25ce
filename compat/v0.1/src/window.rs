//! The `sdl` module, and what else needs a real process. This only has to compile.

use std::error::Error;

use allegretto::sdl::sdl2::audio::{AudioCallback, AudioSpecDesired};
use allegretto::sdl::sdl2::{Sdl, event::Event, pixels::Color, render::WindowCanvas};
use allegretto::sdl::{FollowClock, SdlBackend, SdlError, Window, WindowOptions, draw_overlay};
use allegretto::{BuildError, Replay, Runtime, request_short_slice};

struct Music(i16);

impl AudioCallback for Music {
    type Channel = i16;

    fn callback(&mut self, samples: &mut [i16]) {
        samples.fill(self.0);
    }
}

pub fn watch(launcher: u32) -> Result<(), Box<dyn Error>> {
    request_short_slice()?;
    let mut window: Window =
        WindowOptions::new("Game", 640, 360).logical_size(320, 180).vsync(true).open()?;
    let backend = window.backend()?.on_raw_event(|_: &Event| {});
    let builder = Runtime::builder().quit_on_signals().quit_with_process(launcher);
    let mut runtime = builder.replay(Replay::open("run.replay")?.in_real_time()).build(backend)?;

    let spec = AudioSpecDesired { freq: None, channels: None, samples: None };
    let music = FollowClock::new(runtime.game_clock(), Music(0));
    let mut device = window.sdl.audio()?.open_playback(None, &spec, |_| music)?;
    let music: &mut Music = &mut device.lock();
    music.0 = 1;

    while runtime.wait().is_ok() {
        let canvas: &mut WindowCanvas = &mut window.canvas;
        canvas.set_draw_color(Color::BLACK);
        draw_overlay(canvas, &runtime)?;
    }
    Ok(())
}

pub fn own_window(sdl: &Sdl) -> Result<SdlBackend, String> {
    SdlBackend::new(sdl).map_err(|error| match error {
        SdlError::NoDisplay(cause) => cause,
        SdlError::Failed { action, cause, .. } => format!("{action}: {cause}"),
        other => other.to_string(),
    })
}

pub fn system_error(error: BuildError) -> Option<std::io::Error> {
    match error {
        BuildError::Record(_, error)
        | BuildError::Watch(error)
        | BuildError::Signals(error)
        | BuildError::Process(_, error) => Some(error),
        BuildError::Clock(_) | BuildError::Tuning(_) | BuildError::Replay(_) => None,
        _ => None,
    }
}
