//! Timers, clocks and the event queue.
