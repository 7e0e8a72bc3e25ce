//! A hash that is the same on every platform and Rust version, which the standard one is not.

/// Any value but zero will do; this is the one that FNV starts from.
pub(super) const SEED: u64 = 0xcbf2_9ce4_8422_2325;

/// Mixes words into a hash, with the finalizer of `SplitMix64` so that every bit counts.
pub(super) fn mix(hash: u64, words: impl IntoIterator<Item = i64>) -> u64 {
    words.into_iter().fold(hash, |hash, word| {
        let mut x = hash ^ word.cast_unsigned();
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    })
}
