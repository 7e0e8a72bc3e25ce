//! Recording a run, and playing it back. `docs/replay.md` describes the file.

mod blocks;
mod codec;
mod header;
mod output;
mod player;
mod recorder;
mod summary;

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use codec::Interruption;
pub(crate) use player::{Player, Upcoming};
pub(crate) use recorder::Recorder;
pub use summary::{RecordedTimer, Stall, Summary};

use crate::replay_error::{ReplayError, ReplayFault};
use crate::timers::TimerPlan;
use blocks::BlockReader;
use codec::{Decoder, Record};

/// A recording to play back, for [`Builder::replay`](crate::Builder::replay). It is read as it plays,
/// so its length costs no memory.
///
/// ```
/// use allegretto::{GAME, Headless, Key, Replay, Runtime, Script, Stop};
/// use std::time::Duration;
///
/// fn play(mut runtime: Runtime) -> Result<u64, Stop> {
///     let mut x = 0;
///     while let Ok(step) = runtime.wait_for(GAME) {
///         x += u64::from(step.input.held(Key::RIGHT));
///         runtime.check_state(x)?;
///     }
///     runtime.finish().map(|_| x)
/// }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("bug.replay");
/// let second = Duration::from_secs(1);
/// let script = Script::new().press(Key::RIGHT).freeze(second).wait(second).quit();
/// let recorded = play(Runtime::builder().record(&path, &"level 1").test(script)?)?;
///
/// let replay = Replay::open(&path)?;
/// assert_eq!(replay.header::<String>()?, "level 1");
/// assert_eq!(play(Runtime::builder().replay(replay).build(Headless::new())?)?, recorded);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Replay {
    name: String,
    blocks: BlockReader,
    decoder: Decoder,
    timers: Vec<TimerPlan>,
    game_header: serde_json::Value,
    real_time: bool,
}

impl Replay {
    /// Opens a recording and reads its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReplayError> {
        let name = path.as_ref().display().to_string();
        match File::open(path) {
            Ok(file) => Self::from_reader(name, BufReader::new(file)),
            Err(error) => Err(ReplayError::new(name, ReplayFault::Unreadable(error.to_string()))),
        }
    }

    /// As [`open`](Self::open), for a recording that is not a file, such as an embedded demo. `name`
    /// is for messages.
    pub fn from_reader(
        name: impl Into<String>,
        reader: impl Read + Send + 'static,
    ) -> Result<Self, ReplayError> {
        let name = name.into();
        let read = BlockReader::new(Box::new(reader)).and_then(|mut blocks| {
            let first = blocks.next()?.ok_or(blocks.damaged("it ends inside its header"))?;
            let header =
                header::decode(&first).ok_or(blocks.damaged("its header makes no sense"))?;
            Ok((blocks, header))
        });
        match read {
            Ok((blocks, (timers, game_header))) => {
                let decoder = Decoder::new(timers.len());
                Ok(Self { name, blocks, decoder, timers, game_header, real_time: false })
            }
            Err(fault) => Err(ReplayError::new(name, fault)),
        }
    }

    /// The header that the game gave to [`Builder::record`](crate::Builder::record).
    pub fn header<H: DeserializeOwned>(&self) -> Result<H, ReplayError> {
        H::deserialize(&self.game_header).map_err(|error| {
            self.error(ReplayFault::Mismatched(format!("its header does not fit: {error}")))
        })
    }

    /// Plays at the recorded pace, for someone to watch, rather than as fast as possible.
    ///
    /// Space pauses, Right runs one step, Up and Down double and halve the speed, and Escape quits.
    /// The game sees none of these keys.
    #[must_use]
    pub fn in_real_time(self) -> Self {
        Self { real_time: true, ..self }
    }

    pub(crate) fn timers(&self) -> &[TimerPlan] {
        &self.timers
    }

    /// `None` where the file ends, which is before [`Record::End`] only if the recording was cut off.
    fn next_record(&mut self) -> Result<Option<Record>, ReplayError> {
        while self.decoder.is_empty() {
            match self.blocks.next() {
                Ok(Some(block)) => self.decoder.refill(block),
                Ok(None) => return Ok(None),
                Err(fault) => return Err(self.error(fault)),
            }
        }
        self.decoder.next().map(Some).ok_or_else(|| self.damaged("a record makes no sense"))
    }

    fn damaged(&self, cause: &'static str) -> ReplayError {
        self.error(self.blocks.damaged(cause))
    }

    fn error(&self, fault: ReplayFault) -> ReplayError {
        ReplayError::new(self.name.clone(), fault)
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("name", &self.name).finish_non_exhaustive()
    }
}

/// How the game's own events are stored, where its type allows.
pub(crate) struct EventCodec<T> {
    encode: fn(&T) -> serde_json::Result<Vec<u8>>,
    decode: fn(&[u8]) -> serde_json::Result<T>,
}

impl<T: Serialize + DeserializeOwned> EventCodec<T> {
    pub(crate) fn json() -> Self {
        Self { encode: serde_json::to_vec, decode: |bytes| serde_json::from_slice(bytes) }
    }
}

impl<T> EventCodec<T> {
    fn encode(&self, value: &T) -> serde_json::Result<Vec<u8>> {
        (self.encode)(value)
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> serde_json::Result<T> {
        (self.decode)(bytes)
    }
}

impl<T> fmt::Debug for EventCodec<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("EventCodec")
    }
}
