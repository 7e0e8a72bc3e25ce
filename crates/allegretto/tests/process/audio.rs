//! Sound that follows a clock, as SDL's disk driver records it.

use std::fs;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use allegretto::Clock;
use allegretto::sdl::FollowClock;
use allegretto::sdl::sdl2::{self, audio::*};
use test_desktop::{Process, eventually};

use crate::program::{assert_passes, program};

/// Plays 1, 2, 3 and so on, so that each sample says where it belongs.
struct Counter(i32);

impl AudioCallback for Counter {
    type Channel = i32;

    fn callback(&mut self, samples: &mut [i32]) {
        samples.fill_with(|| {
            self.0 += 1;
            self.0
        });
    }
}

/// The last sample that went to the device. On Windows the driver's file cannot be read while it plays.
static LAST: AtomicI32 = AtomicI32::new(0);

/// Keeps [`LAST`] up to date.
struct Listener(FollowClock<Counter>);

impl AudioCallback for Listener {
    type Channel = i32;

    fn callback(&mut self, samples: &mut [i32]) {
        self.0.callback(samples);
        LAST.store(samples[samples.len() - 1], Relaxed);
    }
}

#[test]
fn no_sample_is_lost_or_repeated_across_pauses() {
    const PAUSES: usize = 3;
    let mut player = program(|| {
        let clock = Clock::real().unwrap().child();
        let spec = AudioSpecDesired { freq: Some(44_100), channels: Some(1), samples: Some(256) };
        let audio = sdl2::init().unwrap().audio().unwrap();
        let music = Listener(FollowClock::new(&clock, Counter(0)));
        let device = audio.open_playback(None, &spec, |_| music).unwrap();
        device.resume();
        for round in 0..=PAUSES {
            eventually("the music plays", || LAST.load(Relaxed) > 0);
            if round < PAUSES {
                let _pause = clock.pause();
                eventually("the music stops", || LAST.load(Relaxed) == 0);
            }
        }
    });
    let recording = tempfile::NamedTempFile::new().unwrap();
    player.env("SDL_AUDIODRIVER", "disk").env("SDL_DISKAUDIOFILE", recording.path());
    assert_passes(Process::spawn(&mut player));

    let bytes = fs::read(recording).unwrap();
    let samples = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(i32::from_ne_bytes));
    let passages =
        Vec::from_iter(samples.split(|&sample| sample == 0).filter(|run| !run.is_empty()));
    assert_eq!(passages.len(), PAUSES + 1);
    assert!(passages.concat().into_iter().zip(1..).all(|(sample, expected)| sample == expected));
}
