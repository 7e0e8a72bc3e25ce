//! What version 0.2 added. Never edit this to follow a change.

mod files;
mod recordings;
mod runtime;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn ms(millis: u64) -> std::time::Duration {
    std::time::Duration::from_millis(millis)
}
