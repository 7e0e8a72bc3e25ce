//! Showing a timers file's settings, and changing one.

use std::collections::BTreeMap;

use allegretto::{Origin, Setting, SettingValue, Tuning};
use anyhow::Result;

use crate::game::{Target, UNKNOWN_RATE};
use crate::lock;
use crate::table::table;

pub(crate) fn rates(target: &Target, assignments: &[String]) -> Result<String> {
    let rows = (effective(target, assignments)?.into_iter())
        .map(|Setting { name, typed, origin, .. }| [name, typed.to_string(), origin.to_string()]);
    Ok(table(3, ["setting", "value", "from"], rows))
}

/// Leaves out the rates that only the game knows, and prints any warnings.
pub(crate) fn effective(target: &Target, assignments: &[String]) -> Result<Vec<Setting>> {
    let file = target.read()?;
    file.check(&target.game()?)?;
    let tuning = assignments.iter().fold(Tuning::new(), Tuning::set);
    let mut settings = target.game_for_assignments(&file, tuning)?.settings()?;
    settings.retain(|setting| {
        setting.origin != Origin::Default || setting.typed != SettingValue::Rate(UNKNOWN_RATE)
    });

    let own = target.own_settings()?;
    let own = BTreeMap::from_iter(own.iter().map(|own| (&own.name, own)));
    for setting in settings.iter_mut().filter(|setting| setting.origin == Origin::Default) {
        if let Some(own) = own.get(&setting.name) {
            (setting.value, setting.typed) = (own.value.clone(), own.typed.clone());
        }
    }
    settings.iter().for_each(warn);
    Ok(settings)
}

pub(crate) fn set(target: &Target, name: &str, value: &str) -> Result<String> {
    let _lock = lock::edits_of(&target.path);
    let mut file = target.read()?;
    let game = target.game_for_assignments(&file, Tuning::new())?;
    let setting = file.set(&game, name, value)?;
    file.check(&target.game()?)?;
    file.save()?;
    warn(&setting);

    // The file is saved, so a bad variable is for `rates` and the game to report.
    let Setting { name, value, typed, .. } = setting;
    let effective = game.settings().unwrap_or_default().into_iter().find(|now| now.name == name);
    let is_for_later = matches!(typed, SettingValue::Rate(_) | SettingValue::Backlog(_))
        && target.defaults_path().exists()
        && target.own_settings()?.iter().all(|own| own.name != name);
    let note = match effective {
        Some(Setting { origin: Origin::Variable(variable), .. }) => {
            format!(", but {variable} wins over the file")
        }
        _ if is_for_later => {
            "; the game starts with no such timer, so this is for one that it adds".into()
        }
        _ => String::new(),
    };
    Ok(format!("{}: {name} is now {value}{note}", target.path.display()))
}

fn warn(setting: &Setting) {
    if let Some(warning) = &setting.warning {
        eprintln!("allegretto-tune: warning: {warning}");
    }
}
