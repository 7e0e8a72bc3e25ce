//! Listing what happened in a range of a recording's steps.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use allegretto::{Happening, Replay};
use anyhow::Result;
use serde_json::json;

/// Reads `120`, `100-200`, `100..200`, `100-` or `-200`.
pub(crate) fn steps(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let ends = ["..=", "..", "-"].into_iter().find_map(|between| text.split_once(between));
    let (first, last) = ends.unwrap_or((text, text));
    let number =
        |text: &str, open| if ends.is_some() && text.is_empty() { Ok(open) } else { text.parse() };
    match (number(first.trim(), 0), number(last.trim(), u64::MAX)) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("the first step comes after the last"),
        _ => Err("expected a step or a range of steps, such as 120, 100-200 or 100-"),
    }
}

/// Writes line by line, so a long recording takes no memory, and all before any damage is shown.
pub(crate) fn list(
    path: &Path,
    steps: RangeInclusive<u64>,
    as_json: bool,
    out: &mut impl Write,
) -> Result<()> {
    let happenings = Replay::open(path)?.happenings();
    let heading = format!("{:>8}  {:>10}  {:<6}  what", "step", "seconds", "kind");
    write!(out, "{}", if as_json { "[" } else { &heading })?;
    let (mut separator, mut outcome) = ("", Ok(()));
    for happening in happenings {
        match happening {
            Ok(Happening { step, .. }) if step > *steps.end() => break,
            Ok(Happening { step, .. }) if step < *steps.start() => {}
            Ok(Happening { step, time, kind, detail, .. }) if as_json => {
                // One division, so that a time in whole microseconds prints as such.
                let seconds = time.as_micros() as f64 / 1e6;
                let object =
                    json!({ "step": step, "seconds": seconds, "kind": kind, "detail": detail });
                write!(out, "{}\n  {object}", std::mem::replace(&mut separator, ","))?;
            }
            Ok(Happening { step, time, kind, detail, .. }) => {
                let detail = detail.replace(char::is_control, "?");
                write!(out, "\n{step:>8}  {:>10.3}  {kind:<6}  {detail}", time.as_secs_f64())?;
            }
            Err(error) => outcome = Err(error),
        }
    }
    writeln!(out, "{}", if as_json { "\n]" } else { "" })?;
    out.flush()?;
    Ok(outcome?)
}
