//! The window and the speaker.

use allegretto::sdl::sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};
use allegretto::sdl::sdl2::pixels::{Color, PixelFormatEnum};
use allegretto::sdl::sdl2::render::Texture;
use allegretto::sdl::{FollowClock, Window, WindowOptions, draw_overlay};
use allegretto::{ChildClock, Runtime};
use anyhow::{Error, Result};
use platformer::sound::{Mixer, SAMPLE_RATE};
use platformer::{Cue, Picture};

const ZOOM: u32 = 3;

pub(super) struct Output {
    pub(super) window: Window,
    pub(super) picture: Picture,
    texture: Texture<'static>,
    speaker: Option<AudioDevice<FollowClock<Speaker>>>,
}

struct Speaker(Mixer);

impl AudioCallback for Speaker {
    type Channel = i16;

    fn callback(&mut self, samples: &mut [i16]) {
        self.0.fill(samples);
    }
}

impl Output {
    pub(super) fn open(vsync: bool) -> Result<Self> {
        let (width, height) = (Picture::WIDTH as u32, Picture::HEIGHT as u32);
        let window = WindowOptions::new("Allegretto", width * ZOOM, height * ZOOM)
            .logical_size(width, height)
            .vsync(vsync)
            .open()?;
        // A texture borrows its creator, and this one is needed until the program ends.
        let creator = Box::leak(Box::new(window.canvas.texture_creator()));
        let texture = creator.create_texture_streaming(PixelFormatEnum::RGBA32, width, height)?;
        Ok(Self { window, picture: Picture::new(), texture, speaker: None })
    }

    /// The sound stops and goes on with `clock`. With no audio device the game runs silent.
    pub(super) fn start_sound(&mut self, music: Vec<i16>, clock: &ChildClock) {
        let spec = AudioSpecDesired {
            freq: Some(SAMPLE_RATE as i32),
            channels: Some(1),
            samples: Some(1024),
        };
        let speaker = FollowClock::new(clock, Speaker(Mixer::new(music)));
        let device = self.window.sdl.audio().and_then(|audio| {
            // On Windows, SDL would wait eight seconds for one to appear.
            if audio.num_audio_playback_devices() == Some(0) {
                return Err("there is no audio device".into());
            }
            audio.open_playback(None, &spec, |_| speaker)
        });
        match device {
            Ok(device) => self.speaker.insert(device).resume(),
            Err(cause) => eprintln!("platformer: playing without sound: {cause}"),
        }
    }

    pub(super) fn play(&mut self, cue: Cue) {
        if let Some(device) = &mut self.speaker {
            device.lock().0.play(cue);
        }
    }

    /// Puts the picture in the window, under the overlay of a runtime if one is given.
    pub(super) fn compose(&mut self, overlay: Option<&Runtime>) -> Result<()> {
        let canvas = &mut self.window.canvas;
        self.texture.update(None, self.picture.bytes(), Picture::PITCH)?;
        canvas.set_draw_color(Color::BLACK);
        canvas.clear();
        canvas.copy(&self.texture, None, None).map_err(Error::msg)?;
        if let Some(runtime) = overlay {
            draw_overlay(canvas, runtime)?;
        }
        Ok(())
    }

    /// Shows what was composed. With vsync, this waits for the display.
    pub(super) fn present(&mut self) {
        self.window.canvas.present();
    }
}
