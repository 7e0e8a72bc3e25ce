//! How each clock's time follows from the root's.

use std::collections::BTreeSet;
use std::time::Duration;

use slab::Slab;
use smallvec::{SmallVec, smallvec};

use crate::speed::Speed;
use crate::time::Time;

/// A clock's place in its [`ClockTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClockKey(u32);

impl ClockKey {
    pub(crate) const ROOT: Self = Self(0);
}

/// The root clock and its descendants. Nothing here recurses, so they nest to any depth.
#[derive(Debug)]
pub(crate) struct ClockTree {
    nodes: Slab<Node>,
    /// Each parent with each of its children.
    children: BTreeSet<(ClockKey, ClockKey)>,
    /// Scratch space for walking down from the root without allocating.
    path: Vec<ClockKey>,
}

/// A straight line from the parent's time to the clock's own, since the last pause or speed change.
#[derive(Debug)]
struct Node {
    parent: ClockKey,
    parent_anchor: Time,
    own_anchor: Time,
    speed: Speed,
    pauses: usize,
    /// On the root clock.
    paused_since: Time,
    earlier_pauses: Duration,
    /// The clock's handle, and each child.
    users: usize,
}

/// The calls that change how a clock runs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ClockCall {
    Pause,
    Unpause,
    SetSpeed(Speed),
}

impl ClockTree {
    pub(super) fn new() -> Self {
        let mut nodes = Slab::new();
        nodes.insert(Node::new(ClockKey::ROOT, Time::ZERO));
        Self { nodes, children: BTreeSet::new(), path: Vec::new() }
    }

    pub(crate) fn add(&mut self, parent: ClockKey, root_now: Time) -> ClockKey {
        let node = Node::new(parent, self.now(parent, root_now));
        self.node_mut(parent).users += 1;
        let child = ClockKey(self.nodes.insert(node) as u32);
        self.children.insert((parent, child));
        child
    }

    /// Lets go of a clock's handle. Its node stays for as long as it has children.
    pub(super) fn release(&mut self, mut clock: ClockKey) {
        while clock != ClockKey::ROOT {
            self.node_mut(clock).users -= 1;
            if self.node(clock).users > 0 {
                return;
            }
            let parent = self.nodes.remove(clock.0 as usize).parent;
            self.children.remove(&(parent, clock));
            clock = parent;
        }
    }

    pub(crate) fn now(&mut self, clock: ClockKey, root_now: Time) -> Time {
        let (mut path, mut now) = (std::mem::take(&mut self.path), root_now);
        path.extend(self.ancestry(clock));
        while let Some(clock) = path.pop() {
            now = self.node(clock).own_time(now);
        }
        self.path = path;
        now
    }

    /// When `clock` will reach `time`, on the root clock; `None` if it never will as things stand.
    pub(super) fn root_time(&self, clock: ClockKey, time: Time) -> Option<Time> {
        self.ancestry(clock).try_fold(time, |time, clock| self.node(clock).parent_time(time))
    }

    pub(crate) fn is_paused(&self, clock: ClockKey) -> bool {
        self.ancestry(clock).any(|clock| self.node(clock).pauses > 0)
    }

    pub(crate) fn speed(&self, clock: ClockKey) -> Speed {
        self.node(clock).speed
    }

    pub(crate) fn time_paused(&self, clock: ClockKey, root_now: Time) -> Duration {
        let node = self.node(clock);
        match node.pauses {
            0 => node.earlier_pauses,
            _ => node.earlier_pauses + (root_now - node.paused_since),
        }
    }

    pub(super) fn apply(&mut self, clock: ClockKey, call: ClockCall, root_now: Time) {
        let parent_now = self.now(self.node(clock).parent, root_now);
        let time_paused = self.time_paused(clock, root_now);
        let node = self.node_mut(clock);
        let own_now = node.own_time(parent_now);
        match call {
            // Moving the anchor would round away a part of a nanosecond, for nothing.
            ClockCall::SetSpeed(speed) if speed == node.speed => return,
            ClockCall::SetSpeed(speed) => node.speed = speed,
            ClockCall::Pause => node.pauses += 1,
            ClockCall::Unpause => node.pauses -= 1,
        }
        (node.parent_anchor, node.own_anchor) = (parent_now, own_now);
        (node.earlier_pauses, node.paused_since) = (time_paused, root_now);
    }

    /// The clock and its descendants.
    pub(super) fn subtree(&self, clock: ClockKey) -> impl Iterator<Item = ClockKey> {
        let mut to_visit: SmallVec<[ClockKey; 8]> = smallvec![clock];
        std::iter::from_fn(move || {
            let clock = to_visit.pop()?;
            let pairs = self.children.range((clock, ClockKey(0))..=(clock, ClockKey(u32::MAX)));
            to_visit.extend(pairs.map(|&(_, child)| child));
            Some(clock)
        })
    }

    /// The clock and its ancestors, without the root.
    fn ancestry(&self, clock: ClockKey) -> impl Iterator<Item = ClockKey> {
        std::iter::successors(Some(clock), |&clock| Some(self.node(clock).parent))
            .take_while(|&clock| clock != ClockKey::ROOT)
    }

    fn node(&self, clock: ClockKey) -> &Node {
        &self.nodes[clock.0 as usize]
    }

    fn node_mut(&mut self, clock: ClockKey) -> &mut Node {
        &mut self.nodes[clock.0 as usize]
    }
}

impl Node {
    fn new(parent: ClockKey, parent_now: Time) -> Self {
        Self {
            parent,
            parent_anchor: parent_now,
            own_anchor: Time::ZERO,
            speed: Speed::NORMAL,
            pauses: 0,
            paused_since: Time::ZERO,
            earlier_pauses: Duration::ZERO,
            users: 1,
        }
    }

    fn own_time(&self, parent_time: Time) -> Time {
        if self.pauses > 0 {
            return self.own_anchor;
        }
        let (own, parent) = self.speed.as_fraction();
        let run =
            (parent_time - self.parent_anchor).as_nanos() * u128::from(own) / u128::from(parent);
        after(self.own_anchor, run).unwrap_or(Time::MAX)
    }

    /// The first time of the parent's at which this clock reads `own_time` or more.
    fn parent_time(&self, own_time: Time) -> Option<Time> {
        let ahead = (own_time - self.own_anchor).as_nanos();
        if ahead > 0 && self.pauses > 0 {
            return None;
        }
        let (own, parent) = self.speed.as_fraction();
        after(self.parent_anchor, (ahead * u128::from(parent)).div_ceil(own.into()))
    }
}

fn after(anchor: Time, nanos: u128) -> Option<Time> {
    let sum = u128::from(anchor.as_nanos()) + nanos;
    sum.try_into().ok().map(Time::from_nanos)
}
