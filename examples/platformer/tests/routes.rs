//! Every level can be finished with a keyboard at 40 Hz.
//!
//! A line of a route is a number of steps and the keys held during them, or `-` for none.

use platformer::{Controls, Level, World};
use std::time::Duration;

fn play_route(number: usize) -> World {
    let route = std::fs::read_to_string(format!("tests/routes/{number}.txt")).unwrap();
    let mut world = World::new(&Level::built_in(number).unwrap());
    let mut controls = Controls::default();
    for line in route.lines() {
        let (steps, keys) = line.split_once(' ').unwrap();
        let held = |key| keys.contains(key);
        for _ in 0..steps.parse().unwrap() {
            controls = Controls {
                axis: i16::MAX * (i16::from(held("right")) - i16::from(held("left"))),
                jump_pressed: held("jump") && !controls.jump_held,
                jump_held: held("jump"),
                down: held("down"),
            };
            world.step(controls, Duration::from_millis(25));
        }
    }
    world
}

#[test]
fn each_route_reaches_the_goal_unhurt() {
    for number in 1..=Level::COUNT {
        let world = play_route(number);
        assert!(world.goal_reached(), "level {number}");
        assert_eq!(world.deaths(), 0);
        assert!((25..50).contains(&world.time_played().as_secs()));
    }
}

/// If this fails, the rules or the levels have changed, and recordings of them no longer replay.
#[test]
fn each_route_ends_on_the_same_hash_in_every_build() {
    let hashes = [1, 2, 3].map(|number| play_route(number).state_hash());
    assert_eq!(hashes, [0x7a54_09ac_923a_56c0, 0x7f95_584f_a301_9aaa, 0x12cf_178a_6681_395b]);
}
