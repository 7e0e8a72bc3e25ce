//! Settings from a timers file, the environment and the command line.

mod file;
mod settings;
mod text;
mod value;
mod watch;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

pub use file::TimersFile;
pub use settings::Setting;
pub(crate) use settings::Settings;
pub(crate) use watch::Watch;

const VARIABLE_PREFIX: &str = "ALLEGRETTO_";

/// Where a runtime's settings come from, for [`Builder::tuning`](crate::Builder::tuning).
///
/// Each layer wins over the ones before it: the game's own values, the [file](Self::file),
/// `ALLEGRETTO_*` variables, and [`set`](Self::set).
///
/// | Name | Variable | Values |
/// |---|---|---|
/// | A timer, such as `game` | `ALLEGRETTO_GAME` | A [rate](crate::Period#impl-FromStr-for-Period): `60`, `59.94 Hz`, `8 ms` |
/// | `game.backlog` | `ALLEGRETTO_GAME_BACKLOG` | A whole number from 1 |
/// | `frame_cap` | `ALLEGRETTO_FRAME_CAP` | A rate, `display` or `off` |
/// | `frame_timing` | `ALLEGRETTO_FRAME_TIMING` | `plain`, `smooth`, `fresh` or `each-step` |
/// | `lock_to_display` | `ALLEGRETTO_LOCK_TO_DISPLAY` | `true` or `false` |
/// | `speed` | `ALLEGRETTO_SPEED` | `1`, `0.5`, `1/4`, `150%` |
/// | `focus` | `ALLEGRETTO_FOCUS` | `pause`, `simulate` or `carry-on` |
/// | `spin_budget` | `ALLEGRETTO_SPIN_BUDGET` | `0` to `100%` of a core |
///
/// ```
/// use allegretto::{GAME, Period, Runtime, Script, Tuning};
///
/// let tuning = Tuning::new().set("game=60 Hz");
/// let runtime = Runtime::builder().tuning(tuning).test(Script::new())?;
/// assert_eq!(runtime.timer(GAME).period(), Period::from_hz(60));
/// # Ok::<(), allegretto::BuildError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuning {
    file: Option<PathBuf>,
    variables: Vec<(String, String)>,
    assignments: Vec<String>,
}

impl Tuning {
    /// Tuning by this process's `ALLEGRETTO_*` variables alone.
    pub fn new() -> Self {
        Self { file: None, variables: Vec::new(), assignments: Vec::new() }
            .variables(std::env::vars_os())
    }

    /// Reads a [`TimersFile`] at the start, and watches it from another thread.
    ///
    /// An edit applies within half a second and never makes a burst of ticks. A file that has turned
    /// bad, empty, missing or cut short changes nothing, and gets a [`Message`](crate::Message).
    pub fn file(self, path: impl Into<PathBuf>) -> Self {
        Self { file: Some(path.into()), ..self }
    }

    /// Adds one `NAME=VALUE`, as from a `--set` flag. The last one for a name wins.
    pub fn set(mut self, assignment: impl Into<String>) -> Self {
        self.assignments.push(assignment.into());
        self
    }

    /// Uses these variables in place of the process's. Empty ones count as unset.
    pub fn variables(
        mut self,
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Self {
        let text = |os: OsString| os.to_string_lossy().into_owned();
        self.variables = (variables.into_iter())
            .map(|(name, value)| (text(name.into()), text(value.into())))
            .filter(|(name, value)| name.starts_with(VARIABLE_PREFIX) && !value.trim().is_empty())
            .collect();
        self.variables.sort();
        self
    }

    pub(crate) fn read_file(&self) -> Result<Option<TimersFile>, TuningError> {
        self.file.as_ref().map(TimersFile::read).transpose()
    }

    /// Lays everything over the game's own `settings`.
    pub(crate) fn apply(
        &self,
        mut settings: Settings,
        file: Option<&TimersFile>,
    ) -> Result<Settings, TuningError> {
        if let Some(file) = file {
            file.apply(&mut settings)?;
        }
        for (variable, value) in &self.variables {
            let name = variable[VARIABLE_PREFIX.len()..].to_lowercase();
            settings.assign(&name, value, Origin::Variable(variable.clone()))?;
        }
        for assignment in &self.assignments {
            let origin = Origin::Set(assignment.clone());
            let Some((name, value)) = assignment.split_once('=') else {
                return Err(TuningError::new(origin, "expected NAME=VALUE, such as game=60"));
            };
            settings.assign(name, value, origin)?;
        }
        Ok(settings)
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self::new()
    }
}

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
    /// This `NAME=VALUE`, given to [`Tuning::set`].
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
    fn new(origin: Origin, cause: impl ToString) -> Self {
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
