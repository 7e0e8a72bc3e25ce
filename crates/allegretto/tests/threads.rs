//! Counts this process's threads, so it is the only test here.
#![cfg(target_os = "linux")]

use std::time::{Duration, Instant};
use std::{fs, panic, thread};

use allegretto::{GAME, Headless, Runtime, Tuning};

fn ours() -> usize {
    let tasks = fs::read_dir("/proc/self/task").unwrap();
    let names = tasks.filter_map(|task| fs::read_to_string(task.ok()?.path().join("comm")).ok());
    names.filter(|name| name.starts_with("allegretto")).count()
}

fn until_there_are(threads: usize) {
    let since = Instant::now();
    while ours() != threads {
        assert!(since.elapsed() < Duration::from_secs(60), "{} threads, not {threads}", ours());
        thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_panic_ends_the_runtimes_threads() {
    let folder = tempfile::tempdir().unwrap();
    let timers = folder.path().join("timers.toml");
    fs::write(&timers, "speed = 1").unwrap();
    let panic = panic::catch_unwind(|| {
        let builder = Runtime::builder().tuning(Tuning::new().file(&timers));
        let mut runtime =
            builder.record(folder.path().join("run"), &()).build(Headless::new()).unwrap();
        runtime.wait_for(GAME).unwrap();
        until_there_are(3);
        panic::resume_unwind(Box::new("the game's own"));
    });
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"the game's own"));
    until_there_are(0);
}
