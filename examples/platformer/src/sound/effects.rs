//! The sound of each cue.

use super::SAMPLE_RATE;
use super::synth::{Voice, Wave};
use crate::Cue;

const CHIME: Voice = Voice::new(Wave::Pulse(0.5), 7000.0, 0.9);
const REED: Voice = Voice::new(Wave::Pulse(0.25), 7000.0, 0.6);
const THUD: Voice = Voice::new(Wave::Triangle, 4000.0, 1.0);
const CRUNCH: Voice = Voice::new(Wave::Noise, 7000.0, 1.0);

pub(super) fn render(cue: Cue) -> Vec<i16> {
    let (milliseconds, voice, phrase) = match cue {
        Cue::Jump => (130, REED.gliding(1.2), "E4"),
        Cue::Land => (50, THUD.gliding(-1.0), "C3"),
        Cue::Coin => (240, CHIME, "G5 C6 G6 - - -"),
        Cue::Stomp => (150, CRUNCH.gliding(-3.0), "C7"),
        Cue::Hurt => (560, REED.gliding(-0.3), "G4 D#4 C4 G3 - -"),
        Cue::Checkpoint => (420, CHIME, "C5 G5 E5 C6 - -"),
        Cue::PowerUp => (620, REED, "C5 E5 G5 D5 F5 A5 E5 G5 C6 E6 - -"),
        Cue::Goal => (1500, CHIME, "G4 C5 E5 G5 - E5 G5 - C6 - - - - -"),
    };
    let mut samples = vec![0; SAMPLE_RATE as usize * milliseconds / 1000];
    voice.play(&mut samples, phrase);
    samples
}
