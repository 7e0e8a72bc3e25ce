//! A reading of a clock.

use std::ops::{Add, AddAssign, Sub};
use std::time::Duration;

/// A reading of a [`Clock`](crate::Clock): whole nanoseconds since that clock was made.
///
/// Arithmetic saturates, so adding [`Duration::MAX`] gives [`Time::MAX`] and never panics.
///
/// ```
/// use allegretto_timer::Time;
/// use std::time::Duration;
///
/// let later = Time::ZERO + Duration::from_millis(25);
/// assert_eq!(later - Time::ZERO, Duration::from_millis(25));
/// assert_eq!(Time::ZERO - later, Duration::ZERO);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(u64);

impl Time {
    /// When the clock was made.
    pub const ZERO: Self = Self(0);

    /// The last reading, after about 584 years. A clock stays there, and a wait until then has no
    /// limit.
    pub const MAX: Self = Self(u64::MAX);

    /// The reading `nanos` nanoseconds after the clock was made.
    pub const fn from_nanos(nanos: u64) -> Self {
        Self(nanos)
    }

    /// Nanoseconds since the clock was made.
    pub const fn as_nanos(self) -> u64 {
        self.0
    }

    /// How long the clock had run.
    pub const fn as_duration(self) -> Duration {
        Duration::from_nanos(self.0)
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(saturating_nanos(duration)))
    }
}

impl AddAssign<Duration> for Time {
    fn add_assign(&mut self, duration: Duration) {
        *self = *self + duration;
    }
}

impl Sub<Duration> for Time {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(saturating_nanos(duration)))
    }
}

impl Sub for Time {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }
}

fn saturating_nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}
