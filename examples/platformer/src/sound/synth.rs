//! A small synthesiser, and the notation that it plays.

use super::SAMPLE_RATE;

/// Fading in and out over 2 ms keeps notes from clicking.
const FADE: f32 = SAMPLE_RATE as f32 * 0.002;

#[derive(Clone, Copy)]
pub(super) enum Wave {
    /// High for this share of each cycle.
    Pulse(f32),
    Triangle,
    Noise,
}

#[derive(Clone, Copy)]
pub(super) struct Voice {
    pub wave: Wave,
    /// The peak, in units of a sample.
    pub volume: f32,
    /// The share of the volume that is lost by the end of a note.
    pub decay: f32,
    /// The octaves that the pitch moves by the end of a note.
    pub glide: f32,
}

impl Voice {
    pub(super) const fn new(wave: Wave, volume: f32, decay: f32) -> Self {
        Self { wave, volume, decay, glide: 0.0 }
    }

    pub(super) const fn gliding(self, glide: f32) -> Self {
        Self { glide, ..self }
    }

    /// Adds a phrase to `samples`. Its words share the time equally: a note such as `C4` or `F#5`,
    /// `-` to hold the note before, or `.` to rest.
    pub(super) fn play(self, samples: &mut [i16], phrase: &str) {
        let words: Vec<_> = phrase.split_whitespace().collect();
        let slot = samples.len() / words.len();
        for (index, word) in words.iter().enumerate() {
            if let Some(hertz) = pitch(word) {
                let held = words[index + 1..].iter().take_while(|&&word| word == "-").count();
                self.note(&mut samples[index * slot..][..(1 + held) * slot], hertz);
            }
        }
    }

    fn note(self, samples: &mut [i16], hertz: f32) {
        let length = samples.len() as f32;
        let bend = (self.glide / length).exp2();
        let mut stride = hertz / SAMPLE_RATE as f32;
        let (mut phase, mut smoothed, mut random) = (0.0, 0.0, 1_u32);
        for (index, sample) in samples.iter_mut().enumerate() {
            phase += stride;
            stride *= bend;
            if phase >= 1.0 {
                phase -= 1.0;
                random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            }
            let level = match self.wave {
                Wave::Pulse(duty) => f32::from(phase < duty) - duty,
                Wave::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
                Wave::Noise => random.cast_signed() as f32 / i32::MAX as f32,
            };
            // A low-pass filter takes the harshness off the square edges.
            smoothed += (level - smoothed) * 0.4;
            let time = index as f32;
            let envelope =
                (time.min(length - time) / FADE).min(1.0) * (1.0 - self.decay * time / length);
            *sample = sample.saturating_add((smoothed * envelope * self.volume) as i16);
        }
    }
}

/// The frequency of a note, or `None` for any other word.
fn pitch(word: &str) -> Option<f32> {
    let (name, octave) = word.split_at(word.len() - 1);
    let names = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
    let semitone = names.iter().position(|&other| other == name)? as f32;
    Some(440.0 * (octave.parse::<f32>().ok()? - 4.0 + (semitone - 9.0) / 12.0).exp2())
}
