//! The rules. They use only arithmetic that gives the same bits on every system, so a recording from
//! a page plays on a desktop.

use std::collections::VecDeque;

use allegretto::{Button, Key, MouseButton, PadButton, Period, Step, StepTimer, Stick};

use crate::canvas::{Rect, View};

/// The field's size. A window shows it as large as fits.
pub(crate) const WIDTH: f32 = 800.0;
pub(crate) const HEIGHT: f32 = 600.0;
/// The score stands above this line.
pub(crate) const CEILING: f32 = 56.0;
pub(crate) const BALL_RADIUS: f32 = 7.0;
pub(crate) const ROWS: usize = 6;

const COLUMNS: usize = 11;
const PADDLE: Rect = Rect { x: WIDTH / 2.0, y: 552.0, half_width: 56.0, half_height: 7.0 };
const TRAIL_LENGTH: usize = 14;

/// Speeds are in units of the field for each second.
const PADDLE_SPEED: f32 = 640.0;
const FIRST_SPEED: f32 = 340.0;
const TOP_SPEED: f32 = 620.0;

pub(crate) struct World {
    pub(crate) bricks: Vec<Brick>,
    pub(crate) score: u32,
    pub(crate) lives: u32,
    pub(crate) level: u32,
    /// Where the ball has been, newest first.
    pub(crate) trail: VecDeque<[f32; 2]>,
    /// Runs while the ball rests on the paddle. If the player has not served by its end, it serves.
    pub(crate) serve: StepTimer,
    speed_up: StepTimer,
    /// Each before the last step, and after it.
    paddle_x: [f32; 2],
    ball: [[f32; 2]; 2],
    /// It has a length of 1.
    heading: [f32; 2],
    speed: f32,
}

pub(crate) struct Brick {
    pub(crate) rect: Rect,
    pub(crate) row: usize,
    /// Once it is hit: how long its shards fly.
    pub(crate) shards: Option<StepTimer>,
}

impl World {
    pub(crate) fn new() -> Self {
        Self {
            bricks: wall(),
            score: 0,
            lives: 3,
            level: 1,
            trail: VecDeque::new(),
            serve: StepTimer::once(Period::from_secs(5)),
            speed_up: StepTimer::every(Period::from_secs(6)),
            paddle_x: [PADDLE.x; 2],
            ball: [ball_on_paddle(PADDLE.x); 2],
            heading: [0.0, -1.0],
            speed: FIRST_SPEED,
        }
    }

    pub(crate) fn step(&mut self, step: &Step, view: View) {
        let input = &step.input;
        let fires = input.pressed([Button::Key(Key::SPACE), Button::Mouse(MouseButton::Left)])
            || input.pressed(PadButton::South);
        self.move_paddle(step, view);
        self.ball[0] = self.ball[1];
        for shards in self.bricks.iter_mut().filter_map(|brick| brick.shards.as_mut()) {
            shards.advance(step);
        }
        self.bricks.retain(|brick| !brick.shards.is_some_and(|shards| shards.is_finished()));

        if self.lives == 0 {
            if fires {
                *self = Self { paddle_x: self.paddle_x, ..Self::new() };
            }
        } else if self.serve.is_finished() {
            let faster = 20.0 * self.speed_up.advance(step) as f32;
            self.speed = (self.speed + faster).min(TOP_SPEED);
            self.fly(step.period.as_secs_f64() as f32);
        } else {
            self.ball[1] = ball_on_paddle(self.paddle_x[1]);
            self.heading = heading_up(if self.paddle_x[1] > WIDTH / 2.0 { -0.35 } else { 0.35 });
            self.serve.advance(step);
            if fires {
                self.serve.finish();
            }
        }
    }

    /// The paddle, `blend` of the way through the last step.
    pub(crate) fn paddle(&self, blend: f32) -> Rect {
        Rect { x: between(self.paddle_x[0], self.paddle_x[1], blend), ..PADDLE }
    }

    /// The ball's centre, `blend` of the way through the last step.
    pub(crate) fn ball(&self, blend: f32) -> [f32; 2] {
        [0, 1].map(|axis| between(self.ball[0][axis], self.ball[1][axis], blend))
    }

