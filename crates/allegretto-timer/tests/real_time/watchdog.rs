//! Turns a hang into a failure. Every test binary that can block includes this file.

use std::io::Write;
use std::sync::Once;
use std::time::Duration;

/// Longer than the minute after which the test harness names the tests that are still running.
const PATIENCE: Duration = Duration::from_secs(180);

/// Fails the whole test binary unless it ends in time. Only the first call does anything.
pub(crate) fn arm() {
    static ARMED: Once = Once::new();
    ARMED.call_once(|| {
        std::thread::spawn(|| {
            std::thread::sleep(PATIENCE);
            // The harness would capture `eprintln!`, and never show it.
            let _ = writeln!(std::io::stderr(), "a test still hangs after {PATIENCE:?}");
            std::process::exit(1);
        });
    });
}
