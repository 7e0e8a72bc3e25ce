//! What version 0.1 did. Never edit this to follow a change.

mod files;
mod runtime;
mod timers;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn ms(millis: u64) -> std::time::Duration {
    std::time::Duration::from_millis(millis)
}