    /// What a replay has to arrive at, step by step.
    pub(crate) fn hash(&self) -> u64 {
        let ([x, y], [dx, dy]) = (self.ball[1], self.heading);
        let numbers = [x, y, dx, dy, self.speed, self.paddle_x[1]].map(f32::to_bits);
        let counts = [self.score, self.lives, self.level, self.bricks.len() as u32];
        let bytes = numbers.into_iter().chain(counts).flat_map(u32::to_le_bytes);
        crc32fast::hash(&Vec::from_iter(bytes)).into()
    }

    fn move_paddle(&mut self, step: &Step, view: View) {
        let (input, from) = (&step.input, self.paddle_x[1]);
        let keys = f32::from(input.held([Key::RIGHT, Key::D]))
            - f32::from(input.held([Key::LEFT, Key::A]));
        let push = (keys + input.stick(Stick::Left, 0.2).0).clamp(-1.0, 1.0);
        let to = match input.mouse_delta() {
            (0, 0) => from + push * PADDLE_SPEED * step.period.as_secs_f64() as f32,
            _ => view.field_x(input.mouse().0),
        };
        self.paddle_x = [from, to.clamp(PADDLE.half_width, WIDTH - PADDLE.half_width)];
    }

    fn fly(&mut self, seconds: f32) {
        self.trail.truncate(TRAIL_LENGTH);
        self.trail.push_front(self.ball[1]);
        // In short moves, so that the ball passes through nothing when the rate is tuned down.
        let distance = (self.speed * seconds).min(HEIGHT);
        let moves = (distance / BALL_RADIUS).ceil();
        for _ in 0..moves as u32 {
            self.move_ball(0, distance / moves);
            self.move_ball(1, distance / moves);
        }
        if self.ball[1][1] > HEIGHT + 4.0 * BALL_RADIUS {
            self.lives -= 1;
            self.rest_ball();
        } else if self.bricks.is_empty() {
            (self.bricks, self.level) = (wall(), self.level + 1);
            self.rest_ball();
        }
    }

    /// Moves the ball along one axis, or turns it round if something is in the way.
    fn move_ball(&mut self, axis: usize, distance: f32) {
        let mut to = self.ball[1];
        to[axis] += self.heading[axis] * distance;
        let touches = |rect: Rect| rect.distance_to(to) < BALL_RADIUS;
        let (paddle, [x, y]) = (self.paddle(1.0), to);
        let mut whole = self.bricks.iter_mut().filter(|brick| brick.shards.is_none());

        if let Some(brick) = whole.find(|brick| touches(brick.rect)) {
            brick.shards = Some(StepTimer::once(Period::from_millis(500)));
            self.score += 10 * (ROWS - brick.row) as u32;
            self.heading[axis] *= -1.0;
        } else if !(BALL_RADIUS..=WIDTH - BALL_RADIUS).contains(&x) || y < CEILING + BALL_RADIUS {
            self.heading[axis] *= -1.0;
        } else if self.heading[1] > 0.0 && touches(paddle) {
            self.heading = heading_up(0.8 * (x - paddle.x) / (paddle.half_width + BALL_RADIUS));
        } else {
            self.ball[1] = to;
        }
    }

    fn rest_ball(&mut self) {
        self.ball = [ball_on_paddle(self.paddle_x[1]); 2];
        self.speed = (FIRST_SPEED + 40.0 * (self.level - 1) as f32).min(TOP_SPEED);
        self.trail.clear();
        self.serve.reset();
        self.speed_up.reset();
    }
}

fn wall() -> Vec<Brick> {
    let brick = |index: usize| {
        let (row, column) = (index / COLUMNS, index % COLUMNS);
        let (x, y) = (70.0 + 66.0 * column as f32, 120.0 + 28.0 * row as f32);
        Brick { rect: Rect { x, y, half_width: 30.0, half_height: 11.0 }, row, shards: None }
    };
    (0..ROWS * COLUMNS).map(brick).collect()
}

fn ball_on_paddle(x: f32) -> [f32; 2] {
    [x, PADDLE.y - PADDLE.half_height - BALL_RADIUS]
}

fn heading_up(sideways: f32) -> [f32; 2] {
    [sideways, -(1.0 - sideways * sideways).sqrt()]
}

fn between(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
