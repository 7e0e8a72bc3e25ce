//! Makes the same random calls on the library and on a naive reference, and compares all answers.

mod reference;
mod script;

use std::time::Duration;

use allegretto_timer::{
    ChildClock, Clock, DEFAULT_BACKLOG, EventQueue, EventSource, ManualClock, PauseGuard, Period,
    QueueEvent, SourceId, Tick, Timer, UserEvent,
};
use proptest::prelude::*;

use crate::{ms, seeded, watchdog};
use reference::{Event, Reference};
use script::*;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_call_agrees_with_a_naive_reference(script in script()) {
        let mut pair = Pair::new();
        for call in script {
            pair.call(call);
            pair.compare();
        }
        pair.finish();
    }

    /// Comparing posts the due ticks, which would hide a call that forgets to.
    #[test]
    fn the_answers_are_the_same_when_nobody_looks_in_between(script in script()) {
        let mut pair = Pair::new();
        script.into_iter().for_each(|call| pair.call(call));
        pair.finish();
    }
}

/// The library's handles, and the reference. Clocks and guards come with the clock's index there.
struct Pair {
    root: ManualClock,
    clocks: Vec<(ChildClock, usize)>,
    guards: Vec<(PauseGuard, usize)>,
    timers: Vec<Timer>,
    /// With the backlog limit that each should have.
    sources: Vec<(EventSource<u32>, u32)>,
    queues: Vec<EventQueue<u32>>,
    reference: Reference,
}

impl Pair {
    /// Starts with everything registered and running, so that a short script has much to upset.
    fn new() -> Self {
        watchdog::arm();
        let root = Clock::manual();
        let mut pair = Self {
            clocks: Vec::new(),
            guards: Vec::new(),
            timers: Vec::new(),
            sources: Vec::from_iter((0..SOURCES).map(|_| (EventSource::new(), DEFAULT_BACKLOG))),
            queues: Vec::from_iter((0..QUEUES).map(|_| EventQueue::new(&root))),
            reference: Reference::default(),
            root,
        };
        pair.reference.clocks.push(Default::default());
        pair.reference.queues.resize_with(QUEUES, Default::default);
        for slot in 0..CLOCKS {
            let clock = pair.new_clock(slot.checked_sub(1));
            pair.clocks.push(clock);
        }
        for slot in 0..TIMERS {
            let period = Period::from_millis(2 + slot as u64);
            let (timer, expected) = pair.new_timer(slot.checked_sub(1), period, 3, slot == 1);
            pair.timers.push(timer);
            pair.reference.timers.push(expected);
            pair.call_timer(slot, TimerCall::Start);
        }
        for slot in 0..QUEUES {
            Member::all().for_each(|member| pair.call_queue(slot, QueueCall::Register(member)));
        }
        pair
    }

    fn clock(&self, slot: Option<usize>) -> (&Clock, usize) {
        slot.map_or((&self.root, 0), |slot| (&self.clocks[slot].0, self.clocks[slot].1))
    }

    fn new_clock(&mut self, parent: Option<usize>) -> (ChildClock, usize) {
        let (parent, index) = self.clock(parent);
        let clock = parent.child();
        self.reference.clocks.push(reference::Clock { parent: Some(index), ..Default::default() });
        (clock, self.reference.clocks.len() - 1)
    }

    fn new_timer(
        &self,
        clock: Option<usize>,
        period: Period,
        backlog: u32,
        one_shot: bool,
    ) -> (Timer, reference::Timer) {
        let (clock, index) = self.clock(clock);
        let builder = clock.timer(period).backlog(backlog);
        let timer = if one_shot { builder.one_shot() } else { builder }.build();
        let expected = reference::Timer::new(Tick::new(&timer, 0), index, backlog.max(1), one_shot);
        (timer, expected)
    }

    fn id(&self, member: Member) -> SourceId {
        match member {
            Member::Timer(slot) => self.timers[slot].id(),
            Member::Clock(slot) => self.clocks[slot].0.id(),
            Member::Source(slot) => self.sources[slot].0.id(),
        }
    }

    fn call(&mut self, call: Call) {
        match call {
            Call::Advance(duration) => {
                self.root.advance(duration);
                self.reference.advance(duration.as_nanos() as u64);
            }
            Call::Timer(slot, call) => self.call_timer(slot, call),
            Call::Clock(slot, call) => self.call_clock(slot, call),
            Call::Source(slot, call) => self.call_source(slot, call),
            Call::Queue(slot, call) => self.call_queue(slot, call),
        }
        self.forget_dropped_clocks();
        assert_eq!(self.root.now(), self.reference.now());
    }

