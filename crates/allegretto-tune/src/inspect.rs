//! Describing a recording.

use std::path::Path;

use allegretto::{RecordedTimer, Replay, Summary, readable_rate};
use anyhow::Result;

use crate::table::table;

/// A header may hold a whole level.
const HEADER_SHOWN: usize = 160;

pub(crate) fn describe(path: &Path) -> Result<String> {
    let summary = Replay::open(path)?.summarize()?;
    let Summary {
        length,
        time_played,
        frames,
        inputs,
        user_events,
        pauses,
        hashes,
        stalls,
        header,
        ..
    } = &summary;
    let ending = if summary.complete { "complete" } else { "cut off, as by a crash" };
    let more = if header.chars().count() > HEADER_SHOWN { "..." } else { "" };
    let timers = summary.timers.iter().map(|timer| {
        let RecordedTimer { name, first_period, last_period, rate_changes, due, missed, .. } =
            timer;
        let [first, last] = [*first_period, *last_period].map(readable_rate);
        let rate = match rate_changes {
            0 => first,
            1 => format!("{first}, then {last}"),
            changes => format!("{first}, then {changes} changes to {last}"),
        };
        [name.escape_debug().to_string(), rate, due.to_string(), missed.to_string()]
    });

    let mut lines = vec![
        format!("{}: {ending}", path.display()),
        format!(
            "length  {:.3} s, of which {:.3} s played",
            length.as_secs_f64(),
            time_played.as_secs_f64()
        ),
        format!(
            "holds   {frames} frames, {inputs} input events, {user_events} user events, {pauses} pauses"
        ),
        format!("hashes  {hashes}"),
        format!("header  {header:.HEADER_SHOWN$}{more}\n"),
        table(2, ["timer", "rate", "due", "missed"], timers),
        format!("\nstalls  {stalls}"),
    ];
    lines.extend(summary.longest_stalls.iter().map(|stall| {
        format!("        {} ms at {:.3} s", stall.length.as_millis(), stall.start.as_secs_f64())
    }));
    Ok(lines.join("\n"))
}
