//! Gives Allegretto the questions that the real Allegro 5 answered, and compares.
//!
//! `traces/README.md` describes the format.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use allegretto_timer::{
    Clock, EventQueue, EventSource, ManualClock, Period, QueueEvent, Source, SourceId, Timer,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[test]
fn every_answer_matches_allegro() {
    let folder = env::var_os("ALLEGRO_TRACES").map_or_else(|| crate_path("tests/traces"), resolve);
    let entries = fs::read_dir(&folder).unwrap_or_else(|e| panic!("{}: {e}", folder.display()));
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    files.sort();

    let (mut answers, mut failures) = (0, Vec::new());
    for path in &files {
        let text = fs::read_to_string(path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
        match check(&text) {
            Ok(count) => answers += count,
            Err((line, cause)) => failures.push(format!("{}:{line}: {cause}", path.display())),
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    assert!(answers > 0, "{} has no .txt file with an answer", folder.display());
    println!("{answers} answers match in {} files", files.len());
}

#[test]
fn a_wrong_answer_or_an_unknown_operation_names_its_line() {
    let (line, cause) = check("timer t 10\n\ncount t -> 3\n").unwrap_err();
    assert_eq!((line, &*cause), (3, "`count t`: Allegro answered `3`, Allegretto `0`"));
    assert_eq!(check("# comment\nexplode t\n").unwrap_err().0, 2);
}

fn crate_path(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Cargo runs a test in its crate's folder, but a relative path means the shell's.
fn resolve(folder: std::ffi::OsString) -> PathBuf {
    let from_shell = env::var_os("PWD").map(|shell| Path::new(&shell).join(&folder));
    from_shell.filter(|path| path.is_dir()).unwrap_or_else(|| crate_path("../..").join(folder))
}

/// Gives the number of answers that matched, or the first line that did not.
fn check(trace: &str) -> Result<usize, (usize, String)> {
    let mut world = World::new();
    let mut answers = 0;
    for (line, number) in trace.trim_start_matches('\u{feff}').lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default();
        let (question, expected) = line.split_once("->").unwrap_or((line, ""));
        let (question, expected) = (question.trim(), Vec::from_iter(expected.split_whitespace()));
        let words = Vec::from_iter(question.split_whitespace());
        let answer = world.ask(&words).map_err(|e| (number, format!("`{question}`: {e}")))?;
        let expected = expected.join(" ");
        if answer != expected {
            let cause =
                format!("`{question}`: Allegro answered `{expected}`, Allegretto `{answer}`");
            return Err((number, cause));
        }
        answers += usize::from(!answer.is_empty());
    }
    Ok(answers)
}

struct World {
    clock: ManualClock,
    timers: HashMap<String, Timer>,
    sources: HashMap<String, EventSource<i64>>,
    queues: HashMap<String, EventQueue<i64>>,
    names: HashMap<SourceId, String>,
}

impl World {
    fn new() -> Self {
        Self {
            clock: Clock::manual(),
            timers: HashMap::new(),
            sources: HashMap::new(),
            queues: HashMap::new(),
            names: HashMap::new(),
        }
    }

    /// Gives the answer, which is empty if the operation has none.
    fn ask(&mut self, words: &[&str]) -> Outcome<String> {
        match *words {
            [] => {}
            ["advance", millis] => self.clock.advance(Duration::from_millis(millis.parse()?)),
            ["timer", name, millis] => {
                let timer = self.clock.timer(period(millis)?).backlog(u32::MAX).build();
                self.names.insert(timer.id(), name.into());
                self.timers.insert(name.into(), timer);
            }
            ["source", name] => {
                let source = EventSource::new();
                source.set_backlog(u32::MAX);
                self.names.insert(source.id(), name.into());
                self.sources.insert(name.into(), source);
            }
            ["queue", name] => _ = self.queues.insert(name.into(), EventQueue::new(&self.clock)),
            ["destroy", name] => drop(self.timers.remove(name).ok_or("no such timer")?),
            // Allegro does not say whether any queue heard it.
            ["emit", name, value] => _ = find(&mut self.sources, name)?.emit(value.parse()?),
            [call @ ("register" | "unregister" | "registered"), queue, name] => {
                let queue = find(&mut self.queues, queue)?;
                return Ok(match self.timers.get(name) {
                    Some(timer) => ask_registration(call, queue, timer),
                    None => ask_registration(call, queue, find(&mut self.sources, name)?),
                });
            }
            [call, name] if self.queues.contains_key(name) => return self.ask_queue(call, name),
            [call, name, ref rest @ ..] => {
                return ask_timer(call, find(&mut self.timers, name)?, rest);
            }
            _ => return Err("unknown operation".into()),
        }
        Ok(String::new())
    }

    fn ask_queue(&mut self, call: &str, name: &str) -> Outcome<String> {
        let (queue, names) = (find(&mut self.queues, name)?, &self.names);
        match call {
            "pause" => queue.set_paused(true),
            "unpause" => queue.set_paused(false),
            "flush" => queue.flush(),
            "paused" => return Ok(yes_or_no(queue.is_paused())),
            "empty" => return Ok(yes_or_no(queue.is_empty())),
            "drop" => return Ok(yes_or_no(queue.drop_next())),
            "next" => return Ok(describe(names, queue.try_next())),
            "peek" => return Ok(describe(names, queue.peek())),
            "drain" => return Ok(describe(names, queue.drain())),
            _ => return Err("unknown operation on a queue".into()),
        }
        Ok(String::new())
    }
}

fn ask_timer(call: &str, timer: &Timer, arguments: &[&str]) -> Outcome<String> {
    match (call, arguments) {
        ("start", []) => timer.start(),
        ("stop", []) => timer.stop(),
        ("resume", []) => timer.resume(),
        ("set-period", [millis]) => timer.set_period(period(millis)?),
        ("set-count", [count]) => timer.set_count(count.parse()?),
        ("add-count", [difference]) => timer.add_count(difference.parse()?),
        ("started", []) => return Ok(yes_or_no(timer.is_started())),
        ("count", []) => return Ok(timer.count().to_string()),
        ("period", []) => return Ok(timer.period().as_duration().as_millis().to_string()),
        _ => return Err("unknown operation on a timer".into()),
    }
    Ok(String::new())
}

fn ask_registration(call: &str, queue: &mut EventQueue<i64>, source: &impl Source<i64>) -> String {
    match call {
        "register" => queue.register(source),
        "unregister" => queue.unregister(source),
        _ => return yes_or_no(queue.is_registered(source)),
    }
    String::new()
}

fn describe<T: std::fmt::Display>(
    names: &HashMap<SourceId, String>,
    events: impl IntoIterator<Item = QueueEvent<T>>,
) -> String {
    let words = Vec::from_iter(events.into_iter().map(|event| match event {
        QueueEvent::Tick(tick) => format!("{}:{}", names[&tick.source], tick.count),
        QueueEvent::User(event) => format!("{}:{}", names[&event.source], event.value),
        _ => unreachable!("no clock is registered"),
    }));
    if words.is_empty() { "none".into() } else { words.join(" ") }
}

fn find<'a, T>(objects: &'a mut HashMap<String, T>, name: &str) -> Outcome<&'a mut T> {
    Ok(objects.get_mut(name).ok_or_else(|| format!("unknown name `{name}`"))?)
}

fn period(millis: &str) -> Outcome<Period> {
    Ok(Period::try_from_fraction(millis.parse()?, 1000)?)
}

fn yes_or_no(answer: bool) -> String {
    if answer { "yes" } else { "no" }.into()
}
