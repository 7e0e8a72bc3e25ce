use std::fs;
use std::io::Cursor;

use allegretto::{GAME, Headless, Period, Replay, Runtime, Script, Stop, TimerOptions};
use compat_v0_2::game::{Awkward, awkward, play};

use crate::{Outcome, ms};

#[test]
fn each_stored_recording_plays_as_it_did() -> Outcome {
    for name in ["fresh", "locked", "each-step"] {
        let replay = Replay::open(format!("stored/{name}.replay"))?;
        assert_eq!(format!("{:?}", replay.header::<Awkward>()?), format!("{:?}", awkward()));
        let later = TimerOptions::new(Period::from_hz(10)).stopped();
        let builder = Runtime::builder().timer("later", later).recorded_events();
        let seen = play(builder.replay(replay).build(Headless::new())?, |_| {})?;
        let pinned = fs::read_to_string(format!("stored/{name}.txt"))?;
        for (line, (seen, pinned)) in (1..).zip(seen.lines().zip(pinned.lines())) {
            assert_eq!(seen, pinned, "{name}.txt:{line}");
        }
        assert_eq!(seen.len(), pinned.len(), "{name}.txt");
    }
    Ok(())
}

#[test]
fn what_happened_keeps_its_kinds() -> Outcome {
    let happenings = Replay::open("stored/fresh.replay")?.happenings();
    let happenings = happenings.collect::<Result<Vec<_>, _>>()?;
    for kind in ["input", "event", "value", "pause", "timer", "end"] {
        assert!(happenings.iter().any(|happening| happening.kind == kind), "{kind}");
    }
    assert!(happenings.is_sorted_by_key(|happening| (happening.step, happening.time)));
    assert!(happenings.iter().all(|happening| !happening.detail.is_empty()));
    Ok(())
}

#[test]
fn a_run_is_recorded_to_memory_or_a_writer_and_a_divergence_names_its_part() -> Outcome {
    let run = |runtime: &mut Runtime, enemies| -> Result<u8, Stop> {
        let seed = runtime.recorded(|| enemies as u8)?;
        runtime.wait_for(GAME)?;
        runtime.check_part("hero", 1)?;
        runtime.check_part("enemies", enemies)?;
        Ok(seed)
    };
    let mut in_memory = Runtime::builder().record_in_memory(&()).test(Script::new())?;
    run(&mut in_memory, 7)?;
    let file = tempfile::NamedTempFile::new()?;
    let mut written = Runtime::builder().record_to(file.reopen()?, &()).test(Script::new())?;
    run(&mut written, 7)?;
    written.finish()?;

    for bytes in [in_memory.recording().unwrap(), fs::read(file.path())?] {
        let open = || Replay::from_reader("run", Cursor::new(bytes.clone()));
        let replay = |replay| Runtime::builder().replay(replay).build(Headless::new());
        assert_eq!(run(&mut replay(open()?.watch_from_step(9))?, 7)?, 7);
        assert_eq!(run(&mut replay(open()?.watch_from_time(ms(900)))?, 7)?, 7);
        let stop = run(&mut replay(open()?)?, 8).unwrap_err();
        assert!(matches!(stop, Stop::Diverged { step: 1, .. }));
        assert!(stop.to_string().contains("enemies"));
    }
    Ok(())
}
