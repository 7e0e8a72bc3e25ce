//! Comparing the names that people type with those of timers and settings.

/// Each of a timer's values carries its name and looks it up. With no limits, a file well under 1 MB
/// could take minutes and gigabytes.
pub(super) const MAX_NAME_BYTES: usize = 256;

/// The settings whose names no timer may have. A timer may share its name with any other setting,
/// since games had such timers before there were such settings.
pub(super) const RESERVED: [&str; 4] = ["frame_cap", "speed", "focus", "spin_budget"];

/// Names are compared for likeness by this many characters.
const COMPARED: usize = 64;

/// Makes names compare equal whatever their letter case and separators.
pub(super) fn normalize(name: &str) -> String {
    name.trim().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_")
}

/// Whether any timer could have this name, leaving aside what other timers there are.
pub(super) fn suits_a_timer(name: &str) -> bool {
    let is_free = |normal: &str| !normal.is_empty() && !RESERVED.contains(&normal);
    name.len() <= MAX_NAME_BYTES && is_free(&normalize(name))
}

/// Whether `typed` is probably a slip for `known`; both are normalized. Names that differ only by a
/// number, such as `wave` and `wave2`, are meant to differ.
pub(super) fn is_near_miss(typed: &str, known: &str) -> bool {
    fn stem(name: &str) -> &str {
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_')
    }
    let start = |name: &str| String::from_iter(name.chars().take(COMPARED));
    let length = known.chars().count();
    let slips = if length < 3 { 0 } else { (length / 4).clamp(1, 2) };
    typed.chars().count().abs_diff(length) <= slips
        && stem(typed) != stem(known)
        && strsim::osa_distance(&start(typed), &start(known)) <= slips
}

/// Says that `name` is none of `valid`, and which is nearest.
pub(super) fn unknown(kind: &str, name: &str, valid: impl IntoIterator<Item = String>) -> String {
    let typed = String::from_iter(normalize(name).chars().take(COMPARED));
    let nearest = valid
        .into_iter()
        .min_by_key(|valid| strsim::damerau_levenshtein(&typed, &normalize(valid)));
    format!("unknown {kind} {}; did you mean {:?}?", quote(name), nearest.unwrap_or_default())
}

/// Text from outside, fit for a one-line message.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
