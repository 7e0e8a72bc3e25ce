//! Shows, changes and measures an Allegretto game's timer settings, and inspects its recordings.

mod inspect;
mod measure;
mod plot;
mod results;
mod settings;
mod table;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use allegretto::write_atomically;
use anyhow::Result;
use clap::{Parser, Subcommand};

use settings::Target;

/// Shows, changes and measures an Allegretto game's timer settings, and inspects its recordings.
#[derive(Debug, Parser)]
#[command(version)]
struct Args {
    #[command(subcommand)]
    command: Command,

    /// The timers file to use when FILE is not given
    #[arg(long, global = true, value_name = "FILE", default_value = "timers.toml")]
    default_file: PathBuf,

    /// A timer of the game's own that the file lacks, or whose name looks like a slip
    #[arg(long = "timer", global = true, value_name = "NAME")]
    timers: Vec<String>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Show the effective settings, and where each comes from
    Rates {
        /// The timers file
        file: Option<PathBuf>,
        /// Also apply this, as a game's own --set would
        #[arg(long, value_name = "NAME=RATE")]
        set: Vec<String>,
    },
    /// Check a value and write it to the file, keeping comments and layout
    Set {
        /// A timer, TIMER.backlog, or one of the loop's settings
        name: String,
        /// Such as 60, "59.94 Hz" or 8ms
        #[arg(allow_hyphen_values = true)]
        value: String,
        /// The timers file
        file: Option<PathBuf>,
    },
    /// Restore the defaults, or write a new commented file with them
    Reset {
        /// The timers file
        file: Option<PathBuf>,
    },
    /// Run the file's timers on this machine, and report how they keep time
    Measure {
        /// For how long
        #[arg(default_value = "5", value_parser = seconds, allow_negative_numbers = true)]
        seconds: Duration,
        /// The timers file
        file: Option<PathBuf>,
        /// Also apply this, as a game's own --set would
        #[arg(long, value_name = "NAME=RATE")]
        set: Vec<String>,
        /// Print JSON rather than a table
        #[arg(long)]
        json: bool,
        /// Where to write the plot
        #[arg(long, value_name = "FILE", default_value = "lateness.svg")]
        svg: PathBuf,
    },
    /// Show a recording's length, timers, stalls and missed ticks
    Inspect {
        /// The recording
        file: PathBuf,
    },
}

fn main() -> ExitCode {
    let printed = run(Args::parse()).and_then(|text| match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    });
    match printed {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("allegretto-tune: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Gives what to print.
fn run(args: Args) -> Result<String> {
    let target = |file: Option<PathBuf>| Target {
        path: file.unwrap_or(args.default_file),
        declared: args.timers,
    };
    match args.command {
        Command::Rates { file, set } => target(file).rates(&set),
        Command::Set { name, value, file } => target(file).set(&name, &value),
        Command::Reset { file } => target(file).reset(),
        Command::Inspect { file } => inspect::describe(&file),
        Command::Measure { seconds, file, set, json, svg } => {
            let results = measure::run(&target(file).effective(&set)?, seconds)?;
            write_atomically(&svg, plot::svg(&results)?)?;
            Ok(if json { format!("{:#}", results.to_json(&svg)) } else { results.to_text(&svg) })
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .trim()
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|number| (0.1..=86_400.0).contains(number));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.1 to 86400")
}
