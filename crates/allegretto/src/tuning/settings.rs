//! Everything that can be tuned, by name.

use std::collections::{BTreeMap, BTreeSet};

use allegretto_timer::{EventQueue, Speed};

use super::value::{self, normalize};
use super::{Origin, TuningError};
use crate::switches::Switches;
use crate::timers::TimerPlan;

/// Each of a timer's values carries its name and looks it up. With no limits, a file well under 1 MB
/// could take minutes and gigabytes.
pub(super) const MAX_NAME_BYTES: usize = 256;

/// One setting as it is in effect, from [`Builder::settings`](crate::Builder::settings).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// Its name, as [`Tuning::set`](crate::Tuning::set) takes it.
    pub name: String,
    /// Its value, in a form that reads back the same.
    pub value: String,
    /// Where the value came from.
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) timers: Vec<TimerPlan>,
    pub(crate) switches: Switches,
    pub(crate) speed: Speed,
    pub(crate) spin_budget: f64,
    origins: BTreeMap<Key, Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Rate(usize),
    Backlog(usize),
    FrameCap,
    Speed,
    Focus,
    SpinBudget,
    FrameTiming,
    LockToDisplay,
}

impl Key {
    pub(super) const OF_THE_LOOP: [Self; 6] = [
        Self::FrameCap,
        Self::Speed,
        Self::Focus,
        Self::SpinBudget,
        Self::FrameTiming,
        Self::LockToDisplay,
    ];
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            timers: TimerPlan::standard(),
            switches: Switches::default(),
            speed: Speed::NORMAL,
            spin_budget: EventQueue::DEFAULT_SPIN_BUDGET,
            origins: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub(crate) fn list(&self) -> Vec<Setting> {
        self.keys().map(|key| self.get(key)).collect()
    }

    pub(super) fn get(&self, key: Key) -> Setting {
        let origin = self.origins.get(&key).cloned().unwrap_or(Origin::Default);
        Setting { name: self.name(key), value: self.value(key), origin }
    }

    pub(super) fn assign(
        &mut self,
        name: &str,
        text: &str,
        origin: Origin,
    ) -> Result<Key, TuningError> {
        let key = self.find(name).map_err(|cause| TuningError::new(origin.clone(), cause))?;
        self.set(key, text, origin).map(|()| key)
    }

    pub(super) fn set(&mut self, key: Key, text: &str, origin: Origin) -> Result<(), TuningError> {
        let text = text.trim().trim_matches(['"', '\'', '“', '”', '„', '‘', '’']).trim();
        let parsed = match key {
            Key::Rate(timer) => value::rate(text).map(|period| self.timers[timer].period = period),
            Key::Backlog(timer) => {
                value::backlog(text).map(|limit| self.timers[timer].backlog = limit)
            }
            Key::FrameCap => value::frame_cap(text).map(|cap| self.switches.frame_cap = cap),
            Key::FrameTiming => {
                value::frame_timing(text).map(|timing| self.switches.frame_timing = timing)
            }
            Key::LockToDisplay => {
                value::on_or_off(text).map(|on| self.switches.lock_to_display = on)
            }
            Key::Speed => value::speed(text).map(|speed| self.speed = speed),
            Key::Focus => value::focus(text).map(|policy| self.switches.focus_policy = policy),
            Key::SpinBudget => value::spin_budget(text).map(|share| self.spin_budget = share),
        };
        if let Err(cause) = parsed {
            let what = match key {
                Key::Rate(timer) => {
                    format!("rate {} for timer {:?}", quote(text), self.timers[timer].name)
                }
                Key::Backlog(timer) => {
                    format!("backlog {} for timer {:?}", quote(text), self.timers[timer].name)
                }
                _ => format!("{} {}", self.name(key), quote(text)),
            };
            return Err(TuningError::new(origin, format!("bad {what}: {cause}")));
        }
        self.origins.insert(key, origin);
        Ok(())
    }

    /// Finds `speed`, `game`, `game.rate`, `timers.game.backlog` and so on.
    pub(super) fn find(&self, name: &str) -> Result<Key, String> {
        let typed = normalize(name);
        let spells = |key: &Key| {
            let own = normalize(&self.name(*key));
            let long = if let Key::Rate(_) = key { format!("{own}_rate") } else { own.clone() };
            [&typed, typed.trim_start_matches("timers_")]
                .iter()
                .any(|name| *name == own || *name == long)
        };
        // Backwards, so that a timer called "speed" does not hide the setting.
        self.keys().rev().find(spells).ok_or_else(|| {
            unknown("timer or setting", name.trim(), self.keys().map(|key| self.name(key)))
        })
    }

    /// The first timer's name that tuning could not address.
    pub(crate) fn unusable_name(&self) -> Option<&str> {
        let mut taken = BTreeSet::from(Key::OF_THE_LOOP.map(|key| self.name(key)));
        self.timers.iter().map(|plan| plan.name.as_str()).find(|name| {
            let spellings = ["", "_rate", "_backlog"].map(|suffix| normalize(name) + suffix);
            normalize(name).is_empty()
                || name.len() > MAX_NAME_BYTES
                || !spellings.into_iter().all(|spelling| taken.insert(spelling))
        })
    }

    pub(super) fn find_timer(&self, name: &str) -> Result<usize, String> {
        let names = || self.timers.iter().map(|plan| plan.name.clone());
        let exact = names().position(|own| own == name);
        (exact.or_else(|| names().position(|own| normalize(&own) == normalize(name))))
            .ok_or_else(|| unknown("timer", name, names()))
    }

    pub(super) fn name(&self, key: Key) -> String {
        match key {
            Key::Rate(timer) => self.timers[timer].name.clone(),
            Key::Backlog(timer) => format!("{}.backlog", self.timers[timer].name),
            Key::FrameCap => "frame_cap".into(),
            Key::FrameTiming => "frame_timing".into(),
            Key::LockToDisplay => "lock_to_display".into(),
            Key::Speed => "speed".into(),
            Key::Focus => "focus".into(),
            Key::SpinBudget => "spin_budget".into(),
        }
    }

    pub(super) fn value(&self, key: Key) -> String {
        match key {
            Key::Rate(timer) => self.timers[timer].period.to_string(),
            Key::Backlog(timer) => self.timers[timer].backlog.to_string(),
            Key::FrameCap => value::frame_cap_text(self.switches.frame_cap),
            Key::FrameTiming => value::frame_timing_text(self.switches.frame_timing),
            Key::LockToDisplay => self.switches.lock_to_display.to_string(),
            Key::Speed => self.speed.to_string(),
            Key::Focus => value::focus_text(self.switches.focus_policy),
            Key::SpinBudget => value::spin_budget_text(self.spin_budget),
        }
    }

    pub(super) fn keys(&self) -> impl DoubleEndedIterator<Item = Key> {
        let of_timers =
            (0..self.timers.len()).flat_map(|timer| [Key::Rate(timer), Key::Backlog(timer)]);
        of_timers.chain(Key::OF_THE_LOOP)
    }
}

/// Says that `name` is none of `valid`, and which is nearest.
pub(super) fn unknown(kind: &str, name: &str, valid: impl IntoIterator<Item = String>) -> String {
    let typed = String::from_iter(normalize(name).chars().take(64));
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
