//! The tune.

use super::SAMPLE_RATE;
use super::synth::{Voice, Wave};

const BEATS_PER_MINUTE: usize = 126;
const BAR_LENGTH: usize = SAMPLE_RATE as usize * 60 * 4 / BEATS_PER_MINUTE;

const LEAD: Voice = Voice::new(Wave::Pulse(0.25), 4200.0, 0.65);
const HARP: Voice = Voice::new(Wave::Pulse(0.5), 1500.0, 1.0);
const BASS: Voice = Voice::new(Wave::Triangle, 3600.0, 0.5);
const KICK: Voice = Voice::new(Wave::Triangle, 4000.0, 1.0).gliding(-2.0);
const BRUSH: Voice = Voice::new(Wave::Noise, 700.0, 1.0);

/// The bass's root and fifth, and the harp's three notes.
type Chord = [&'static str; 5];
const C: Chord = ["C3", "G2", "C4", "E4", "G4"];
const D_MINOR: Chord = ["D3", "A2", "D4", "F4", "A4"];
const E_MINOR: Chord = ["E3", "B2", "B3", "E4", "G4"];
const F: Chord = ["F2", "C3", "C4", "F4", "A4"];
const G: Chord = ["G2", "D3", "B3", "D4", "G4"];
const A_MINOR: Chord = ["A2", "E3", "C4", "E4", "A4"];

const SCORE: [(&str, Chord); 16] = [
    ("E5 .  G5 E5 C5 -  D5 E5", C),
    ("D5 -  B4 G4 D5 -  .  B4", G),
    ("C5 .  E5 C5 A4 -  C5 E5", A_MINOR),
    ("A5 -  G5 F5 C5 -  .  D5", F),
    ("E5 .  G5 E5 C6 -  B5 G5", C),
    ("A5 -  F5 A5 G5 F5 E5 C5", F),
    ("D5 E5 F5 A5 G5 -  B4 D5", G),
    ("C5 -  E5 G4 C5 -  .  .", C),
    ("A4 C5 F5 -  A5 -  G5 F5", F),
    ("G5 -  -  D5 B4 -  D5 F5", G),
    ("E5 G5 B5 -  G5 -  E5 D5", E_MINOR),
    ("C5 -  -  E5 A5 -  .  G5", A_MINOR),
    ("F5 .  F5 E5 D5 -  F5 A5", D_MINOR),
    ("G5 .  G5 F5 E5 -  G5 C6", C),
    ("A5 -  C6 A5 F5 -  A5 F5", F),
    ("G5 -  D5 .  G4 B4 D5 F5", G),
];

/// The number of bars in the tune.
pub const BARS: usize = SCORE.len();

/// Synthesises one bar, counted from zero. Bars 0 to [`BARS`] - 1, end to end, make a seamless loop,
/// and later ones repeat it.
pub fn render_bar(index: usize) -> Vec<i16> {
    let (melody, [root, fifth, low, middle, high]) = SCORE[index % BARS];
    let mut samples = vec![0; BAR_LENGTH];
    LEAD.play(&mut samples, melody);
    BASS.play(&mut samples, &format!("{root} - . {root} {fifth} - {root} ."));
    HARP.play(&mut samples, &format!("{low} {middle} {high} {middle} ").repeat(4));
    KICK.play(&mut samples, &"D3 . . . . . . . ".repeat(2));
    BRUSH.play(&mut samples, &". . B8 . C8 - B8 . ".repeat(2));
    samples
}
