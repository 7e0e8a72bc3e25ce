//! Whether refreshes have gone without a frame lately.

/// What is left of a miss after each frame, so that it fades over about sixty.
const FADE: f64 = 59.0 / 60.0;

/// From this many, frames are not steady.
const TOO_MANY: f64 = 3.0;

#[derive(Debug, Default)]
pub(super) struct RecentMisses(f64);

impl RecentMisses {
    pub(super) fn note(&mut self, missed: bool) {
        self.0 = self.0 * FADE + f64::from(missed);
    }

    /// A `strictness` of 2 allows half as many as one of 1.
    pub(super) fn are_few(&self, strictness: f64) -> bool {
        self.0 * strictness < TOO_MANY
    }
}
