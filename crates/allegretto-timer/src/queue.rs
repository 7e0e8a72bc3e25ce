//! The event queue. [`events`] has the type and the taking of events, [`register`] its sources, and
//! [`wait`], [`host`] and [`task`] the three ways to wait.

pub(crate) mod events;
mod host;
pub(crate) mod register;
mod spin;
mod subscriptions;
mod task;
mod wait;
