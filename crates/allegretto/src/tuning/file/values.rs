//! Finding the values in a timers file.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike};

use super::TimersFile;
use crate::tuning::error::{Origin, TuningError};
use crate::tuning::names::{MAX_NAME_BYTES, RESERVED, normalize, quote, unknown};
use crate::tuning::settings::Key;
use crate::tuning::text::{self, MAX_VALUES};
use crate::tuning::tuned::Tuned;
use crate::tuning::value;

/// A value in the file.
pub(super) struct Found {
    /// The timer's name, or none for a setting of the loop.
    pub(super) timer: Option<(String, Origin)>,
    pub(super) key: String,
    pub(super) value: String,
    pub(super) span: Range<usize>,
    pub(super) origin: Origin,
    pub(super) layout: Layout,
}

/// How a value is written, which decides how another can go beside it.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// On a line of its own, with the last part of its key starting at this byte.
    Line(usize),
    /// The same, but between braces.
    Braced(usize),
    /// `game = 40`.
    RateAlone,
}

impl TimersFile {
    pub(super) fn values(&self) -> Result<Vec<Found>, TuningError> {
        let masked = text::mask(&self.text);
        let line_starts = Vec::from_iter(masked.match_indices('\n').map(|(at, _)| at + 1));
        let line = |span: Option<Range<usize>>| {
            span.map(|span| line_starts.partition_point(|&at| at <= span.start) + 1)
        };
        let document = Document::parse(masked.as_str()).map_err(|error| {
            self.error(
                line(error.span()),
                format!("not valid TOML: {}", error.message().replace('\n', "; ")),
            )
        })?;
        let entries = |table| {
            entries(table).map(|(name, span, item)| {
                let start = span.as_ref().map_or(0, |span| span.start);
                (name, start, self.origin(line(span)), item)
            })
        };

        let mut values = Vec::new();
        let mut add = |timer, key, layout, origin, item| {
            if values.len() == MAX_VALUES {
                return Err(
                    self.error(None, "it has over 10,000 values, so it is not a timers file")
                );
            }
            self.found(timer, key, layout, origin, item).map(|found| values.push(found))
        };
        for (name, start, origin, item) in entries(document.as_table()) {
            let Some(timers) = item.as_table_like().filter(|_| normalize(name) == "timers") else {
                add(None, name, Layout::Line(start), origin, item)?;
                continue;
            };
            for (name, _, origin, item) in entries(timers) {
                if name.len() > MAX_NAME_BYTES {
                    let cause =
                        format!("timer {}: a name has at most {MAX_NAME_BYTES} bytes", quote(name));
                    return Err(TuningError::new(origin, cause));
                }
                let timer = Some((name.to_owned(), origin.clone()));
                let Some(keys) = item.as_table_like() else {
                    add(timer, "rate", Layout::RateAlone, origin, item)?;
                    continue;
                };
                let layout = if item.is_inline_table() { Layout::Braced } else { Layout::Line };
                for (key, start, origin, item) in entries(keys) {
                    add(timer.clone(), key, layout(start), origin, item)?;
                }
            }
        }
        Ok(values)
    }

    fn found(
        &self,
        timer: Option<(String, Origin)>,
        key: &str,
        layout: Layout,
        origin: Origin,
        item: &Item,
    ) -> Result<Found, TuningError> {
        let (Some(span), false) = (item.span(), item.is_table_like() || item.is_array_of_tables())
        else {
            let cause =
                format!("unexpected table {}; a timer's is written [timers.NAME]", quote(key));
            return Err(TuningError::new(origin, cause));
        };
        let raw = self.text.get(span.clone()).unwrap_or_default();
        let value = match item.as_str() {
            Some(decoded) if raw.starts_with(['"', '\'']) => decoded.into(),
            // TOML writes 1_000.
            _ if raw.starts_with(|c: char| c.is_ascii_digit()) => raw.replace('_', ""),
            _ => raw.into(),
        };
        Ok(Found { timer, key: key.into(), value, span, origin, layout })
    }
}

impl Found {
    /// The timer that it is for, unless it is a setting of the loop, in its place or out of it.
    pub(super) fn timer_name(&self) -> Option<&str> {
        let name = &self.timer.as_ref()?.0;
        let is_setting = match Key::of_the_loop(&normalize(name)) {
            Some(key) if RESERVED.contains(&key.word()) => true,
            Some(_) => {
                normalize(&self.key) == "rate" && value::rate(value::unquote(&self.value)).is_err()
            }
            None => false,
        };
        (!is_setting).then_some(name)
    }

    /// Whether this is the value of `key`.
    pub(super) fn sets(&self, key: Key, tuned: &Tuned) -> bool {
        let timer = self.timer.as_ref().map(|(name, _)| tuned.place(name));
        normalize(&self.key) == key.word() && timer == key.timer().map(Some)
    }

    /// What it sets. A timer that may be added later gets a stand-in.
    pub(super) fn key(&self, tuned: &mut Tuned) -> Result<Key, TuningError> {
        let here = |cause| TuningError::new(self.origin.clone(), cause);
        let out_of_place =
            |name| here(format!("{name} belongs above the first [table], at the top of the file"));
        let of_the_loop = Key::of_the_loop(&normalize(&self.key));
        let Some((name, origin)) = &self.timer else {
            return of_the_loop.ok_or_else(|| match tuned.place(&self.key) {
                Some(_) => here(format!("timer {} belongs under [timers]", quote(&self.key))),
                None => here(unknown(
                    "setting",
                    &self.key,
                    Key::OF_THE_LOOP.map(|key| key.word().into()),
                )),
            });
        };
        let timer = match tuned.place(name) {
            Some(timer) => timer,
            None if self.timer_name().is_none() => return Err(out_of_place(name)),
            None => (tuned.may_keep(name).then(|| tuned.stand_in(name)).flatten())
                .ok_or_else(|| TuningError::new(origin.clone(), tuned.unknown_timer(name)))?,
        };
        match normalize(&self.key).as_str() {
            "rate" => Ok(Key::Rate(timer)),
            "backlog" => Ok(Key::Backlog(timer)),
            _ if of_the_loop.is_some() => Err(out_of_place(&self.key)),
            _ => Err(here(format!(
                "timer {name:?}: {}",
                unknown("key", &self.key, ["rate", "backlog"].map(String::from))
            ))),
        }
    }
}

/// Each entry's name, where that name is, and its value.
fn entries(table: &dyn TableLike) -> impl Iterator<Item = (&str, Option<Range<usize>>, &Item)> {
    table.iter().map(|(name, item)| (name, table.key(name).and_then(|key| key.span()), item))
}
