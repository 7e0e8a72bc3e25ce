use std::fs;

use allegretto::{
    BuildError, Builder, GAME, Headless, Message, Origin, Period, Playback, RecordedTimer, Replay,
    ReplayFault, Runtime, Script, Speed, Stall, Stop, Summary, TimersFile, Tuning,
    write_atomically,
};
use compat_v0_1::game::play;

use crate::{Outcome, ms};

const EVERY_RECORD: &str = "stored/every-record.replay";

fn tuning() -> Tuning {
    Tuning::new().variables([("", ""); 0])
}

fn value(builder: &Builder, name: &str) -> String {
    builder.settings().unwrap().into_iter().find(|setting| setting.name == name).unwrap().value
}

fn assert_sees(seen: &str, path: &str) {
    let pinned = fs::read_to_string(path).unwrap();
    for (line, (seen, pinned)) in (1..).zip(seen.lines().zip(pinned.lines())) {
        assert_eq!(seen, pinned, "{path}:{line}");
    }
    assert_eq!(seen.lines().count(), pinned.lines().count(), "{path}");
}

#[test]
fn the_timers_file_means_what_it_did() -> Outcome {
    let file = TimersFile::read("stored/timers.toml")?;
    let names = file.timer_names()?;
    let own = names.iter().filter(|name| name.starts_with("own_"));
    let builder =
        own.fold(Runtime::builder(), |builder, name| builder.timer(name, Period::from_hz(7)));
    file.check(&builder)?;
    let settings = builder.tuning(tuning().file("stored/timers.toml")).settings()?;
    for line in fs::read_to_string("stored/timers.txt")?.lines() {
        let (name, value) = line.split_once(" = ").unwrap();
        assert_eq!(
            settings.iter().find(|setting| setting.name == name).unwrap().value,
            value,
            "{name}"
        );
    }
    Ok(())
}

#[test]
fn other_encodings_are_read() {
    for path in ["stored/utf-16.toml", "stored/latin-1.toml"] {
        assert_eq!(value(&Runtime::builder().tuning(tuning().file(path)), GAME), "2000 Hz");
    }
}

/// A file has room for only one spelling of each of these.
#[test]
fn the_loops_settings_keep_their_spellings_in_files_flags_and_variables() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("timers.toml");
    let spellings: [(&str, &[&str], &str); 11] = [
        ("frame_cap", &["display", "DISPLAY"], "display"),
        ("frame_cap", &["off", "none", "false", "0"], "off"),
        ("frame_cap", &["50", "20 ms"], "50 Hz"),
        ("speed", &["0.5", "0,5", "1/2", "0.5x", "0.5×", "50%"], "0.5"),
        ("focus", &["pause"], "pause"),
        ("focus", &["simulate", "Simulate"], "simulate"),
        ("focus", &["carry-on", "carry_on", "carry on"], "carry-on"),
        ("spin_budget", &["0", "off", "0%"], "0%"),
        ("spin_budget", &["1.5%", "1,5 %"], "1.5%"),
        ("game", &["60"], "60 Hz"),
        ("game.backlog", &["9", "9.0"], "9"),
    ];
    for (name, texts, meaning) in spellings {
        for text in texts {
            let variable = format!("ALLEGRETTO_{}", name.to_uppercase().replace('.', "_"));
            let table = if name.starts_with(GAME) { "timers." } else { "" };
            write_atomically(&path, format!("{table}{name} = {text}\n"))?;
            for tuning in [
                tuning().file(&path),
                tuning().set(format!("{name}={text}")),
                tuning().variables([(variable, text)]),
            ] {
                assert_eq!(
                    value(&Runtime::builder().tuning(tuning), name),
                    meaning,
                    "{name} = {text}"
                );
            }
        }
    }
    for name in ["game.rate", "timers.game", "timers.game.rate", "GAME"] {
        assert_eq!(
            value(&Runtime::builder().tuning(tuning().set(format!("{name}=60"))), GAME),
            "60 Hz"
        );
    }
    Ok(())
}

