//! Music and effects, synthesised in code as mono 16-bit samples.
//!
//! ```
//! use platformer::{Cue, sound};
//!
//! let music = (0..sound::BARS).flat_map(sound::render_bar).collect();
//! let mut mixer = sound::Mixer::new(music);
//! mixer.play(Cue::Coin);
//! mixer.fill(&mut [0; 512]);
//! ```

mod effects;
mod music;
mod synth;

use crate::Cue;
pub use music::{BARS, render_bar};

/// Samples a second.
pub const SAMPLE_RATE: u32 = 44_100;

/// Plays looping music with effects on top.
///
/// Its only clock is the samples that it is asked for, so the sizes of the buffers make no
/// difference, and after a pause in asking it goes on from the very next sample.
#[derive(Clone, Debug)]
pub struct Mixer {
    music: Track,
    effects: [Track; Cue::ALL.len()],
}

impl Mixer {
    /// Starts at the beginning of `music`, which may be empty.
    pub fn new(music: Vec<i16>) -> Self {
        let finished = |samples: Vec<i16>| Track { position: samples.len(), samples };
        Self { music: finished(music), effects: Cue::ALL.map(effects::render).map(finished) }
    }

    /// Starts a cue's effect at the next sample. One that is still playing starts again.
    pub fn play(&mut self, cue: Cue) {
        self.effects[cue as usize].position = 0;
    }

    /// Overwrites `buffer` with the next samples. Never allocates.
    pub fn fill(&mut self, buffer: &mut [i16]) {
        for sample in buffer {
            if self.music.position == self.music.samples.len() {
                self.music.position = 0;
            }
            let sum =
                self.music.advance() + self.effects.iter_mut().map(Track::advance).sum::<i32>();
            *sample = sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
    }
}

#[derive(Clone, Debug)]
struct Track {
    samples: Vec<i16>,
    position: usize,
}

impl Track {
    /// The next sample, or silence after the last.
    fn advance(&mut self) -> i32 {
        let Some(&sample) = self.samples.get(self.position) else {
            return 0;
        };
        self.position += 1;
        sample.into()
    }
}
