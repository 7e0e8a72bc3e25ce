//! The naive reference. It counts time down, fires one tick at a time, finds deadlines by bisection
//! and keeps each queue as a plain list: none of the library's anchors, heaps or lazy posting.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use allegretto_timer::{
    Account, ClockChange, Period, QueueEvent, Refusal, SourceId, Speed, Tick, Time, UserEvent,
};

pub(super) type Event = QueueEvent<u32>;

/// Later than any deadline that a script can make.
const HORIZON: u64 = 1 << 44;

/// How many of one clock's changes may be pending.
const CLOCK_BACKLOG: usize = 64;

#[derive(Default)]
pub(super) struct Reference {
    /// Every clock there ever was, each after its parent. The first is the root.
    pub(super) clocks: Vec<Clock>,
    pub(super) timers: Vec<Timer>,
    pub(super) queues: Vec<Queue>,
    starts: u64,
}

#[derive(Default)]
pub(super) struct Clock {
    pub(super) parent: Option<usize>,
    pub(super) time: Time,
    /// The part of a nanosecond that has run, in units of the speed's denominator.
    pub(super) carry: u64,
    pub(super) speed: Speed,
    pub(super) pauses: u32,
    pub(super) time_paused: Duration,
}

pub(super) struct Timer {
    /// The source, count and period that the next tick starts from.
    pub(super) last: Tick,
    pub(super) clock: usize,
    pub(super) backlog: u32,
    pub(super) running: bool,
    one_shot: bool,
    /// Until the next tick, in nanoseconds times the period's denominator. `None` is a whole period.
    left: Option<i128>,
    start_order: u64,
}

#[derive(Default)]
pub(super) struct Queue {
    pub(super) events: VecDeque<Event>,
    pub(super) timers: BTreeMap<SourceId, Account>,
    pub(super) sources: Vec<SourceId>,
    /// Each registered clock, and the state that was last posted.
    pub(super) clocks: Vec<(SourceId, usize, (bool, Speed))>,
    pub(super) closed: Account,
    pub(super) paused: bool,
    pub(super) refusing: bool,
}

impl Reference {
    pub(super) fn now(&self) -> Time {
        self.clocks[0].time
    }

    pub(super) fn state_of(&self, clock: usize) -> (bool, Speed) {
        let Clock { parent, pauses, speed, .. } = self.clocks[clock];
        (pauses > 0 || parent.is_some_and(|parent| self.state_of(parent).0), speed)
    }

    pub(super) fn advance(&mut self, mut nanos: u64) {
        while let Some(step) = self.until_tick(nanos, |_| true) {
            self.pass(step);
            nanos -= step;
            self.fire_due();
        }
        self.pass(nanos);
    }

    pub(super) fn next_deadline(&self, queue: usize) -> Option<Time> {
        let queue = &self.queues[queue];
        let heard = |timer: &Timer| !queue.paused && queue.timers.contains_key(&timer.last.source);
        Some(self.now() + Duration::from_nanos(self.until_tick(HORIZON, heard)?))
    }

    /// Moves on to the queue's next event, but by no more than `timeout`.
    pub(super) fn wait(&mut self, queue: usize, timeout: Duration) {
        if self.queues[queue].events.is_empty() {
            let end = self.next_deadline(queue).unwrap_or(Time::MAX).min(self.now() + timeout);
            self.advance((end - self.now()).as_nanos() as u64);
        }
    }

    pub(super) fn peek(&self, queue: usize) -> Option<Event> {
        let mut event = *self.queues[queue].events.front()?;
        if let QueueEvent::Tick(tick) = &mut event {
            tick.late = self.now() - tick.deadline;
        }
        Some(event)
    }

    pub(super) fn take(&mut self, queue: usize, delivered: bool) -> Option<Event> {
        let event = self.peek(queue)?;
        self.queues[queue].events.pop_front();
        if let Some(account) = self.queues[queue].timers.get_mut(&event.source()) {
            account.pending -= 1;
            *if delivered { &mut account.delivered } else { &mut account.discarded } += 1;
        }
        self.post_clock_changes();
        Some(event)
    }