    fn call_timer(&mut self, slot: usize, call: TimerCall) {
        let timer = &self.timers[slot];
        match call {
            TimerCall::Replace { clock, period, backlog, one_shot } => {
                self.reference.queues.iter_mut().for_each(|queue| queue.unregister(timer.id()));
                (self.timers[slot], self.reference.timers[slot]) =
                    self.new_timer(clock, period, backlog, one_shot);
            }
            TimerCall::Start => timer.start(),
            TimerCall::Restart => timer.restart(),
            TimerCall::Stop => timer.stop(),
            TimerCall::Resume => timer.resume(),
            TimerCall::SetPeriod(period) => timer.set_period(period),
            TimerCall::Steer(period) => timer.steer(period),
            TimerCall::SetCount(count) => timer.set_count(count),
            TimerCall::AddCount(count) => timer.add_count(count),
            TimerCall::SetBacklog(limit) => timer.set_backlog(limit),
        }
        let timer = &mut self.reference.timers[slot];
        match call {
            TimerCall::Replace { .. } => {}
            TimerCall::Start | TimerCall::Resume if timer.running => {}
            TimerCall::Start | TimerCall::Restart => self.reference.run(slot, true),
            TimerCall::Resume => self.reference.run(slot, false),
            TimerCall::Stop => timer.running = false,
            TimerCall::SetPeriod(period) => timer.set_period(period),
            TimerCall::Steer(period) => timer.steer(period),
            TimerCall::SetCount(count) => timer.last.count = count,
            TimerCall::AddCount(count) => timer.last.count = timer.last.count.wrapping_add(count),
            TimerCall::SetBacklog(limit) => timer.backlog = limit.max(1),
        }
        self.reference.fire_due();
    }

    fn call_clock(&mut self, slot: usize, call: ClockCall) {
        let (clock, index) = &self.clocks[slot];
        let expected = &mut self.reference.clocks[*index];
        match call {
            ClockCall::Replace { parent } => self.clocks[slot] = self.new_clock(parent),
            ClockCall::Pause => {
                self.guards.push((clock.pause(), *index));
                (expected.pauses, expected.carry) = (expected.pauses + 1, 0);
            }
            ClockCall::Unpause if self.guards.is_empty() => {}
            ClockCall::Unpause => {
                let (_, index) = self.guards.remove(slot % self.guards.len());
                self.reference.clocks[index].pauses -= 1;
            }
            ClockCall::SetSpeed(speed) => {
                clock.set_speed(speed);
                if speed != expected.speed {
                    (expected.speed, expected.carry) = (speed, 0);
                }
            }
            ClockCall::Flicker => {
                for call in [ClockCall::Pause, ClockCall::Unpause].repeat(33) {
                    self.call_clock(slot, call);
                }
            }
        }
        self.reference.post_clock_changes();
    }

    /// A clock lives on in its timers and its guards.
    fn forget_dropped_clocks(&mut self) {
        let handles = self.clocks.iter().map(|clock| clock.1);
        let guards = self.guards.iter().map(|guard| guard.1);
        let timers = self.reference.timers.iter().map(|timer| timer.clock);
        let alive = Vec::from_iter(handles.chain(guards).chain(timers));
        for queue in &mut self.reference.queues {
            while let Some(&(id, ..)) = queue.clocks.iter().find(|it| !alive.contains(&it.1)) {
                queue.unregister(id);
            }
        }
    }

    fn call_source(&mut self, slot: usize, call: SourceCall) {
        let (source, backlog) = &mut self.sources[slot];
        match call {
            SourceCall::Replace => {
                for queue in &mut self.reference.queues {
                    queue.sources.retain(|&id| id != source.id());
                }
                (*source, *backlog) = (EventSource::new(), DEFAULT_BACKLOG);
            }
            SourceCall::Emit(value) => assert_eq!(
                source.emit(value).map_err(|refused| refused.reason),
                self.reference.emit(source.id(), *backlog, value),
            ),
            SourceCall::SetBacklog(limit) => {
                source.set_backlog(limit);
                *backlog = limit.max(1);
            }
        }
    }

