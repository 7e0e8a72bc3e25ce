//! The platformer's game core. Nothing here knows of SDL, the runtime or the wall clock:
//! time and input come in as plain values, and pixels and samples go out.
//!
//! ```
//! use platformer::{Controls, Level, Picture, World, draw};
//! use std::time::Duration;
//!
//! let mut world = World::new(&Level::built_in(1).unwrap());
//! let right = Controls { axis: i16::MAX, ..Controls::default() };
//! world.step(right, Duration::from_millis(25));
//!
//! let mut picture = Picture::new();
//! draw::world(&mut picture, &world, 1.0);
//! assert_eq!(picture.bytes().len(), Picture::PITCH * Picture::HEIGHT as usize);
//! ```

pub mod draw;
mod editor;
mod level;
mod menu;
pub mod sound;
mod tile;
mod world;

pub use draw::picture::Picture;
pub use editor::Editor;
pub use level::{Cause, Level, ParseError, Theme};
pub use menu::Menu;
pub use tile::{Cell, Tile};
pub use world::{Controls, Cue, World};
