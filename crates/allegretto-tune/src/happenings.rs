//! Listing what happened in a range of a recording's steps.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use allegretto::{Happening, InputEvent, Replay};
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
    let mut damage = None;
    let happenings = Replay::open(path)?.happenings();
    let happenings = happenings.map_while(|read| read.map_err(|error| damage = Some(error)).ok());
    if as_json {
        write_json(happenings, &steps, out)
    } else {
        write_table(happenings, &steps, out)
    }?;
    out.flush()?;
    damage.map_or(Ok(()), |error| Err(error.into()))
}

fn write_json(
    happenings: impl Iterator<Item = Happening>,
    steps: &RangeInclusive<u64>,
    out: &mut impl Write,
) -> io::Result<()> {
    let happenings = happenings.skip_while(|happening| happening.step < *steps.start());
    let mut separator = "";
    write!(out, "[")?;
    for Happening { step, time, kind, detail, .. } in
        happenings.take_while(|happening| happening.step <= *steps.end())
    {
        // One division, so that a time in whole microseconds prints as such.
        let seconds = time.as_micros() as f64 / 1e6;
        let object = json!({ "step": step, "seconds": seconds, "kind": kind, "detail": detail });
        write!(out, "{}\n  {object}", std::mem::replace(&mut separator, ","))?;
    }
    writeln!(out, "\n]")
}

/// Begins with what is still held from before the range, and gives a key that repeats once.
fn write_table(
    happenings: impl Iterator<Item = Happening>,
    steps: &RangeInclusive<u64>,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut happenings, mut held, mut last_step) = (happenings.peekable(), BTreeSet::new(), 0);
    while let Some(earlier) = happenings.next_if(|happening| happening.step < *steps.start()) {
        last_step = earlier.step;
        match earlier.input {
            Some(InputEvent::Pressed(button) | InputEvent::Held(button)) => _ = held.insert(button),
            Some(InputEvent::Released(button)) => _ = held.remove(&button),
            _ => {}
        }
    }
    if !held.is_empty() {
        let names = Vec::from_iter(held.iter().map(ToString::to_string));
        writeln!(out, "held from before: {}", names.join(", "))?;
    }
    if happenings.peek().is_none() {
        return writeln!(out, "nothing happens after step {last_step}");
    }

    writeln!(out, "{:>8}  {:>10}  {:<6}  what", "step", "seconds", "kind")?;
    let mut last_input = None;
    for Happening { step, time, kind, detail, input, .. } in
        happenings.take_while(|happening| happening.step <= *steps.end())
    {
        let is_repeat = matches!(input, Some(InputEvent::Repeated(_)));
        if std::mem::replace(&mut last_input, input) != input || !is_repeat {
            let detail = detail.replace(char::is_control, "?");
            writeln!(out, "{step:>8}  {:>10.3}  {kind:<6}  {detail}", time.as_secs_f64())?;
        }
    }
    Ok(())
}
