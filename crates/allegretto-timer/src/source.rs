//! User events, from any thread.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering, fence};
use std::sync::{Arc, Weak};

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use smallvec::SmallVec;

use crate::queue::Port;
use crate::wakeup::Wakeup;
use crate::{DEFAULT_BACKLOG, SourceId};

/// Posts values of your own type to the queues that it is registered with.
///
/// Clones are the same source, and work from any thread. Its events stay in their queues when it is
/// dropped, so a worker that emits and exits loses nothing.
///
/// So that this cannot fill memory, a queue that holds unread events of 256 dropped sources or more
/// may count those of one of them against the [backlog](Self::set_backlog) of a new source.
///
/// ```
/// use allegretto_timer::{Clock, EventQueue, EventSource};
///
/// let mut queue = EventQueue::new(&Clock::real()?);
/// let loaded = EventSource::new();
/// queue.register(&loaded);
/// std::thread::spawn(move || loaded.emit("level 1"));
/// assert_eq!(queue.wait().into_value(), Some("level 1"));
/// # Ok::<(), allegretto_timer::ClockError>(())
/// ```
#[doc(alias("ALLEGRO_EVENT_SOURCE", "al_destroy_user_event_source"))]
pub struct EventSource<T>(Arc<Shared<T>>);

struct Shared<T> {
    id: SourceId,
    state: Mutex<State<T>>,
}

struct State<T> {
    links: Vec<Link<T>>,
    backlog: u32,
    refused: u64,
}

/// The source's side of a registration.
struct Link<T> {
    port: Port<T>,
    /// Where the queue keeps its [`Subscription`].
    slot: usize,
    tally: Arc<Tally>,
    /// An earlier reading of `tally.taken`, good until the backlog seems full.
    taken: u32,
}

/// The queue's side of a registration.
pub(crate) struct Subscription<T> {
    source: Weak<Shared<T>>,
    tally: Arc<Tally>,
}

/// A registration's events. Each count wraps, and has one writer and a cache line of its own.
#[derive(Default)]
struct Tally {
    sent: CachePadded<AtomicU32>,
    taken: CachePadded<AtomicU32>,
}

fn count_one(count: &AtomicU32) {
    count.store(count.load(Ordering::Relaxed).wrapping_add(1), Ordering::Relaxed);
}

/// A value that [`EventSource::emit`] could not post, on its way back to the sender.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("the event was refused: {reason}")]
#[non_exhaustive]
pub struct Refused<T> {
    /// The value, which no queue got.
    pub value: T,
    /// Why it was refused.
    pub reason: Refusal,
}

impl<T> Refused<T> {
    /// A refusal as `emit` would give it, for tests.
    pub fn new(value: T, reason: Refusal) -> Self {
        Self { value, reason }
    }
}

/// Why a value was [`Refused`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// A queue has no room for this source. Try again once its consumer has caught up.
    #[error("the source's backlog is full")]
    Full,
    /// The source is registered with no queue, or only with paused ones.
    #[error("no queue is listening")]
    Unheard,
}

impl<T> EventSource<T> {
    /// A source that is registered with no queue, with a backlog limit of [`DEFAULT_BACKLOG`].
    #[doc(alias = "al_init_user_event_source")]
    pub fn new() -> Self {
        Self(Arc::new(Shared {
            id: SourceId::unique(),
            state: Mutex::new(State { links: Vec::new(), backlog: DEFAULT_BACKLOG, refused: 0 }),
        }))
    }

    /// Posts `value` to every queue that is registered and not paused, after the ticks due by now.
    ///
    /// It never waits for a consumer. Either all those queues get the value or none does, so trying
    /// again never makes a duplicate. The value is cloned only for a second queue.
    #[doc(alias = "al_emit_user_event")]
    pub fn emit(&self, value: T) -> Result<(), Refused<T>>
    where
        T: Clone + Send + 'static,
    {
        let mut state = self.0.state.lock();
        if let State { links, backlog, .. } = &mut *state
            && let [link] = &mut links[..]
            && !link.port.is_paused()
            && link.has_room(*backlog)
        {
            let task = link.post(self.id(), value);
            drop(state);
            if let Some(task) = task {
                task.wake_task();
            }
            return Ok(());
        }
        drop(state);
        self.emit_to_all(value)
    }

