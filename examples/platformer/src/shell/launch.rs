//! From flags to a running game, and on to its report.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use allegretto::{Builder, Headless, Replay, Runtime, Stop, Tuning, write_atomically};
use anyhow::{Context, Result};
use tracing_chrome::{ChromeLayerBuilder, FlushGuard};
use tracing_subscriber::prelude::*;

use super::output::Output;
use super::setup::Setup;
use super::{Args, Game};

pub(crate) fn launch(args: &Args) -> Result<()> {
    let (builder, setup) = configure(args)?;
    let _trace = args.trace.as_deref().map(start_trace).transpose()?;
    let mut game = if args.headless {
        Game::new(builder.build(Headless::new())?, setup, None)
    } else {
        let output = Output::open(args.vsync)?;
        Game::new(builder.build(output.window.backend()?)?, setup, Some(output))
    };

    // A `Stop` is how the game ends, and `finish` says whether it was a failure.
    if let Err(error) = game.load().and_then(|()| crate::run(&mut game))
        && !error.is::<Stop>()
    {
        return Err(error);
    }
    let report = game.runtime.finish()?;
    match &args.report {
        Some(path) => write_atomically(path, report.to_json())?,
        None if args.headless || args.replay.is_some() => {
            let (steps, hash) = (report.steps, report.state_hash.unwrap_or(0));
            writeln!(std::io::stdout(), "{report}\n{steps} steps, state hash {hash:016x}")?;
        }
        None => {}
    }
    Ok(())
}

fn configure(args: &Args) -> Result<(Builder, Setup)> {
    let mut builder = Runtime::builder().quit_on_signals();
    if let Some(seconds) = args.seconds {
        builder = builder.quit_after(seconds);
    }
    if let Some(path) = &args.replay {
        let replay = Replay::open(path)?;
        let setup = replay.header()?;
        return Ok((
            builder.replay(if args.headless { replay } else { replay.in_real_time() }),
            setup,
        ));
    }

    let setup = Setup::read(args)?;
    let tuning = args.timers.iter().fold(Tuning::new(), Tuning::file);
    builder = builder.tuning(args.set.iter().fold(tuning, Tuning::set));
    // Find a bad setting before a window opens.
    builder.settings()?;
    if let Some(path) = &args.record {
        builder = builder.record(path, &setup);
    }
    Ok((builder, setup))
}

fn start_trace(path: &Path) -> Result<FlushGuard> {
    let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
    let (layer, guard) =
        ChromeLayerBuilder::new().writer(file).include_args(true).include_locations(false).build();
    // The queue's own spans and events would say the same again, without the timers' names.
    let runtime_only =
        tracing_subscriber::filter::filter_fn(|event| event.target().starts_with("allegretto::"));
    tracing_subscriber::registry().with(layer.with_filter(runtime_only)).init();
    Ok(guard)
}
