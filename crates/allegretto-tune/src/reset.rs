//! Putting a game's own values back in its timers file.

use std::collections::BTreeSet;
use std::path::Path;

use allegretto::{Builder, Origin, Setting, TimersFile, write_atomically};
use anyhow::{Result, ensure};

use crate::game::Target;
use crate::lock;

const LIBRARYS_DEFAULTS: &str = include_str!("defaults.toml");

/// How a file that `Tuning::file_or_create` wrote begins.
const WRITTEN_BY_A_GAME: &str = "# This game's timer settings.";

/// `fallback` has the values for a game that keeps no copy of its own.
pub(crate) fn run(target: &Target, fallback: Option<&Path>) -> Result<String> {
    let _lock = lock::edits_of(&target.path);
    let (name, game) = (target.path.display(), target.game()?);
    let games = target.games_defaults()?;
    let is_the_games = games.is_some();
    let (defaults, whose) = match (games, fallback) {
        (Some(defaults), _) => (defaults, "the values of the game's last run"),
        (None, Some(path)) => (TimersFile::read(path)?, "the defaults"),
        (None, None) => (TimersFile::new("the defaults", LIBRARYS_DEFAULTS), "the defaults"),
    };
    defaults.check(&game)?;
    if !target.path.try_exists()? {
        write_atomically(&target.path, defaults.text())?;
        let note = if is_the_games {
            ""
        } else {
            ". For your own game's values, delete it and let Tuning::file_or_create write it"
        };
        return Ok(format!("{name}: written with {whose}{note}"));
    }

    let file = target.read()?;
    ensure!(
        is_the_games || !file.text().contains(WRITTEN_BY_A_GAME),
        "{name}: its game's own values are not in {}; run the game once to write them",
        target.defaults_path().display()
    );
    let restored = restore(target, file, &defaults, &game).and_then(|(file, others)| {
        let names = Vec::from_iter(others.iter().map(|setting| setting.name.as_str())).join(", ");
        Ok(if others.is_empty() {
            (file, String::new())
        } else if is_the_games {
            (comment_out(target, &file, &others, &game)?, format!("; now in comments: {names}"))
        } else {
            (file, format!("; the game's own timers stay: {names}"))
        })
    });
    match restored {
        Ok((file, note)) => {
            file.save()?;
            Ok(format!("{name}: {whose} are restored{note}"))
        }
        Err(error) => {
            let mut candidates =
                (1..).map(|number| target.path.with_added_extension(format!("{number}.bak")));
            let backup = candidates.find(|path| !path.exists()).unwrap_or_default();
            std::fs::copy(&target.path, &backup)?;
            write_atomically(&target.path, defaults.text())?;
            let backup = backup.display();
            Ok(format!("{error}\n{name}: written anew with {whose}; the old one is {backup}"))
        }
    }
}

/// The file with the defaults put back in place, and its values that have no default.
fn restore(
    target: &Target,
    mut file: TimersFile,
    defaults: &TimersFile,
    game: &Builder,
) -> Result<(TimersFile, Vec<Setting>)> {
    let (present, defaults) = (file.values_as_written(game)?, defaults.values_as_written(game)?);
    ensure!(!present.is_empty(), "{}: the file has no settings", target.path.display());
    for setting in &present {
        // A timer may be called `frame_timing`, so one name can have two defaults.
        let namesakes = defaults.iter().filter(|default| default.name == setting.name);
        if namesakes.clone().all(|default| default.value != setting.value) {
            for default in namesakes {
                let mut edited = file.clone();
                edited.set(game, &default.name, &default.value)?;
                // Only what the file has is put back; nothing is added.
                if edited.values_as_written(game)?.len() == present.len() {
                    file = edited;
                }
            }
        }
    }
    file.check(game)?;
    let names = BTreeSet::from_iter(defaults.iter().map(|default| &default.name));
    let mut others = file.values_as_written(game)?;
    others.retain(|setting| !names.contains(&setting.name));
    Ok((file, others))
}

/// Turns the lines of these values into comments, so that the game's own apply.
fn comment_out(
    target: &Target,
    file: &TimersFile,
    values: &[Setting],
    game: &Builder,
) -> Result<TimersFile> {
    let lines = BTreeSet::from_iter(values.iter().filter_map(|setting| match setting.origin {
        Origin::File { line, .. } => line,
        _ => None,
    }));
    let text = (1..)
        .zip(file.text().split_inclusive('\n'))
        .flat_map(|(number, line)| [if lines.contains(&number) { "# " } else { "" }, line]);
    let edited = TimersFile::new(&target.path, String::from_iter(text));
    ensure!(
        edited.values_as_written(game)?.len() + values.len() == file.values_as_written(game)?.len(),
        "{}: cannot take out {} in a file laid out like this",
        target.path.display(),
        values[0].name
    );
    Ok(edited)
}
