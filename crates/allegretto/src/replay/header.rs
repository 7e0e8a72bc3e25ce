//! A recording's first block: the timers, and the game's own header, as JSON.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::timers::TimerPlan;

/// Each timer costs a reader some 40 kB of statistics, so a file may not ask for any number.
pub(super) const MAX_TIMERS: usize = 1024;

#[derive(Serialize, Deserialize)]
struct Header {
    timers: Vec<HeaderTimer>,
    game: Value,
}

#[derive(Serialize, Deserialize)]
struct HeaderTimer {
    name: String,
    rate: String,
    backlog: u32,
    on_game_clock: bool,
    one_shot: bool,
}

/// Parsed JSON can take dozens of times its size.
pub(super) const MAX_BYTES: usize = 1 << 20;

pub(super) fn encode(timers: &[TimerPlan], game: Value) -> serde_json::Result<Vec<u8>> {
    let timers = timers.iter().map(|plan| HeaderTimer {
        name: plan.name.clone(),
        rate: plan.period.to_string(),
        backlog: plan.backlog,
        on_game_clock: plan.on_game_clock,
        one_shot: plan.one_shot,
    });
    serde_json::to_vec(&Header { timers: timers.collect(), game })
}

pub(super) fn decode(bytes: &[u8]) -> Option<(Vec<TimerPlan>, Value)> {
    let header: Header =
        serde_json::from_slice(Some(bytes).filter(|bytes| bytes.len() <= MAX_BYTES)?).ok()?;
    let plans = header.timers.into_iter().map(|timer| {
        let HeaderTimer { name, rate, backlog, on_game_clock, one_shot } = timer;
        Some(TimerPlan {
            name,
            period: rate.parse().ok()?,
            backlog: backlog.max(1),
            on_game_clock,
            one_shot,
        })
    });
    let plans: Vec<_> = plans.collect::<Option<_>>()?;
    let standard = TimerPlan::standard();
    let begins_as_all_do = standard
        .iter()
        .map(|plan| &plan.name)
        .eq(plans.iter().take(standard.len()).map(|plan| &plan.name));
    (begins_as_all_do && plans.len() <= MAX_TIMERS).then_some((plans, header.game))
}
