//! Measures how late a 40 Hz timer's ticks reach their consumer, by a stopwatch outside the library.

use std::time::{Duration, Instant};

use allegretto_timer::{Clock, EventQueue, Period};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let clock = Clock::real()?;
    let game = clock.timer(Period::from_hz(40)).name("game").build();
    let mut queue: EventQueue = EventQueue::new(&clock);
    queue.register(&game);

    let mut lateness = Vec::with_capacity(400);
    // Read first, so that any error counts against the library.
    let start = Instant::now();
    game.start();
    for count in 1..=400 {
        queue.wait();
        lateness.push(start.elapsed() - Duration::from_millis(25) * count);
    }

    lateness.sort();
    let [p50, p90, p99] = [200, 360, 396].map(|rank| lateness[rank]);
    println!("400 ticks at 40 Hz, late by: p50 {p50:.1?}, p90 {p90:.1?}, p99 {p99:.1?}");
    Ok(())
}
