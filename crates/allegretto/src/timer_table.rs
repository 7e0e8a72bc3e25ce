//! A runtime's clocks, and all that it knows about each of its timers.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use allegretto_timer::{ChildClock, Clock, Period, SourceId, Speed, Timer};
use slab::Slab;

use crate::flag::Flag;
use crate::statistics::{Distribution, RateMeter};
use crate::timers::{TimerId, TimerPlan};

/// One row for each timer, found by its id, by its name, or by the source of its ticks.
#[derive(Debug)]
pub(crate) struct TimerTable {
    clock: Clock,
    /// Stands between the two, so that a lock to the display can bend the game clock while the speed
    /// that the game has set stays as it is.
    bending_clock: ChildClock,
    game_clock: ChildClock,
    rows: Slab<Row>,
    by_name: BTreeMap<String, TimerId>,
    by_source: BTreeMap<SourceId, TimerId>,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) timer: Timer,
    /// The steps that the timer owes the game.
    pub(crate) flag: Flag,
    pub(crate) lateness: Distribution,
    pub(crate) step_rate: RateMeter,
    /// The period and the backlog limit, as the turns so far have described them.
    last_reported: (Period, u32),
    /// While the runtime has the timer resting: whether it ran before.
    ran_before_rest: Option<bool>,
}

impl TimerTable {
    /// A table of stopped timers, whose ids are their places in `plans`.
    pub(crate) fn new(clock: &Clock, plans: &[TimerPlan]) -> Self {
        let bending_clock = clock.child();
        let mut table = Self {
            clock: clock.clone(),
            game_clock: bending_clock.child(),
            bending_clock,
            rows: Slab::with_capacity(plans.len()),
            by_name: BTreeMap::new(),
            by_source: BTreeMap::new(),
        };
        for plan in plans {
            table.add(plan);
        }
        table
    }

    /// Adds a stopped timer.
    pub(crate) fn add(&mut self, plan: &TimerPlan) -> TimerId {
        let clock = if plan.on_game_clock { &self.game_clock } else { &self.clock };
        let builder = clock.timer(plan.period).name(&plan.name).backlog(plan.backlog);
        let timer = if plan.one_shot { builder.one_shot() } else { builder }.build();
        let id = TimerId(self.rows.vacant_key());
        self.by_name.insert(plan.name.clone(), id);
        self.by_source.insert(timer.id(), id);
        self.rows.insert(Row {
            timer,
            flag: Flag::new(plan),
            lateness: Distribution::new(),
            step_rate: RateMeter::default(),
            last_reported: (plan.period, plan.backlog),
            ran_before_rest: None,
        });
        id
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(crate) fn game_clock(&self) -> &ChildClock {
        &self.game_clock
    }

    pub(crate) fn bend_game_clock(&self, bend: Speed) {
        self.bending_clock.set_speed(bend);
    }

    pub(crate) fn named(&self, name: &str) -> Option<TimerId> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn of_source(&self, source: SourceId) -> Option<TimerId> {
        self.by_source.get(&source).copied()
    }

    /// The rows in the order of their ids, which puts the standard timers first.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().map(|(_, row)| row)
    }

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = (TimerId, &mut Row)> {
        self.rows.iter_mut().map(|(id, row)| (TimerId(id), row))
    }

    pub(crate) fn timers(&self) -> impl Iterator<Item = &Timer> {
        self.rows().map(|row| &row.timer)
    }

    /// How many steps the `game` timer has given.
    pub(crate) fn game_steps(&self) -> u64 {
        self[TimerId::GAME].flag.steps()
    }
}

impl Row {
    /// Notes the period and the backlog limit of a tick, and says whether they are news.
    pub(crate) fn report(&mut self, period: Period, backlog: u32) -> bool {
        std::mem::replace(&mut self.last_reported, (period, backlog)) != (period, backlog)
    }

    /// Stops the timer while it has no use. Afterwards it goes on only if it was running before.
    pub(crate) fn set_resting(&mut self, resting: bool) {
        if resting && self.ran_before_rest.is_none() {
            self.ran_before_rest = Some(self.timer.is_started());
            self.timer.stop();
        } else if !resting && self.ran_before_rest.take() == Some(true) {
            self.timer.resume();
        }
    }
}

impl Index<TimerId> for TimerTable {
    type Output = Row;

    fn index(&self, id: TimerId) -> &Row {
        &self.rows[id.0]
    }
}

impl IndexMut<TimerId> for TimerTable {
    fn index_mut(&mut self, id: TimerId) -> &mut Row {
        &mut self.rows[id.0]
    }
}
