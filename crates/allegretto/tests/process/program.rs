//! Running part of a test as another process.

use std::process::Command;
use std::{env, thread};

use allegretto::{Event, Runtime};
use test_desktop::Process;

const IS_PROGRAM: &str = "ALLEGRETTO_TEST_PROGRAM";
const ENDED: &str = "the program ran to its end";

/// A command that runs `main` in a new process. It must be the first thing that a test does: the new
/// process runs the same test, and exits here.
pub(crate) fn program(main: impl FnOnce()) -> Command {
    if env::var_os(IS_PROGRAM).is_some() {
        // The harness may have begun a line with the test's name.
        println!();
        main();
        println!("{ENDED}");
        std::process::exit(0);
    }
    let mut command = test_desktop::command(env::current_exe().unwrap());
    let test = thread::current().name().expect("the harness names a test's thread").to_owned();
    command.args([&test, "--exact", "--nocapture"]).env(IS_PROGRAM, "1");
    command
}

/// Checks that a program passes its own assertions. A copy that found no test to run would succeed too.
pub(crate) fn assert_passes(mut program: Process) {
    program.wait_for_line(ENDED);
    program.finish();
}

/// Prints `ready`, and then every event until the loop ends. `each_wait` can add to that.
pub(crate) fn narrate(runtime: &mut Runtime, mut each_wait: impl FnMut(&mut Runtime, &[Event])) {
    println!("ready");
    while runtime.wait().is_ok() {
        let events = Vec::from_iter(std::iter::from_fn(|| runtime.next_event()));
        events.iter().for_each(|event| println!("{event:?}"));
        each_wait(runtime, &events);
    }
    println!("shut down");
}
