//! Sound that pauses with a clock.

use std::ops::{Deref, DerefMut};

use allegretto_timer::ChildClock;
use sdl2::audio::{AudioCallback, AudioFormatNum};

/// Wraps an SDL audio callback so that it follows a clock's pauses, whichever thread makes them.
///
/// While the clock is paused the device gets silence and the callback is not asked for samples, so it
/// goes on from the very next one. The pause begins with the device's next buffer. The clock's speed
/// does not change the pitch.
///
/// ```no_run
/// use allegretto::sdl::sdl2::audio::{AudioCallback, AudioSpecDesired};
/// use allegretto::sdl::{FollowClock, WindowOptions};
///
/// struct Music;
///
/// impl AudioCallback for Music {
///     type Channel = i16;
///     fn callback(&mut self, samples: &mut [i16]) {}
/// }
///
/// let window = WindowOptions::new("Music", 640, 360).open()?;
/// let runtime = allegretto::Runtime::builder().build(window.backend()?)?;
/// let spec = AudioSpecDesired { freq: Some(44_100), channels: Some(1), samples: None };
/// let music = FollowClock::new(runtime.game_clock(), Music);
/// let device = window.sdl.audio()?.open_playback(None, &spec, |_| music)?;
/// device.resume();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FollowClock<C> {
    clock: ChildClock,
    callback: C,
}

impl<C> FollowClock<C> {
    /// Makes `callback` follow `clock`. The wrapper dereferences to it.
    pub fn new(clock: &ChildClock, callback: C) -> Self {
        Self { clock: clock.clone(), callback }
    }
}

impl<C: AudioCallback> AudioCallback for FollowClock<C> {
    type Channel = C::Channel;

    fn callback(&mut self, samples: &mut [Self::Channel]) {
        if self.clock.is_paused() {
            samples.fill_with(|| Self::Channel::SILENCE);
        } else {
            self.callback.callback(samples);
        }
    }
}

impl<C> Deref for FollowClock<C> {
    type Target = C;

    fn deref(&self) -> &C {
        &self.callback
    }
}

impl<C> DerefMut for FollowClock<C> {
    fn deref_mut(&mut self) -> &mut C {
        &mut self.callback
    }
}
