//! A program written against Allegretto 0.2. Never edit it to follow a change.

pub mod game;
pub mod traits;
pub mod windows;
