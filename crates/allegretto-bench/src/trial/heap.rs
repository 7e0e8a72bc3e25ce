//! Counting heap allocations, and telling the channel's from ours.
//!
//! The counting allocators on crates.io count all the time, which would tax every other workload.
//! This one reads a flag and does no more, unless the trial is about allocations.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use allegretto::{Clock, EventQueue, EventSource};
use anyhow::{Result, ensure};

use crate::sample::{Allocations, Sample};

/// An unbounded crossbeam channel allocates one block for this many messages.
pub(crate) const MESSAGES_PER_BLOCK: u64 = 31;

static COUNTING: AtomicBool = AtomicBool::new(false);
static ALL: AtomicU64 = AtomicU64::new(0);
static BLOCK_SIZED: AtomicU64 = AtomicU64::new(0);
static BLOCK_SIZE: AtomicUsize = AtomicUsize::new(0);
static LAST_SIZE: AtomicUsize = AtomicUsize::new(0);

/// The allocator calls this for each allocation and reallocation.
#[inline]
pub(super) fn record(size: usize) {
    if COUNTING.load(Relaxed) {
        ALL.fetch_add(1, Relaxed);
        BLOCK_SIZED.fetch_add(u64::from(size == BLOCK_SIZE.load(Relaxed)), Relaxed);
        LAST_SIZE.store(size, Relaxed);
    }
}

/// `None` unless allocations are being counted.
pub(super) fn so_far() -> Option<Allocations> {
    let counts = Allocations { all: ALL.load(Relaxed), block_sized: BLOCK_SIZED.load(Relaxed) };
    COUNTING.load(Relaxed).then_some(counts)
}

/// Runs a trial with its allocations counted.
pub(super) fn counting(trial: impl FnOnce() -> Result<Sample>) -> Result<Sample> {
    COUNTING.store(true, Relaxed);
    learn_block_size()?;
    trial()
}

/// The message type is private, so a block is known by its rhythm: it is the one size that a queue
/// allocates exactly once in every [`MESSAGES_PER_BLOCK`] messages.
fn learn_block_size() -> Result<()> {
    const BLOCKS: u64 = 16;
    let (mut queue, source) = (EventQueue::new(&Clock::manual()), EventSource::new());
    queue.register(&source);
    let mut fill_blocks = || {
        for _ in 0..BLOCKS * MESSAGES_PER_BLOCK {
            source.emit(()).expect("the queue is empty");
            queue.try_next();
        }
    };
    fill_blocks();
    BLOCK_SIZE.store(LAST_SIZE.load(Relaxed), Relaxed);
    fill_blocks();
    // A queue that allocates nothing has no blocks to tell apart.
    let found = BLOCK_SIZED.load(Relaxed);
    ensure!(
        found == BLOCKS || found == 0,
        "cannot tell the channel's blocks from other allocations"
    );
    Ok(())
}
