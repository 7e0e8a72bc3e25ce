//! The user's code runs inside our calls: a payload's `Clone` and `Drop`, and a tracing subscriber.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use allegretto_timer::{Clock, EventQueue, EventSource, Period, Timer};
use tracing::span::Id;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::real_clock;

/// Calls back into the library, and panics once if told to.
struct Meddler {
    timer: Timer,
    source: EventSource<Payload>,
    calls: AtomicU32,
    panics: AtomicBool,
}

impl Meddler {
    fn meddle(&self) {
        self.calls.fetch_add(1, Relaxed);
        self.timer.restart();
        drop(self.timer.clock().child().pause());
        let _ = self.source.emit(Payload(None));
        assert!(!self.panics.swap(false, Relaxed), "the user's code panics");
    }
}

struct Payload(Option<Arc<Meddler>>);

impl Clone for Payload {
    fn clone(&self) -> Self {
        self.0.iter().for_each(|meddler| meddler.meddle());
        Self(self.0.clone())
    }
}

impl Drop for Payload {
    fn drop(&mut self) {
        self.0.iter().for_each(|meddler| meddler.meddle());
    }
}

struct Tracer(Arc<Meddler>);

impl<S: tracing::Subscriber> Layer<S> for Tracer {
    fn on_event(&self, _: &tracing::Event<'_>, _: Context<'_, S>) {
        self.0.meddle();
    }

    fn on_enter(&self, _: &Id, _: Context<'_, S>) {
        self.0.meddle();
    }
}

type Queue = EventQueue<Payload>;

fn rig(clock: &Clock) -> (Arc<Meddler>, Queue) {
    let meddler = Arc::new(Meddler {
        timer: clock.timer(Period::from_millis(1)).build(),
        source: EventSource::new(),
        calls: AtomicU32::new(0),
        panics: AtomicBool::new(false),
    });
    let queue = listener(&meddler);
    (meddler, queue)
}

fn listener(meddler: &Meddler) -> Queue {
    let mut queue = EventQueue::new(meddler.timer.clock());
    queue.register(&meddler.timer);
    queue.register(&meddler.source);
    queue
}

fn emit(meddler: &Arc<Meddler>) {
    meddler.source.emit(Payload(Some(Arc::clone(meddler)))).unwrap();
}

/// Runs `call`, in which the meddler must be called, and then checks that the queue still works.
fn survives(meddler: &Meddler, queue: &mut Queue, panics: bool, call: impl FnOnce(&mut Queue)) {
    let calls = meddler.calls.load(Relaxed);
    meddler.panics.store(panics, Relaxed);
    assert_eq!(catch_unwind(AssertUnwindSafe(|| call(queue))).is_err(), panics);
    assert!(meddler.calls.load(Relaxed) > calls);

    queue.flush();
    queue.register(&meddler.source);
    meddler.source.emit(Payload(None)).unwrap();
    while queue.wait().into_value().is_none() {}
    while queue.wait().tick_of(&meddler.timer).is_none() {}
    assert!(queue.account().is_balanced());
}

#[test]
fn a_payload_whose_drop_calls_back_or_panics_wedges_nothing() {
    let discards: [fn(&mut Queue, &Meddler); 5] = [
        |queue, _| queue.flush(),
        |queue, _| _ = queue.drop_next(),
        |queue, _| drop(queue.drain()),
        |queue, meddler| queue.unregister(&meddler.source),
        |queue, meddler| *queue = listener(meddler),
    ];
    for discard in discards {
        for panics in [false, true] {
            let (meddler, mut queue) = rig(&real_clock());
            (0..3).for_each(|_| emit(&meddler));
            survives(&meddler, &mut queue, panics, |queue| discard(queue, &meddler));
            assert_eq!(Arc::strong_count(&meddler), 1, "a payload was leaked");
        }
    }
}

#[test]
fn a_payload_whose_clone_calls_back_or_panics_wedges_nothing() {
    for panics in [false, true] {
        let (meddler, mut queue) = rig(&real_clock());
        let mut second = listener(&meddler);
        survives(&meddler, &mut queue, panics, |_| emit(&meddler));
        let values = second.drain().filter_map(|event| event.into_value());
        assert_eq!(values.filter(|value| value.0.is_some()).count(), usize::from(!panics));
    }
}

#[test]
fn a_subscriber_that_calls_back_or_panics_wedges_nothing() {
    // With only one subscriber, `tracing` lets a thread that has none switch a call site off.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    let traced: [fn(&mut Queue); 3] = [
        |queue| _ = queue.try_next(),
        |queue| queue.drain().for_each(drop),
        |queue| queue.wait_ready(),
    ];
    for call in traced {
        for panics in [false, true] {
            let (meddler, mut queue) = rig(&real_clock());
            meddler.timer.start();
            queue.wait_ready();
            let subscriber = tracing_subscriber::registry().with(Tracer(Arc::clone(&meddler)));
            survives(&meddler, &mut queue, panics, |queue| {
                tracing::subscriber::with_default(subscriber, || call(queue));
            });
        }
    }
}
