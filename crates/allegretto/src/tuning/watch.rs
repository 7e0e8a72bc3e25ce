//! Following a timers file from another thread, so that reading it never delays a tick.
//!
//! It polls. File notifications need a dependency for each system, and miss edits on network and
//! container mounts; reading a small file seven times a second costs nothing that shows.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use allegretto_timer::Waker;
use parking_lot::Mutex;

use super::{Origin, Settings, TimersFile, Tuning, TuningError};
use crate::message::Messages;

/// A change must read the same twice, so that a save in progress is not acted on. An edit therefore
/// applies within twice this.
const POLL: Duration = Duration::from_millis(150);

/// The loop's end of the watch. Dropping it ends the thread.
#[derive(Debug)]
pub(crate) struct Watch {
    news: Arc<Mutex<Option<Settings>>>,
    _alive: mpsc::Sender<()>,
}

impl Watch {
    /// `own` is the game's own settings, and `file` what the runtime started with.
    pub(crate) fn start(
        tuning: Tuning,
        own: Settings,
        file: TimersFile,
        messages: Messages,
        waker: Waker,
    ) -> io::Result<Self> {
        let (alive, dropped) = mpsc::channel();
        let watch = Self { news: Arc::default(), _alive: alive };
        let news = Arc::clone(&watch.news);
        let mut follower = Follower::new(tuning, own, file);
        thread::Builder::new().name("allegretto-tune".into()).spawn(move || {
            while dropped.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                match follower.look() {
                    None => continue,
                    Some(Ok((settings, summary))) => {
                        *news.lock() = Some(settings);
                        messages.inform(summary);
                    }
                    Some(Err(error)) => {
                        let stop = if error.cause.ends_with('?') { "" } else { "." };
                        messages.warn(format!("{error}{stop} Keeping the previous settings."));
                    }
                }
                waker.wake();
            }
        })?;
        Ok(watch)
    }

    pub(crate) fn has_news(&self) -> bool {
        self.news.lock().is_some()
    }

    pub(crate) fn take_news(&self) -> Option<Settings> {
        self.news.lock().take()
    }
}

type Reading = Result<Option<TimersFile>, TuningError>;

/// The thread's end of the watch.
struct Follower {
    tuning: Tuning,
    own: Settings,
    /// The file that is in effect.
    good: TimersFile,
    acted_on: Reading,
    last_look: Reading,
}

impl Follower {
    fn new(tuning: Tuning, own: Settings, file: TimersFile) -> Self {
        let reading = Ok(Some(file.clone()));
        Self { tuning, own, good: file, acted_on: reading.clone(), last_look: reading }
    }

    /// Gives the new settings and a line about them, once the file has changed and settled.
    fn look(&mut self) -> Option<Result<(Settings, String), TuningError>> {
        let earlier = std::mem::replace(&mut self.last_look, self.tuning.read_file());
        if self.last_look != earlier || earlier == self.acted_on {
            return None;
        }
        self.acted_on = earlier.clone();
        Some(earlier.transpose()?.and_then(|file| self.adopt(file)))
    }

    fn adopt(&mut self, file: TimersFile) -> Result<(Settings, String), TuningError> {
        file.check_complete(&self.good)?;
        let settings = self.tuning.apply(self.own.clone(), Some(&file))?;
        let (mut file_now, mut file_before) = (self.own.clone(), self.own.clone());
        file.apply(&mut file_now)?;
        self.good.apply(&mut file_before)?;

        let edited = settings.keys().zip(settings.list());
        let edited = edited.filter(|(key, _)| file_now.value(*key) != file_before.value(*key));
        let changes = Vec::from_iter(edited.map(|(_, setting)| {
            if matches!(setting.origin, Origin::Variable(_) | Origin::Set(_)) {
                format!("{} stays {}, as {} wins", setting.name, setting.value, setting.origin)
            } else {
                format!("{} is now {}", setting.name, setting.value)
            }
        }));
        let summary = if changes.is_empty() { "no change".into() } else { changes.join("; ") };
        let summary = format!("{}: {summary}", file.origin(None));
        self.good = file;
        Ok((settings, summary))
    }
}