    fn call_queue(&mut self, slot: usize, call: QueueCall) {
        let (queue, reference) = (&mut self.queues[slot], &mut self.reference);
        match call {
            QueueCall::Replace => {
                (*queue, reference.queues[slot]) =
                    (EventQueue::new(&self.root), Default::default());
            }
            QueueCall::Register(member) => self.register(slot, member),
            QueueCall::Unregister(member) => self.unregister(slot, member),
            QueueCall::TryNext => assert_eq!(queue.try_next(), reference.take(slot, true)),
            QueueCall::Peek => assert_eq!(queue.peek().map(owned), reference.peek(slot)),
            QueueCall::DropNext => {
                assert_eq!(queue.drop_next(), reference.take(slot, false).is_some());
            }
            QueueCall::Drain => {
                assert_eq!(Vec::from_iter(queue.drain()), reference.take_all(slot, true));
            }
            QueueCall::Flush => {
                queue.flush();
                reference.take_all(slot, false);
            }
            // With no tick coming, a wait without a limit would be right to hang.
            QueueCall::Wait if reference.next_deadline(slot).is_none() => {}
            QueueCall::Wait => {
                reference.wait(slot, Duration::MAX);
                assert_eq!(Some(queue.wait()), reference.take(slot, true));
            }
            QueueCall::WaitTimeout(timeout) => {
                reference.wait(slot, timeout);
                assert_eq!(queue.wait_timeout(timeout), reference.take(slot, true));
            }
            QueueCall::WaitReady(timeout) | QueueCall::WaitPolling(timeout) => {
                let limit = reference.now() + timeout;
                reference.wait(slot, timeout);
                let ready = match call {
                    QueueCall::WaitReady(_) => queue.wait_ready_until(limit),
                    _ => queue.wait_polling(limit, ms(1), || false),
                };
                assert_eq!(ready, reference.peek(slot).is_some());
            }
            QueueCall::SetPaused(paused) => {
                queue.set_paused(paused);
                reference.queues[slot].paused = paused;
                reference.post_clock_changes();
            }
            QueueCall::SetRefusing(refusing) => {
                queue.set_refusing(refusing);
                reference.queues[slot].refusing = refusing;
            }
        }
    }

    fn register(&mut self, slot: usize, member: Member) {
        let (id, queue) = (self.id(member), &mut self.queues[slot]);
        match member {
            Member::Timer(timer) => queue.register(&self.timers[timer]),
            Member::Clock(clock) => queue.register(&self.clocks[clock].0),
            Member::Source(source) => queue.register(&self.sources[source].0),
        }
        let reference = &mut self.reference;
        match member {
            _ if reference.queues[slot].is_registered(id) => {}
            Member::Timer(_) => _ = reference.queues[slot].timers.insert(id, Default::default()),
            Member::Source(_) => reference.queues[slot].sources.push(id),
            Member::Clock(clock) => {
                let index = self.clocks[clock].1;
                let state = reference.state_of(index);
                reference.queues[slot].clocks.push((id, index, state));
            }
        }
    }

    fn unregister(&mut self, slot: usize, member: Member) {
        let (id, queue) = (self.id(member), &mut self.queues[slot]);
        match member {
            Member::Timer(timer) => queue.unregister(&self.timers[timer]),
            Member::Clock(clock) => queue.unregister(&self.clocks[clock].0),
            Member::Source(source) => queue.unregister(&self.sources[source].0),
        }
        self.reference.queues[slot].unregister(id);
    }

    fn compare(&mut self) {
        (0..QUEUES).for_each(|slot| self.compare_queue(slot));
        for (timer, expected) in self.timers.iter().zip(&self.reference.timers) {
            assert_eq!(
                (timer.count(), timer.period()),
                (expected.last.count, expected.last.period)
            );
            assert_eq!((timer.is_started(), timer.backlog()), (expected.running, expected.backlog));
            assert_eq!(timer.remaining().as_nanos() as i128, expected.nanos());
            assert_eq!(timer.phase(), expected.phase());
        }
        for (clock, index) in &self.clocks {
            let expected = &self.reference.clocks[*index];
            assert_eq!((clock.now(), clock.time_paused()), (expected.time, expected.time_paused));
            assert_eq!((clock.is_paused(), clock.speed()), self.reference.state_of(*index));
        }
    }

    fn compare_queue(&self, slot: usize) {
        let (queue, expected) = (&self.queues[slot], &self.reference.queues[slot]);
        assert_eq!(queue.next_deadline(), self.reference.next_deadline(slot));
        let mut total = expected.closed;
        for timer in &self.timers {
            let account = expected.timers.get(&timer.id()).copied().unwrap_or_default();
            assert_eq!(queue.account_of(timer), account);
            total += account;
        }
        assert!(queue.account() == total && total.is_balanced());
        for member in Member::all() {
            let registered = match member {
                Member::Timer(timer) => queue.is_registered(&self.timers[timer]),
                Member::Clock(clock) => queue.is_registered(&self.clocks[clock].0),
                Member::Source(source) => queue.is_registered(&self.sources[source].0),
            };
            assert_eq!(registered, expected.is_registered(self.id(member)));
        }
        let has_values = expected.events.iter().any(|event| event.into_value().is_some());
        assert_eq!(queue.has_event_sources(), has_values || !expected.sources.is_empty());
        assert_eq!(queue.is_paused(), expected.paused);
    }

    fn finish(mut self) {
        (0..QUEUES).for_each(|slot| self.call_queue(slot, QueueCall::Drain));
        self.compare();
    }
}

fn owned(event: QueueEvent<&u32>) -> Event {
    match event {
        QueueEvent::Tick(tick) => QueueEvent::Tick(tick),
        QueueEvent::Clock(change) => QueueEvent::Clock(change),
        QueueEvent::User(it) => QueueEvent::User(UserEvent::new(it.source, it.time, *it.value)),
        other => panic!("the reference does not know {other:?}"),
    }
}
