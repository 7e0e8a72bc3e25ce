//! The runtime through its public API, with no window. Time is a manual clock except in `real_clock`.

mod added_timers;
mod animation;
mod app;
mod builder;
mod catch_up;
mod cursor;
mod extremes;
mod files;
mod flags;
mod floods;
mod focus;
mod hosted;
mod input;
mod loading;
mod netcode;
mod pacing;
mod pause;
mod presses;
mod quitting;
mod real_clock;
mod report;
mod rig;
mod starvation;
mod traces;
