//! What the player sees.

use crate::canvas::{Canvas, Color, Rect, mix};
use crate::world::{BALL_RADIUS, Brick, CEILING, HEIGHT, ROWS, WIDTH, World};

const NIGHT: Color = 0x0b0a1a;
const WHITE: Color = 0xffffff;
const DIM: Color = 0x9a94c8;
const PADDLE: Color = 0x6ee7f9;
const BALL_LIGHT: Color = 0xffd98a;
const BRICKS: [Color; ROWS] = [0xff5c8a, 0xff8f5c, 0xffd45c, 0x7be08a, 0x58b8ff, 0xa98bff];

pub(crate) fn scene(canvas: &mut Canvas<'_>, world: &World, blend: f32, is_paused: bool) {
    canvas.clear(0x141230, 0x2a1b4d, NIGHT);
    world.bricks.iter().for_each(|it| brick(canvas, it));

    let paddle = world.paddle(blend);
    canvas.glow(paddle, 22.0, PADDLE, 0.3);
    canvas.rounded(paddle, paddle.half_height, PADDLE, 1.0);
    if world.lives > 0 {
        ball(canvas, world, blend);
    }
    score(canvas, world);

    if is_paused {
        notice(canvas, "PAUSED", "P plays on    S saves the run    F3 shows timers");
    } else if world.lives == 0 {
        notice(canvas, "GAME OVER", "Space plays again");
    } else if !world.serve.is_finished() {
        let seconds = world.serve.remaining().as_secs_f32().ceil();
        notice(canvas, &seconds.to_string(), "Arrows or mouse move    Space serves    P pauses");
    }
}

fn brick(canvas: &mut Canvas<'_>, brick: &Brick) {
    let (rect, color) = (brick.rect, BRICKS[brick.row]);
    let Some(shards) = brick.shards else {
        canvas.rounded(rect, 5.0, color, 1.0);
        let shine =
            Rect { y: rect.y - 6.0, half_width: rect.half_width - 5.0, half_height: 1.5, ..rect };
        return canvas.rounded(shine, 1.5, WHITE, 0.35);
    };
    let age = shards.fraction();
    canvas.glow(rect, 20.0, mix(color, WHITE, 0.6), 0.8 * (1.0 - age).powi(4));
    for index in 0..10 {
        let (across, down) = ((index % 5 - 2) as f32, (index / 5) as f32 - 0.5);
        let x = rect.x + across * (12.0 + (20.0 + 9.0 * down) * age);
        let y = rect.y + down * (11.0 + 50.0 * age) + (70.0 - 8.0 * across.abs()) * age * age;
        canvas.rounded(Rect::square([x, y], 5.0 - 3.0 * age), 1.5, color, 1.0 - age);
    }
}

fn ball(canvas: &mut Canvas<'_>, world: &World, blend: f32) {
    for (age, &place) in world.trail.iter().enumerate().skip(1) {
        let left = 1.0 - age as f32 / world.trail.len() as f32;
        canvas.rounded(
            Rect::square(place, BALL_RADIUS * left),
            BALL_RADIUS * left,
            BALL_LIGHT,
            0.2 * left,
        );
    }
    let centre = world.ball(blend);
    canvas.glow(Rect::square(centre, 0.0), 40.0, BALL_LIGHT, 0.7);
    canvas.rounded(Rect::square(centre, BALL_RADIUS), BALL_RADIUS, WHITE, 1.0);
}

fn score(canvas: &mut Canvas<'_>, world: &World) {
    let y = CEILING / 2.0;
    let line = Rect { x: WIDTH / 2.0, y: CEILING - 1.0, half_width: WIDTH / 2.0, half_height: 1.0 };
    canvas.rounded(line, 0.0, DIM, 0.4);
    canvas.text(&format!("LEVEL {}", world.level), [96.0, y], 2.0, DIM);
    canvas.text(&format!("{:05}", world.score), [WIDTH / 2.0, y], 3.0, WHITE);
    for life in 0..world.lives {
        let centre = [WIDTH - 46.0 - 22.0 * life as f32, y];
        canvas.rounded(Rect::square(centre, 6.0), 6.0, BALL_LIGHT, 1.0);
    }
}

fn notice(canvas: &mut Canvas<'_>, title: &str, hint: &str) {
    canvas.text(title, [WIDTH / 2.0, HEIGHT * 0.62], 5.0, WHITE);
    canvas.text(hint, [WIDTH / 2.0, HEIGHT * 0.7], 2.0, DIM);
}
