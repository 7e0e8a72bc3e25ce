//! What happens when the hero meets things: collecting, stomping, dying and finishing.

use super::units::{CELL, MS, PX, Point, cell_of};
use super::{Burst, Camera, Controls, Cue, Hero, World, hash, hero};
use crate::{Cell, Tile};

const DYING_TIME: i64 = 800 * MS;
/// Time to get away from an enemy that is passing the checkpoint.
const GRACE_TIME: i64 = 1200 * MS;
/// How many cells above a checkpoint or the goal still count, so that neither can be jumped over.
const GATE_HEIGHT: i32 = 5;
const ENEMY_HALF_WIDTH: i64 = 5 * PX;
const ENEMY_HEIGHT: i64 = 11 * PX;
const SPIKES_HALF_WIDTH: i64 = 4 * PX;
const SPIKES_HEIGHT: i64 = 6 * PX;

impl World {
    /// Advances everything by `dt`, which is short.
    pub(super) fn slice(&mut self, controls: Controls, dt: i64) {
        let then = self.now;
        self.now += dt;
        if let Some(died_at) = self.died_at {
            if self.now >= died_at + DYING_TIME {
                self.respawn();
            }
            return;
        }
        if self.hero.try_jump(&self.level, controls.down) {
            self.cue(Cue::Jump, self.hero.at);
        }
        let was_grounded = self.hero.grounded;
        let by = self.hero.accelerate(controls, self.has_star(), dt);
        self.hero.travel(by, &self.level, &self.platforms, then, self.now);
        self.camera.follow(&self.hero, dt);
        if self.hero.grounded && !was_grounded {
            self.cue(Cue::Land, self.hero.at);
        }

        let floor = i64::from(self.level.height() + 1) * CELL;
        let fell = self.hero.at.y > floor;
        self.hero.at.y = self.hero.at.y.min(floor);
        if !self.goal_reached() {
            let (spiked, bitten) = (self.touch_tiles(), self.touch_enemies());
            let safe = self.has_star() || self.now < self.grace_until;
            if fell || (spiked || bitten) && !safe {
                self.die();
            } else {
                self.pass_gates();
            }
        }
    }

    /// Collects what the hero touches, and says whether that includes spikes.
    fn touch_tiles(&mut self) -> bool {
        let mut spiked = false;
        for row in self.hero.rows() {
            for column in self.hero.columns() {
                let cell = (column, row);
                let at = Point::foot_of(cell);
                match self.level.get(cell) {
                    Tile::Spikes => spiked |= self.touches(at, SPIKES_HALF_WIDTH, SPIKES_HEIGHT),
                    Tile::Coin => {
                        self.coins += 1;
                        self.collect(cell, Cue::Coin);
                    }
                    Tile::Star => {
                        self.star_until = self.now + Self::POWER_UP_TIME.as_micros() as i64;
                        self.collect(cell, Cue::PowerUp);
                    }
                    _ => {}
                }
            }
        }
        spiked
    }

    /// Defeats an enemy that the hero lands on, and says whether one got the hero instead.
    fn touch_enemies(&mut self) -> bool {
        let touched = self.enemies.iter().position(|enemy| {
            enemy.passes(self.hero.at.x)
                && self.touches(enemy.at(self.now), ENEMY_HALF_WIDTH, ENEMY_HEIGHT)
        });
        let Some(index) = touched else { return false };
        let at = self.enemies[index].at(self.now);
        // A falling hero gets the benefit of the doubt.
        let clearance = if self.hero.speed.y > 0 { 2 * PX } else { ENEMY_HEIGHT / 2 };
        if !self.hero.grounded && self.hero.at.y < at.y - clearance {
            self.hero.bounce();
        } else if !self.has_star() {
            return true;
        }
        self.enemies.remove(index);
        self.history = hash::mix(self.history, [index as i64]);
        self.cue(Cue::Stomp, at);
        false
    }

    fn pass_gates(&mut self) {
        let (column, feet) = (cell_of(self.hero.at.x), *self.hero.rows().end());
        for cell in (feet..=feet + GATE_HEIGHT).map(|row| (column, row)) {
            match self.level.get(cell) {
                Tile::Ground => return,
                Tile::Checkpoint if cell != self.checkpoint => {
                    self.checkpoint = cell;
                    return self.cue(Cue::Checkpoint, Point::foot_of(cell));
                }
                Tile::Checkpoint => return,
                Tile::Goal => {
                    self.finished_at = Some(self.now);
                    // Stop short, or the hero could slide off an edge behind the goal.
                    self.hero.speed.x = 0;
                    return self.cue(Cue::Goal, Point::foot_of(cell));
                }
                _ => {}
            }
        }
    }

    fn touches(&self, foot: Point, half_width: i64, height: i64) -> bool {
        let Point { x, y } = self.hero.at - foot;
        x.abs() < half_width + hero::HALF_WIDTH && -height < y && y < hero::HEIGHT
    }

    fn has_star(&self) -> bool {
        self.now < self.star_until
    }

    fn collect(&mut self, cell: Cell, cue: Cue) {
        self.level.set(cell, Tile::Empty);
        self.history = hash::mix(self.history, [cell.0.into(), cell.1.into()]);
        self.cue(cue, Point::foot_of(cell));
    }

    fn die(&mut self) {
        self.deaths = self.deaths.saturating_add(1);
        (self.died_at, self.star_until) = (Some(self.now), 0);
        self.hero.riding = None;
        self.cue(Cue::Hurt, self.hero.at);
    }

    fn respawn(&mut self) {
        (self.died_at, self.grace_until) = (None, self.now + GRACE_TIME);
        self.hero = Hero::new(self.checkpoint);
        self.camera = Camera::new(&self.hero);
        // A cut: drawing must not blend across the level.
        self.remember_places();
    }

    fn cue(&mut self, cue: Cue, at: Point) {
        self.cues |= 1 << cue as u8;
        self.bursts.rotate_right(1);
        self.bursts[0] = Some(Burst { cue, at, time: self.now });
    }
}
