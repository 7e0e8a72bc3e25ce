//! When a press happened, from the X server's stamp. SDL's own stamps are only the pump's time.

use std::time::Duration;

/// A stamp counts whole milliseconds.
const RESOLUTION: Duration = Duration::from_millis(1);

/// How long an event may have been on its way when the previous pump missed it.
const LONGEST_DELAY: Duration = Duration::from_secs(1);

/// How long ago the event with this `stamp` happened, if this machine's clock reads `now` and the
/// previous pump was `since_last_pump` ago. `None` if the server has another clock, as a remote one has.
pub(super) fn age(stamp: u32, now: Duration, since_last_pump: Duration) -> Option<Duration> {
    let whole = Duration::from_millis((now.as_millis() as u32).wrapping_sub(stamp).into());
    let oldest = whole + Duration::from_nanos((now.subsec_nanos() % 1_000_000).into());
    let youngest = oldest.saturating_sub(RESOLUTION);
    (youngest <= since_last_pump.saturating_add(LONGEST_DELAY)).then(|| (oldest + youngest) / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn age_in_micros(stamp: u32, now: u64) -> Option<u128> {
        age(stamp, Duration::from_micros(now), Duration::from_millis(20)).map(|it| it.as_micros())
    }

    #[test]
    fn a_stamp_stands_for_the_middle_of_the_part_of_its_millisecond_that_has_passed() {
        assert_eq!(
            [age_in_micros(5000, 5_016_200), age_in_micros(5000, 5_000_200)],
            [Some(15_700), Some(100)]
        );
    }

    #[test]
    fn stamps_wrap_around_after_49_days() {
        assert_eq!(age_in_micros(u32::MAX, ((1 << 32) + 2) * 1000), Some(2_500));
    }

    #[test]
    fn a_stamp_from_the_future_or_the_distant_past_is_another_clocks() {
        assert_eq!([age_in_micros(5001, 5_000_900), age_in_micros(1000, 5_000_000)], [None, None]);
    }
}
