//! A program written against Allegretto 0.1. Never edit it to follow a change.

pub mod game;
pub mod traits;
pub mod window;
