//! What holds on a real clock and across threads, however loaded the machine is.

mod callbacks;
mod driven;
mod floods;
mod head_start;
mod hosts;
mod races;
mod tasks;
mod waits;
mod wakers;
mod watchdog;

use allegretto_timer::Clock;

fn real_clock() -> Clock {
    watchdog::arm();
    Clock::real().unwrap()
}

/// A real clock and a manual one, which wait in different ways.
fn both_clocks() -> [Clock; 2] {
    [real_clock(), Clock::clone(&Clock::manual())]
}
