//! Which sources feed a queue.

use super::inbox::Port;
use crate::source::Subscription;
use crate::{ChildClock, EventQueue, EventSource, Timer};
use sealed::Kind;

/// With unread events from this many dropped sources, a queue makes no room for further sources.
const MAX_ABANDONED: usize = 256;

/// What an [`EventQueue<T>`] can register: a [`Timer`], an [`EventSource<T>`] or a [`ChildClock`].
///
/// This trait is sealed.
pub trait Source<T>: sealed::Sealed<T> {}

mod sealed {
    use super::*;

    #[derive(Debug)]
    pub enum Kind<'a, T> {
        Timer(&'a Timer),
        User(&'a EventSource<T>),
        Clock(&'a ChildClock),
    }

    pub trait Sealed<T> {
        fn kind(&self) -> Kind<'_, T>;
    }

    impl<T> Sealed<T> for Timer {
        fn kind(&self) -> Kind<'_, T> {
            Kind::Timer(self)
        }
    }

    impl<T> Sealed<T> for EventSource<T> {
        fn kind(&self) -> Kind<'_, T> {
            Kind::User(self)
        }
    }

    impl<T> Sealed<T> for ChildClock {
        fn kind(&self) -> Kind<'_, T> {
            Kind::Clock(self)
        }
    }
}

impl<T> Source<T> for Timer {}
impl<T> Source<T> for EventSource<T> {}
impl<T> Source<T> for ChildClock {}

impl<T> EventQueue<T> {
    /// Makes `source` post its events here from now on. A source can feed any number of queues.
    ///
    /// Does nothing if it is registered already.
    ///
    /// # Panics
    ///
    /// If a timer or a clock has another root clock than the queue.
    #[doc(alias = "al_register_event_source")]
    #[track_caller]
    pub fn register(&mut self, source: &impl Source<T>) {
        let Port { core, key, .. } = &self.port;
        match source.kind() {
            Kind::Timer(timer) => {
                self.clock.assert_related(timer.clock());
                core.change(|schedule, now| schedule.link(timer.key(), *key, now));
            }
            Kind::Clock(clock) => {
                self.clock.assert_related(clock);
                core.with(|schedule, _| schedule.watch(*key, clock.id(), clock.key()));
            }
            Kind::User(source) if source.slot_in(&self.port).is_some() => {}
            Kind::User(source) => {
                let slot = self.free_slot();
                source.subscribe(self.port.clone(), slot, &mut self.subscriptions[slot]);
            }
        }
    }

    /// Stops `source` from posting here, and discards its pending events. Once this returns, the
    /// queue hands out nothing more from it, whatever other threads are doing.
    ///
    /// Does nothing if it is not registered.
    #[doc(alias = "al_unregister_event_source")]
    pub fn unregister(&mut self, source: &impl Source<T>) {
        if !self.is_registered(source) {
            return;
        }
        let Port { core, key, .. } = &self.port;
        let id = match source.kind() {
            Kind::Timer(timer) => {
                core.with(|schedule, now| schedule.unlink(timer.key(), *key, now));
                timer.id()
            }
            Kind::Clock(clock) => {
                core.with(|schedule, _| schedule.unwatch(*key, clock.id()));
                clock.id()
            }
            Kind::User(source) => {
                if let Some(slot) = source.slot_in(&self.port) {
                    self.subscriptions[slot].cancel(&self.port);
                }
                source.id()
            }
        };
        self.discard(|message| message.source() == id);
    }

    /// Whether `source` posts here.
    #[doc(alias = "al_is_event_source_registered")]
    pub fn is_registered(&self, source: &impl Source<T>) -> bool {
        let Port { core, key, .. } = &self.port;
        match source.kind() {
            Kind::Timer(timer) => {
                self.clock.is_related(timer.clock())
                    && core.with(|schedule, _| schedule.is_linked(timer.key(), *key))
            }
            Kind::Clock(clock) => core.with(|schedule, _| schedule.is_watching(*key, clock.id())),
            Kind::User(source) => source.slot_in(&self.port).is_some(),
        }
    }

    /// Whether some [`EventSource`] could still post here, or has an event pending.
    pub fn has_event_sources(&self) -> bool {
        self.subscriptions.iter().any(|(_, subscription)| !subscription.is_spent())
    }

    /// The place of a subscription that has no source: a new one, or else an abandoned one.
    fn free_slot(&mut self) -> usize {
        let subscriptions = &mut self.subscriptions;
        if subscriptions.len() == subscriptions.capacity() {
            subscriptions.retain(|_, subscription| !subscription.is_spent());
            let abandoned =
                || subscriptions.iter().filter_map(|(slot, it)| Some((it.left_behind()?, slot)));
            if abandoned().count() >= MAX_ABANDONED
                && let Some((_, emptiest)) = abandoned().min()
            {
                return emptiest;
            }
            // Room for as many again, or every registration might search them all.
            subscriptions.reserve(subscriptions.len());
        }
        subscriptions.insert(Subscription::vacant())
    }
}