    pub(super) fn take_all(&mut self, queue: usize, delivered: bool) -> Vec<Event> {
        (0..self.queues[queue].events.len()).flat_map(|_| self.take(queue, delivered)).collect()
    }

    pub(super) fn emit(&mut self, id: SourceId, backlog: u32, value: u32) -> Result<(), Refusal> {
        let event = QueueEvent::User(UserEvent::new(id, self.now(), value));
        let listens = |queue: &&mut Queue| !queue.paused && queue.sources.contains(&id);
        let listeners = Vec::from_iter(self.queues.iter_mut().filter(listens));
        if listeners.is_empty() {
            return Err(Refusal::Unheard);
        }
        if listeners.iter().any(|queue| queue.refusing || queue.pending(id) >= backlog as usize) {
            return Err(Refusal::Full);
        }
        listeners.into_iter().for_each(|queue| queue.events.push_back(event));
        Ok(())
    }

    pub(super) fn post_clock_changes(&mut self) {
        let states = Vec::from_iter((0..self.clocks.len()).map(|clock| self.state_of(clock)));
        let now = self.now();
        for queue in self.queues.iter_mut().filter(|queue| !queue.paused) {
            for place in 0..queue.clocks.len() {
                let (id, clock, posted) = queue.clocks[place];
                let (paused, speed) = states[clock];
                if (paused, speed) != posted && queue.pending(id) < CLOCK_BACKLOG {
                    queue.clocks[place].2 = (paused, speed);
                    let change = ClockChange::new(id, now, paused, speed);
                    queue.events.push_back(QueueEvent::Clock(change));
                }
            }
        }
    }

    /// Runs a timer, for what it had left or else for a whole period.
    pub(super) fn run(&mut self, timer: usize, whole_period: bool) {
        self.starts += 1;
        let timer = &mut self.timers[timer];
        timer.left = Some(if whole_period { timer.length() } else { timer.left() });
        (timer.running, timer.start_order) = (true, self.starts);
    }

    pub(super) fn fire_due(&mut self) {
        let now = self.now();
        while let Some(index) = self.first_due() {
            let timer = &mut self.timers[index];
            timer.left = (!timer.one_shot).then(|| timer.left() + timer.length());
            timer.running = !timer.one_shot;
            (timer.last.count, timer.last.deadline) = (timer.last.count.wrapping_add(1), now);
            self.queues.iter_mut().for_each(|queue| queue.post(timer.last, timer.backlog));
        }
    }

    /// The first started goes first, but a fast clock can tell apart what the root cannot.
    fn first_due(&self) -> Option<usize> {
        let due = || self.timers.iter().enumerate().filter(|(_, timer)| timer.is_due_after(0));
        let leads = |timer: &Timer| {
            due().all(|(_, other)| other.clock != timer.clock || other.nanos() >= timer.nanos())
        };
        let leaders = due().filter(|(_, timer)| leads(timer));
        leaders.min_by_key(|(_, timer)| timer.start_order).map(|(index, _)| index)
    }

    /// The root's nanoseconds until a chosen timer ticks, if no more than `limit`.
    fn until_tick(&self, limit: u64, chosen: impl Fn(&Timer) -> bool) -> Option<u64> {
        let timers = Vec::from_iter(self.timers.iter().filter(|timer| chosen(timer)));
        let ticks = |nanos| {
            timers.iter().any(|timer| timer.is_due_after(self.run_of(timer.clock, nanos).0))
        };
        let (mut early, mut enough) = (0, ticks(limit).then_some(limit)?);
        while early + 1 < enough {
            let middle = u64::midpoint(early, enough);
            *if ticks(middle) { &mut enough } else { &mut early } = middle;
        }
        Some(enough)
    }

