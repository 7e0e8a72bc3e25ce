//! Writing a recording. The loop only appends to a buffer, and a thread does the rest.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::blocks::{BlockWriter, MAX_BLOCK};
use super::codec::{Encoder, MAX_ENTRIES};
use super::{EventCodec, header};
use crate::message::Messages;
use crate::timers::TimerPlan;
use crate::turn::Turn;

/// The most that a crash loses. Shorter blocks compress worse.
const FLUSH_INTERVAL: Duration = Duration::from_millis(800);

/// A buffer this full is written without waiting for the interval.
const BLOCK_TARGET: usize = 64 << 10;

/// A buffer this full means that the disk has stalled. Memory must not grow, nor a tick wait.
const BUFFER_LIMIT: usize = MAX_BLOCK / 2;

#[derive(Debug)]
pub(crate) struct Recorder<T> {
    encoder: Encoder,
    events: Option<EventCodec<T>>,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    /// On a manual clock no tick can be late, and a loop can outrun any disk.
    may_wait: bool,
}

#[derive(Debug, Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    buffer: Vec<u8>,
    /// Set when nothing more is to be added, with the reason if that is early.
    ended: Option<Result<(), String>>,
}

impl<T> Recorder<T> {
    pub(crate) fn create(
        path: &Path,
        timers: &[TimerPlan],
        game_header: serde_json::Value,
        events: Option<EventCodec<T>>,
        messages: Messages,
        may_wait: bool,
    ) -> io::Result<Self> {
        let header = header::encode(timers, game_header)?;
        if header.len() > header::MAX_BYTES || timers.len() > header::MAX_TIMERS {
            return Err(io::Error::other(
                "a recording's header holds at most 1 MiB and 1,024 timers",
            ));
        }
        let (writer, name) = (BlockWriter::new(open(path)?), path.display().to_string());
        let shared = Arc::new(Shared::default());
        shared.state.lock().buffer.reserve(2 * BLOCK_TARGET);
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new().name("allegretto-record".into()).spawn(move || {
            if let Err(cause) = theirs.write_all(writer, &header) {
                theirs.end(Err(cause.clone()));
                messages
                    .warn(format!("{name}: the recording ends here: {cause}. The game goes on."));
            }
        })?;
        Ok(Self {
            encoder: Encoder::new(timers.len()),
            events,
            shared,
            thread: Some(thread),
            may_wait,
        })
    }

    pub(crate) fn turn(&mut self, turn: &Turn<T>) {
        self.encoder.turn(turn.times);
        let json =
            |value: &T| self.events.as_ref().map_or(Ok(Vec::new()), |codec| (codec.encode)(value));
        if let Err(error) =
            turn.entries.iter().try_for_each(|entry| self.encoder.entry(entry, json))
        {
            self.shared.end(Err(format!("a user event cannot be stored: {error}")));
        }
        if turn.entries.len() > MAX_ENTRIES || self.encoder.bytes.len() > BUFFER_LIMIT {
            self.shared.end(Err("one wait brought more than a recording can hold".into()));
        }
        self.hand_over();
    }

    pub(crate) fn hash(&mut self, hash: u64) {
        self.encoder.hash(hash);
        self.hand_over();
    }

    /// Returns when all is written.
    pub(crate) fn finish(&mut self, steps: u64, aborted: bool) {
        self.encoder.end(steps, aborted);
        self.hand_over();
        self.shared.end(Ok(()));
        // Only the game's own message listener can panic there, and that has been printed.
        let _ = self.thread.take().map(JoinHandle::join);
    }

    fn hand_over(&mut self) {
        let mut state = self.shared.state.lock();
        let fits = |state: &State| state.buffer.len() + self.encoder.bytes.len() <= BUFFER_LIMIT;
        while self.may_wait && state.ended.is_none() && !fits(&state) {
            self.shared.changed.notify_all();
            self.shared.changed.wait(&mut state);
        }
        if !fits(&state) {
            state.ended.get_or_insert_with(|| Err("the disk cannot keep up".into()));
        }
        if state.ended.is_none() {
            state.buffer.extend(&self.encoder.bytes);
        }
        if state.buffer.len() >= BLOCK_TARGET {
            self.shared.changed.notify_all();
        }
        self.encoder.bytes.clear();
    }
}

impl Shared {
    fn end(&self, outcome: Result<(), String>) {
        self.state.lock().ended.get_or_insert(outcome);
        self.changed.notify_all();
    }

    /// The thread. It writes on its own schedule, so a game that hangs leaves a recording too.
    fn write_all(&self, mut writer: BlockWriter<File>, header: &[u8]) -> Result<(), String> {
        let text = |error: io::Error| error.to_string();
        writer.write(header).map_err(text)?;
        let mut block = Vec::with_capacity(2 * BLOCK_TARGET);
        loop {
            let mut state = self.state.lock();
            let idle =
                |state: &mut State| state.ended.is_none() && state.buffer.len() < BLOCK_TARGET;
            self.changed.wait_while_for(&mut state, idle, FLUSH_INTERVAL);
            std::mem::swap(&mut state.buffer, &mut block);
            let ended = state.ended.clone();
            drop(state);
            self.changed.notify_all();

            if !block.is_empty() {
                writer.write(&block).map_err(text)?;
                block.clear();
            }
            if let Some(outcome) = ended {
                return outcome;
            }
        }
    }
}

/// Never replaces a file. A device or a pipe has nothing to lose.
fn open(path: &Path) -> io::Result<File> {
    match path.metadata() {
        Ok(existing) if existing.is_file() => Err(io::Error::new(
            io::ErrorKind::AlreadyExists,
            "it exists already; remove it, or choose another name",
        )),
        Ok(_) => File::options().write(true).open(path),
        Err(_) => File::create_new(path),
    }
}