#[test]
fn a_tool_rewrites_a_file_and_is_told_of_mistakes() -> Outcome {
    let folder = tempfile::tempdir()?;
    let (path, game) = (folder.path().join("timers.toml"), Runtime::builder());
    let mut file = TimersFile::new(&path, "[timers]\ngame = 40 # kept\n");
    assert_eq!(file.set(&game, GAME, "8ms")?.value, "125 Hz");
    assert!(matches!(
        &file.values_as_written(&game)?[0].origin,
        Origin::File { path: _, line: Some(2), .. }
    ));
    file.save()?;
    assert!(file.text().contains("# kept") && fs::read_to_string(&path)? == file.text());
    assert_eq!(game.settings()?[0].origin, Origin::Default);

    let Err(BuildError::Tuning(error)) = game.tuning(tuning().set("gmae=1")).test(Script::new())
    else {
        panic!("no error")
    };
    assert!(matches!(error.origin(), Origin::Set(_)) && error.cause().contains("gmae"));
    let settings =
        Runtime::builder().tuning(tuning().variables([("ALLEGRETTO_GAME", "1")])).settings()?;
    assert_eq!(settings[0].origin, Origin::Variable("ALLEGRETTO_GAME".into()));

    let read = |message: &Message| {
        drop((message.text().to_owned(), message.is_error(), message.age().as_secs()))
    };
    assert!(Runtime::builder().on_message(read).test(Script::new())?.message().is_none());
    Ok(())
}

#[test]
fn every_kind_of_record_plays_as_it_did() -> Outcome {
    let replay = Replay::open(EVERY_RECORD)?;
    assert_eq!(replay.header::<(String, u64)>()?, ("level 1".into(), 7));
    let runtime = Runtime::builder().recorded_events().replay(replay).build(Headless::new())?;
    assert!(matches!(
        runtime.playback(),
        Some(Playback { paused: false, speed: Speed::NORMAL, .. })
    ));
    assert_sees(&play(runtime)?, "stored/every-record.txt");
    Ok(())
}

#[test]
fn an_aborted_run_with_live_events_plays_as_it_did() -> Outcome {
    let replay =
        Replay::from_reader("aborted", &include_bytes!("../../stored/aborted.replay")[..])?;
    let runtime = Runtime::builder().user_events().replay(replay).build(Headless::new())?;
    assert_sees(&play(runtime)?, "stored/aborted.txt");
    Ok(())
}

#[test]
fn the_summary_is_what_it_was() -> Outcome {
    let Summary {
        length,
        time_played,
        complete,
        header,
        timers,
        stalls,
        longest_stalls,
        frames,
        inputs,
        user_events,
        pauses,
        hashes,
        ..
    } = Replay::open(EVERY_RECORD)?.summarize()?;
    assert_eq!((complete, header.as_str()), (true, r#"["level 1",7]"#));
    let Stall { start, length: stall, .. } = longest_stalls[0];
    assert_eq!(
        [length, time_played, start, stall].map(|time| time.as_micros()),
        [1125000, 822500, 80000, 310000]
    );
    let RecordedTimer { name, first_period, last_period, rate_changes, due, missed, .. } =
        &timers[0];
    assert_eq!((name.as_str(), first_period.as_hz(), last_period.as_hz()), (GAME, 40.0, 60.0));
    assert_eq!(
        [stalls, frames, inputs, user_events, pauses, hashes, *rate_changes, *due, *missed],
        [1, 64, 101, 1, 4, 78, 1, 38, 7]
    );
    Ok(())
}

#[test]
fn a_new_recording_replays_and_a_difference_is_caught() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("new.replay");
    let script = Script::new().wait(ms(100)).quit();
    let seen = play(Runtime::builder().recorded_events().record(&path, &()).test(script)?)?;
    let again = Runtime::builder().recorded_events().replay(Replay::open(&path)?);
    assert_eq!(play(again.build(Headless::new())?)?, seen);

    let mut other = Runtime::builder().replay(Replay::open(&path)?).build(Headless::new())?;
    other.wait()?;
    let stop = loop {
        if let Err(stop) = other.check_state(0).and_then(|()| other.wait()) {
            break stop;
        }
    };
    assert!(matches!(stop, Stop::Diverged { step: 0, cause: _, .. }));
    Ok(())
}

#[test]
fn a_bad_recording_says_what_is_wrong() -> Outcome {
    let fault = |index: usize| {
        let mut bytes = fs::read(EVERY_RECORD).unwrap();
        bytes[index] ^= 0x7f;
        Replay::from_reader("bad", std::io::Cursor::new(bytes)).unwrap_err()
    };
    assert!(matches!(fault(0).fault(), ReplayFault::Foreign));
    assert!(matches!(fault(15).fault(), ReplayFault::Newer(0x7f01)));
    assert!(matches!(fault(30).fault(), ReplayFault::Damaged { offset: 16, cause: _, .. }));
    assert!(matches!(Stop::from(fault(0)), Stop::Replay(_)));
    assert!(matches!(Replay::open("stored/none").unwrap_err().fault(), ReplayFault::Unreadable(_)));
    assert!(matches!(
        Replay::open(EVERY_RECORD)?.header::<bool>().unwrap_err().fault(),
        ReplayFault::Mismatched(_)
    ));
    Ok(())
}
