use std::time::Duration;

use allegretto_timer::{Clock, EventQueue, Period, QueueEvent, Speed};

use crate::{Rig, at_ms, ms};

const HALF: Speed = Speed::from_fraction(1, 2);

#[test]
fn a_pause_delays_a_one_shot_by_its_length() {
    let root = Clock::manual();
    let game = root.child();
    let mut rig = Rig::on(game.timer(Period::from_secs(2)).one_shot(), root);
    rig.clock.advance(ms(1000));
    let pause = game.pause();
    assert_eq!(rig.queue.wait_until(at_ms(6000)), None);
    drop(pause);
    assert_eq!(rig.wait().deadline, at_ms(7000));
    assert_eq!((game.now(), game.time_paused()), (at_ms(2000), ms(5000)));
}

#[test]
fn slow_motion_slows_only_the_timers_on_that_clock() {
    let root = Clock::manual();
    let slow = root.child();
    slow.set_speed(Speed::from_fraction(1, 4));
    let game = slow.timer(Period::from_hz(40)).build();
    let menu = root.timer(Period::from_hz(125)).build();
    root.start_together(&[&game, &menu]);
    root.advance(ms(4000));
    assert_eq!((game.count(), menu.count()), (40, 500));
}

#[test]
fn a_clock_runs_again_only_when_every_pause_has_ended() {
    let root = Clock::manual();
    let game = root.child();
    let (menu, focus) = (game.pause(), game.pause());
    root.advance(ms(10));
    drop(focus);
    root.advance(ms(10));
    assert_eq!((game.is_paused(), game.now(), game.time_paused()), (true, at_ms(0), ms(20)));
    drop(menu);
    root.advance(ms(10));
    assert_eq!((game.is_paused(), game.now(), game.time_paused()), (false, at_ms(10), ms(20)));
}

#[test]
fn speeds_multiply_and_pauses_reach_down_the_tree() {
    let root = Clock::manual();
    let world = root.child();
    let bullet = world.child();
    world.set_speed(HALF);
    bullet.set_speed(Speed::from_fraction(3, 1));
    let mut rig = Rig::on(bullet.timer(Period::from_millis(30)), root);
    assert_eq!(rig.wait().deadline, at_ms(20));

    let pause = world.pause();
    rig.clock.advance(ms(100));
    assert!(bullet.is_paused() && rig.queue.is_empty());
    drop((pause, world));
    assert_eq!(rig.wait().deadline, at_ms(140));
}

#[test]
fn ticks_from_different_clocks_come_in_the_order_that_they_fell_due() {
    let mut rig = Rig::new(|clock| clock.timer(Period::from_millis(30)));
    let slow = rig.clock.child();
    slow.set_speed(HALF);
    let timer = slow.timer(Period::from_millis(10)).build();
    rig.queue.register(&timer);
    timer.start();
    rig.clock.advance(ms(60));
    let slow_ones = Vec::from_iter(rig.queue.drain().map(|event| event.source() == timer.id()));
    assert_eq!(slow_ones, [true, false, true, false, true]);
}

fn changes(queue: &mut EventQueue) -> Vec<(bool, Speed)> {
    let changes = queue.drain().map(|event| match event {
        QueueEvent::Clock(change) => (change.paused, change.speed),
        other => panic!("not a change: {other:?}"),
    });
    changes.collect()
}

#[test]
fn a_registered_clock_reports_each_change_once() {
    let world = Clock::manual().child();
    let game = world.child();
    let mut queue = EventQueue::new(&game);
    queue.register(&game);
    drop((world.pause(), game.pause()));
    game.set_speed(HALF);
    game.set_speed(HALF);
    assert_eq!(changes(&mut queue), [(true, Speed::NORMAL), (false, Speed::NORMAL), (false, HALF)]);

    drop(game.pause());
    queue.unregister(&game);
    assert!(queue.is_empty() && !queue.is_registered(&game));
}

#[test]
fn a_flood_of_changes_is_bounded_and_ends_with_the_true_state() {
    let game = Clock::manual().child();
    let mut queue = EventQueue::new(&game);
    queue.register(&game);
    (0..1000).for_each(|_| drop(game.pause()));
    let _pause = game.pause();
    game.set_speed(HALF);
    assert_eq!(changes(&mut queue).len(), 64);
    assert_eq!(changes(&mut queue), [(true, HALF)]);
}

#[test]
fn setting_the_same_speed_loses_no_part_of_a_nanosecond() {
    let root = Clock::manual();
    let game = root.child();
    for _ in 0..10 {
        game.set_speed(HALF);
        root.stall(Duration::from_nanos(1));
    }
    assert_eq!(game.now().as_nanos(), 5);
}

#[test]
fn ticks_that_a_shorter_period_makes_overdue_fire_even_on_a_paused_clock() {
    let root = Clock::manual();
    let game = root.child();
    let mut rig = Rig::on(game.timer(Period::from_millis(100)), root);
    rig.clock.advance(ms(25));
    let _pause = game.pause();
    rig.timer.set_period(Period::from_millis(10));
    assert_eq!(rig.drain(), [(1, 0), (2, 0)]);
}

#[test]
fn a_child_is_manual_if_its_root_is() {
    assert!(Clock::manual().child().is_manual());
    assert!(!Clock::real().unwrap().child().is_manual());
}
