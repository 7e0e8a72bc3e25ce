//! Where a value comes from, and what can be wrong with it.

use std::fmt;
use std::path::PathBuf;

/// Where a setting's value, or a mistake, is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The library's default, or the game's own value.
    Default,
    /// A timers file.
    #[non_exhaustive]
    File {
        /// Its path.
        path: PathBuf,
        /// The line, counted from 1, unless it is the file as a whole.
        line: Option<usize>,
    },
    /// The environment variable with this name.
    Variable(String),
    /// This `NAME=VALUE`, given to [`Tuning::set`](crate::Tuning::set).
    Set(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::File { path, line: None } => write!(f, "{}", path.display()),
            Self::File { path, line: Some(line) } => write!(f, "{}:{line}", path.display()),
            Self::Variable(name) => f.write_str(name),
            Self::Set(assignment) => write!(f, "--set {}", assignment.escape_debug()),
        }
    }
}

/// A bad file, name or value. It prints the place, the cause and, where there is one, the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin}: {cause}")]
pub struct TuningError {
    origin: Origin,
    cause: String,
}

impl TuningError {
    pub(super) fn new(origin: Origin, cause: impl ToString) -> Self {
        Self { origin, cause: cause.to_string() }
    }

    /// Where the mistake is.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}
