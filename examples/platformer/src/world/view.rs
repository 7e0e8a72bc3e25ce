//! The world between two steps, in pixels, for drawing.

use super::units::Point;
use super::{Patrol, World};

const WHOLE: i64 = 1 << 12;

/// The world part of the way from its previous step to its current one.
pub(crate) struct View<'a> {
    world: &'a World,
    part: i64,
}

impl<'a> View<'a> {
    pub(crate) fn new(world: &'a World, blend: f32) -> Self {
        Self { world, part: (blend.clamp(0.0, 1.0) * WHOLE as f32) as i64 }
    }

    pub(crate) fn time(&self) -> i64 {
        let then = self.world.previous.time;
        then + (self.world.now - then) * self.part / WHOLE
    }

    pub(crate) fn patrol(&self, patrol: &Patrol) -> Point {
        self.between(patrol.at(self.world.previous.time), patrol.at(self.world.now))
    }

    pub(crate) fn hero(&self) -> (i32, i32) {
        let World { hero, previous, platforms, .. } = self.world;
        // Rounded apart, a rider and the platform would shake against each other by a pixel.
        let base = hero.riding.map_or(Point::default(), |index| self.patrol(&platforms[index]));
        let ((x, y), (dx, dy)) =
            (base.pixel(), (self.between(previous.hero, hero.at) - base).pixel());
        (x + dx, y + dy)
    }

    /// The pixel that the camera points at.
    pub(crate) fn focus(&self) -> (i32, i32) {
        let (lead, y) = self.between(self.world.previous.aim, self.world.camera.aim).pixel();
        (self.hero().0 + lead, y)
    }

    fn between(&self, previous: Point, current: Point) -> Point {
        previous.towards(current, self.part, WHOLE)
    }
}
