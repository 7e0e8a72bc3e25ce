//! Writing the runtime's spans and events to a file for Perfetto.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use allegretto::write_atomically;
use anyhow::{Context, Result, bail};
use tracing_chrome::{ChromeLayerBuilder, FlushGuard};
use tracing_subscriber::prelude::*;

pub(super) struct Trace {
    path: PathBuf,
    guard: FlushGuard,
    error: Arc<OnceLock<io::Error>>,
}

/// Keeps the first error for the end, since `tracing-chrome` panics on one.
struct Sink {
    file: File,
    error: Arc<OnceLock<io::Error>>,
}

impl Trace {
    pub(super) fn start(path: &Path) -> Result<Self> {
        // This empties an old trace, but not a log that `/dev/stderr` stands for.
        if path.is_file() {
            write_atomically(path, "")?;
        }
        let file = File::options().create(true).append(true).open(path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        let error = Arc::default();
        let builder = ChromeLayerBuilder::new().writer(Sink { file, error: Arc::clone(&error) });
        let (layer, guard) = builder.include_args(true).include_locations(false).build();
        // The queue's own spans and events would say the same again, without the timers' names.
        let runtime_only = tracing_subscriber::filter::filter_fn(|event| {
            event.target().starts_with("allegretto::")
        });
        tracing_subscriber::registry().with(layer.with_filter(runtime_only)).init();
        Ok(Self { path: path.into(), guard, error })
    }

    /// Writes the rest, and fails if any of it was lost.
    pub(super) fn finish(self) -> Result<()> {
        drop(self.guard);
        match self.error.get() {
            Some(error) => bail!("cannot write {}: {error}", self.path.display()),
            None => Ok(()),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.error.get().is_none()
            && let Err(error) = self.file.write_all(bytes)
        {
            self.error.get_or_init(|| error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