    /// How far a clock would run in `nanos` of the root's, and its new carry.
    fn run_of(&self, clock: usize, nanos: u64) -> (u64, u64) {
        let Clock { parent, carry, speed, pauses, .. } = self.clocks[clock];
        let (own, parents) = speed.as_fraction();
        let nanos = parent.map_or(nanos, |parent| self.run_of(parent, nanos).0);
        let run = carry + if pauses > 0 { 0 } else { nanos * own };
        (run / parents, run % parents)
    }

    fn pass(&mut self, nanos: u64) {
        let runs = Vec::from_iter((0..self.clocks.len()).map(|clock| self.run_of(clock, nanos)));
        for (clock, &(run, carry)) in self.clocks.iter_mut().zip(&runs) {
            (clock.time, clock.carry) = (clock.time + Duration::from_nanos(run), carry);
            clock.time_paused += Duration::from_nanos(if clock.pauses > 0 { nanos } else { 0 });
        }
        for timer in self.timers.iter_mut().filter(|timer| timer.running) {
            timer.left = Some(timer.left() - i128::from(runs[timer.clock].0) * timer.scale());
        }
    }
}

impl Timer {
    pub(super) fn new(last: Tick, clock: usize, backlog: u32, one_shot: bool) -> Self {
        Self { last, clock, backlog, running: false, one_shot, left: None, start_order: 0 }
    }

    pub(super) fn set_period(&mut self, period: Period) {
        let (length, scale) = (self.length(), self.scale());
        self.last.period = period;
        let rescale = |units| ceil(units * self.scale(), scale);
        self.left = self.left.map(|left| match self.running {
            true => rescale(left - length) + self.length(),
            false => rescale(left),
        });
    }

    pub(super) fn steer(&mut self, period: Period) {
        let length = self.length();
        if std::mem::replace(&mut self.last.period, period) != period {
            self.left = self.left.map(|left| (left.min(length) * self.length() / length).max(1));
        }
    }

    pub(super) fn phase(&self) -> f64 {
        (self.length() - self.left()).max(0) as f64 / self.length() as f64
    }

    /// Until the next tick, on the timer's clock.
    pub(super) fn nanos(&self) -> i128 {
        ceil(self.left(), self.scale())
    }

    fn is_due_after(&self, nanos: u64) -> bool {
        self.running && self.left() <= i128::from(nanos) * self.scale()
    }

    fn left(&self) -> i128 {
        self.left.unwrap_or_else(|| self.length())
    }

    fn length(&self) -> i128 {
        i128::from(self.last.period.as_fraction().0) * 1_000_000_000
    }

    fn scale(&self) -> i128 {
        self.last.period.as_fraction().1.into()
    }
}

impl Queue {
    pub(super) fn is_registered(&self, id: SourceId) -> bool {
        self.timers.contains_key(&id)
            || self.sources.contains(&id)
            || self.clocks.iter().any(|clock| clock.0 == id)
    }

    pub(super) fn unregister(&mut self, id: SourceId) {
        self.events.retain(|event| event.source() != id);
        self.sources.retain(|&source| source != id);
        self.clocks.retain(|clock| clock.0 != id);
        if let Some(mut account) = self.timers.remove(&id) {
            account.discarded += std::mem::take(&mut account.pending);
            self.closed += account;
        }
    }

    fn pending(&self, id: SourceId) -> usize {
        self.events.iter().filter(|event| event.source() == id).count()
    }

    fn post(&mut self, tick: Tick, backlog: u32) {
        let Some(account) = self.timers.get_mut(&tick.source) else {
            return;
        };
        account.due += 1;
        if self.paused {
            account.discarded += 1;
        } else if account.pending < backlog.into() {
            account.pending += 1;
            self.events.push_back(QueueEvent::Tick(tick));
        } else {
            account.missed += 1;
            let newest = self.events.iter_mut().rfind(|event| event.source() == tick.source);
            let Some(QueueEvent::Tick(newest)) = newest else { unreachable!() };
            (newest.count, newest.deadline) = (tick.count, tick.deadline);
            newest.missed += 1;
        }
    }
}

fn ceil(dividend: i128, divisor: i128) -> i128 {
    -(-dividend).div_euclid(divisor)
}
