//! Showing and rewriting a timers file.

use std::path::PathBuf;

use allegretto::{
    Builder, GAME, MENU, MOUSE_IDLE, Origin, Period, Runtime, SECOND, Setting, TimersFile, Tuning,
    write_atomically,
};
use anyhow::{Result, bail};

use crate::table::table;

const DEFAULTS: &str = include_str!("defaults.toml");
const STANDARD: [&str; 4] = [GAME, MENU, SECOND, MOUSE_IDLE];

/// Stands in for the rate of a game's own timer, which only the game knows.
const UNKNOWN_RATE: Period = Period::MAX;

/// A timers file, and what is known of its game.
pub(crate) struct Target {
    pub(crate) path: PathBuf,
    /// The game's own timers, as named on the command line.
    pub(crate) declared: Vec<String>,
}

impl Target {
    pub(crate) fn rates(&self, assignments: &[String]) -> Result<String> {
        let rows = (self.effective(assignments)?.into_iter())
            .map(|Setting { name, value, origin, .. }| [name, value, origin.to_string()]);
        Ok(table(3, ["setting", "value", "from"], rows))
    }

    /// Leaves out the rates that only the game knows.
    pub(crate) fn effective(&self, assignments: &[String]) -> Result<Vec<Setting>> {
        let tuning = assignments.iter().fold(Tuning::new().file(&self.path), Tuning::set);
        let mut settings = self.game(&TimersFile::read(&self.path)?)?.tuning(tuning).settings()?;
        settings.retain(|setting| {
            setting.origin != Origin::Default || setting.value != UNKNOWN_RATE.to_string()
        });
        Ok(settings)
    }

    pub(crate) fn set(&self, name: &str, value: &str) -> Result<String> {
        let mut file = TimersFile::read(&self.path)?;
        let game = self.game(&file)?;
        let Setting { name, value, .. } = file.set(&game, name, value)?;
        file.check(&game)?;
        file.save()?;

        // The file is saved, so a bad variable is for `rates` and the game to report.
        let effective = self
            .effective(&[])
            .unwrap_or_default()
            .into_iter()
            .find(|setting| setting.name == name);
        let note = match effective {
            Some(Setting { origin: Origin::Variable(variable), .. }) => {
                format!(", but {variable} wins over the file")
            }
            _ => String::new(),
        };
        Ok(format!("{}: {name} is now {value}{note}", self.path.display()))
    }

    pub(crate) fn reset(&self) -> Result<String> {
        let name = self.path.display();
        if !self.path.try_exists()? {
            write_atomically(&self.path, DEFAULTS)?;
            return Ok(format!("{name}: written with the defaults"));
        }
        match self.restored(TimersFile::read(&self.path)?) {
            Ok((file, own)) => {
                file.save()?;
                let note = if own.is_empty() {
                    String::new()
                } else {
                    format!("; the game's own timers stay: {}", own.join(", "))
                };
                Ok(format!("{name}: the defaults are restored{note}"))
            }
            Err(error) => {
                let mut candidates =
                    (1..).map(|number| self.path.with_added_extension(format!("{number}.bak")));
                let backup = candidates.find(|path| !path.exists()).unwrap_or_default();
                std::fs::copy(&self.path, &backup)?;
                write_atomically(&self.path, DEFAULTS)?;
                Ok(format!(
                    "{error}\n{name}: written anew with the defaults; the old one is {}",
                    backup.display()
                ))
            }
        }
    }

    /// The file with its standard values put back in place, and the names of the game's own timers.
    fn restored(&self, mut file: TimersFile) -> Result<(TimersFile, Vec<String>)> {
        let game = self.game(&file)?;
        let mut defaults = TimersFile::new("the defaults", DEFAULTS).values_as_written(&game)?;
        let present = file.values_as_written(&game)?;
        if present.is_empty() {
            bail!("{}: the file has no settings", self.path.display());
        }
        defaults.retain(|default| present.iter().any(|setting| setting.name == default.name));
        for Setting { name, value, .. } in defaults {
            file.set(&game, &name, &value)?;
        }
        file.check(&game)?;
        let own = self.own_timers(&file)?;
        Ok((file, own))
    }

    fn game(&self, file: &TimersFile) -> Result<Builder> {
        let own = self.own_timers(file)?;
        Ok(own.iter().fold(Runtime::builder(), |game, name| game.timer(name, UNKNOWN_RATE)))
    }

    /// Any name in the file is taken for a timer of the game's, unless it is a slip of the pen away
    /// from a standard one.
    fn own_timers(&self, file: &TimersFile) -> Result<Vec<String>> {
        let mut names = file.timer_names()?;
        names.retain(|name| {
            let near = |standard: &&str| {
                strsim::damerau_levenshtein(&name.to_lowercase(), standard) <= standard.len() / 4
            };
            !STANDARD.iter().any(near) && !self.declared.contains(name)
        });
        names.extend(
            self.declared.iter().filter(|name| !STANDARD.contains(&name.as_str())).cloned(),
        );
        if names.len() > 1000 {
            bail!(
                "{}: it has {} timers, and this tool takes 1,000",
                self.path.display(),
                names.len()
            );
        }
        Ok(names)
    }
}
