//! What the tool knows of the game that a timers file belongs to.

use std::collections::BTreeSet;
use std::path::PathBuf;

use allegretto::{Builder, Period, Runtime, Setting, SettingValue, TimersFile, Tuning};
use anyhow::{Context, Result, ensure};

/// Stands in for the rate of a timer that only the game knows.
pub(crate) const UNKNOWN_RATE: Period = Period::MAX;

/// As many as a game writes to a new file.
const MAX_TIMERS: usize = 2500;

/// A timers file, and what the command line says of its game.
pub(crate) struct Target {
    pub(crate) path: PathBuf,
    /// The game's own timers, as named by `--timer`.
    pub(crate) declared: Vec<String>,
}

impl Target {
    /// Where a game that uses `Tuning::file_or_create` keeps its own values.
    pub(crate) fn defaults_path(&self) -> PathBuf {
        self.path.with_added_extension("defaults")
    }

    /// The game's copy of its own values, if it keeps one.
    pub(crate) fn games_defaults(&self) -> Result<Option<TimersFile>> {
        let path = self.defaults_path();
        Ok(path.exists().then(|| TimersFile::read(&path)).transpose()?)
    }

    /// The game's own values, and the library's for a game that keeps no copy of them.
    pub(crate) fn own_settings(&self) -> Result<Vec<Setting>> {
        let Some(defaults) = self.games_defaults()? else {
            return Ok(Runtime::builder().settings()?);
        };
        let game = with_timers(Runtime::builder(), &defaults.timer_names()?)?;
        (game.tuning(no_variables().file(self.defaults_path())).settings())
            .context("the game's copy of its own values is damaged; delete it and run the game")
    }

    /// A builder with the timers that the game is known to have. As the game would, it takes any
    /// other name for a timer that is added later, unless the name looks like a slip.
    pub(crate) fn game(&self) -> Result<Builder> {
        let mut game = Runtime::builder();
        for Setting { name, typed, .. } in self.own_settings()? {
            if let SettingValue::Rate(period) = typed {
                game = game.timer(&name, period);
            }
        }
        Ok(with_timers(game, &self.declared)?.tuning(no_variables().file_or_create(&self.path)))
    }

    /// As [`game`](Self::game), for the names in `--set` and `set`. Unless the game is known to keep
    /// values for later, only the timers in `file` are accepted besides its own.
    pub(crate) fn game_for_assignments(
        &self,
        file: &TimersFile,
        tuning: Tuning,
    ) -> Result<Builder> {
        Ok(if self.defaults_path().exists() {
            self.game()?.tuning(tuning.file_or_create(&self.path))
        } else {
            with_timers(self.game()?, &file.timer_names()?)?.tuning(tuning.file(&self.path))
        })
    }

    /// The timers file, which must exist.
    pub(crate) fn read(&self) -> Result<TimersFile> {
        let file = TimersFile::read(&self.path)?;
        let count = file.timer_names().map_or(0, |names| names.len());
        let name = self.path.display();
        ensure!(count <= MAX_TIMERS, "{name}: it has {count} timers, and this tool takes 2,500");
        Ok(file)
    }
}

fn no_variables() -> Tuning {
    Tuning::new().variables(Vec::<(String, String)>::new())
}

/// Adds the timers that `game` lacks, in any spelling.
fn with_timers(game: Builder, names: &[String]) -> Result<Builder> {
    let spelling =
        |name: &str| name.trim().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
    let game = game.tuning(no_variables());
    let timers =
        game.settings()?.into_iter().filter(|own| matches!(own.typed, SettingValue::Rate(_)));
    let mut known = BTreeSet::from_iter(timers.map(|own| spelling(&own.name)));
    let new = names.iter().filter(|name| known.insert(spelling(name)));
    Ok(new.fold(game, |game, name| game.timer(name, UNKNOWN_RATE)))
}