    /// The general case of [`emit`](Self::emit), which takes twice as long.
    fn emit_to_all(&self, value: T) -> Result<(), Refused<T>>
    where
        T: Clone,
    {
        // `Clone` and `Drop` are the user's code, so the copies come and go outside the lock.
        let mut copies = Vec::new();
        loop {
            let mut state = self.0.state.lock();
            let listeners = match state.listeners() {
                Ok(listeners) => listeners,
                Err(reason) => {
                    state.refused += 1;
                    return Err(Refused { value, reason });
                }
            };
            if copies.len() + 1 < listeners.len() {
                drop(state);
                copies.resize_with(listeners.len() - 1, || value.clone());
                continue;
            }
            let values = std::iter::once(value).chain(std::iter::from_fn(|| copies.pop()));
            let tasks: SmallVec<[_; 4]> = (listeners.into_iter().zip(values))
                .filter_map(|(index, value)| state.links[index].post(self.id(), value))
                .collect();
            drop(state);
            tasks.iter().for_each(|task| task.wake_task());
            return Ok(());
        }
    }

    /// How many of this source's events may be pending in one queue.
    pub fn backlog(&self) -> u32 {
        self.0.state.lock().backlog
    }

    /// Sets how many of this source's events may be pending in one queue; 0 counts as 1.
    ///
    /// Each source has its own limit, so a flood from one cannot push out another's events.
    pub fn set_backlog(&self, limit: u32) {
        self.0.state.lock().backlog = limit.max(1);
    }

    /// How many values were handed back so far.
    pub fn refused(&self) -> u64 {
        self.0.state.lock().refused
    }

    /// What this source's events name as their source.
    pub fn id(&self) -> SourceId {
        self.0.id
    }

    /// Where the queue behind `port` keeps this source's subscription, if it has one.
    pub(crate) fn slot_in(&self, port: &Port<T>) -> Option<usize> {
        let state = self.0.state.lock();
        state.links.iter().find(|link| link.port.is(port)).map(|link| link.slot)
    }

    /// Takes over a subscription that has no source, with the events that it has pending.
    pub(crate) fn subscribe(&self, port: Port<T>, slot: usize, subscription: &mut Subscription<T>) {
        subscription.source = Arc::downgrade(&self.0);
        let tally = Arc::clone(&subscription.tally);
        let taken = tally.taken.load(Ordering::Relaxed);
        self.0.state.lock().links.push(Link { port, slot, tally, taken });
    }
}

impl<T> State<T> {
    /// The links that would get a value now.
    fn listeners(&mut self) -> Result<SmallVec<[usize; 4]>, Refusal> {
        let mut listeners = SmallVec::new();
        for (index, link) in self.links.iter_mut().enumerate() {
            if link.port.is_paused() {
                continue;
            }
            if !link.has_room(self.backlog) {
                return Err(Refusal::Full);
            }
            listeners.push(index);
        }
        if listeners.is_empty() { Err(Refusal::Unheard) } else { Ok(listeners) }
    }
}

impl<T> Link<T> {
    fn has_room(&mut self, backlog: u32) -> bool {
        let sent = self.tally.sent.load(Ordering::Relaxed);
        if sent.wrapping_sub(self.taken) >= backlog {
            self.taken = self.tally.taken.load(Ordering::Relaxed);
        }
        sent.wrapping_sub(self.taken) < backlog && !self.port.is_refusing()
    }

    fn post(&self, source: SourceId, value: T) -> Option<Arc<Wakeup>> {
        count_one(&self.tally.sent);
        self.port.emit(self.slot, source, value)
    }
}

impl<T> Subscription<T> {
    pub(crate) fn vacant() -> Self {
        Self { source: Weak::new(), tally: Arc::default() }
    }

    /// Makes room for another event.
    pub(crate) fn release_one(&self) {
        count_one(&self.tally.taken);
    }

    /// How many events the source left behind, if it is gone.
    pub(crate) fn left_behind(&self) -> Option<u32> {
        let gone = self.source.strong_count() == 0;
        // See all that the source emitted before it was dropped.
        fence(Ordering::Acquire);
        let [sent, taken] =
            [&self.tally.sent, &self.tally.taken].map(|count| count.load(Ordering::Relaxed));
        gone.then(|| sent.wrapping_sub(taken))
    }

    /// Whether the source is gone and its events have all been taken.
    pub(crate) fn is_spent(&self) -> bool {
        self.left_behind() == Some(0)
    }

    /// Once this returns, the source posts nothing more through `port`.
    pub(crate) fn cancel(&mut self, port: &Port<T>) {
        if let Some(source) = std::mem::take(&mut self.source).upgrade() {
            source.state.lock().links.retain(|link| !link.port.is(port));
        }
    }
}

impl<T> Clone for EventSource<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Default for EventSource<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for EventSource<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventSource").field("id", &self.id()).finish_non_exhaustive()
    }
}

/// Leaves the value out, so that `?` and `unwrap` work for any `T`.
impl<T> fmt::Debug for Refused<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refused").field("reason", &self.reason).finish_non_exhaustive()
    }
}
