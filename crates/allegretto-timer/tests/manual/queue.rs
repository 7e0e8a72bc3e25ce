use std::time::Duration;

use allegretto_timer::{Clock, EventQueue, EventSource, Period, Refusal, Time};

use crate::{Rig, at_ms, ms};

fn rig() -> Rig {
    Rig::new(|clock| clock.timer(Period::from_millis(25)))
}

#[test]
fn a_timed_wait_ends_at_its_limit() {
    let mut rig = rig();
    assert_eq!((rig.queue.wait_timeout(ms(10)), rig.clock.now()), (None, at_ms(10)));
    assert_eq!((rig.queue.wait_until(at_ms(5)), rig.clock.now()), (None, at_ms(10)));
    assert!(rig.queue.wait_until(at_ms(25)).is_some());
    assert!(rig.queue.wait_timeout(Duration::MAX).is_some());
    assert_eq!(rig.clock.now(), at_ms(50));
}

#[test]
fn waiting_without_taking_leaves_the_event() {
    let mut rig = rig();
    assert!(!rig.queue.wait_ready_until(at_ms(24)));
    rig.queue.wait_ready();
    assert_eq!((rig.clock.now(), rig.account()), (at_ms(25), [0, 0, 0, 1]));
}

#[test]
fn a_polling_wait_polls_at_each_interval_and_before_the_tick() {
    let mut rig = rig();
    let mut polls = Vec::new();
    assert!(rig.queue.wait_polling(Time::MAX, ms(10), || {
        polls.push(rig.clock.now());
        false
    }));
    polls.dedup();
    assert_eq!(polls, [0, 10, 20, 25].map(at_ms));
}

#[test]
fn a_poll_that_finds_something_ends_the_wait() {
    let mut rig = rig();
    assert!(!rig.queue.wait_polling(Time::MAX, ms(10), || rig.clock.now() > Time::ZERO));
    assert_eq!(rig.clock.now(), at_ms(10));
}

#[test]
fn a_worker_that_emits_and_exits_loses_nothing() {
    let mut rig = rig();
    for value in 0..100 {
        let source = EventSource::new();
        rig.queue.register(&source);
        source.emit(value).unwrap();
    }
    assert!(rig.queue.has_event_sources());
    assert!(rig.queue.drain().map(|event| event.into_value().unwrap()).eq(0..100));
    assert!(!rig.queue.has_event_sources());
}

#[test]
fn a_value_that_no_queue_would_get_comes_back() {
    let (mut rig, source) = (rig(), EventSource::new());
    assert_eq!(source.emit(1).unwrap_err().reason, Refusal::Unheard);
    rig.queue.register(&source);
    rig.queue.set_paused(true);
    assert_eq!(source.emit(2).unwrap_err().reason, Refusal::Unheard);
    rig.queue.set_paused(false);
    drop(rig);
    assert_eq!(source.emit(3).unwrap_err().value, 3);
}

#[test]
fn a_user_event_is_stamped_and_follows_the_ticks_due_before_it() {
    let (mut rig, source) = (rig(), EventSource::new());
    rig.queue.register(&source);
    rig.clock.advance(ms(30));
    source.emit(7).unwrap();
    assert_eq!(rig.wait().count, 1);
    let expected = allegretto_timer::UserEvent::new(source.id(), at_ms(30), 7);
    assert_eq!(rig.queue.wait(), allegretto_timer::QueueEvent::User(expected));
}

#[test]
fn a_dropped_timers_ticks_never_pass_for_those_of_its_successor() {
    let Rig { clock, timer, mut queue } = rig();
    clock.advance(ms(50));
    assert!(queue.peek().is_some());
    drop(timer);
    let successor = clock.timer(Period::from_millis(10)).build();
    queue.register(&successor);
    successor.start();
    assert_eq!(queue.wait().tick_of(&successor).unwrap().deadline, at_ms(60));
}

#[test]
fn removing_the_ticks_of_dropped_timers_keeps_the_others() {
    let mut rig = rig();
    for _ in 0..3000 {
        let passing = rig.clock.timer(Period::from_millis(1)).build();
        rig.queue.register(&passing);
        passing.start();
        rig.clock.advance(ms(1));
    }
    assert!(rig.drain().into_iter().eq((1..=120).map(|count| (count, 0))));
    assert_eq!(rig.queue.account().discarded, 3000);
}

#[test]
#[should_panic(expected = "another root clock")]
fn registering_a_timer_of_another_root_clock_is_a_bug() {
    let mut queue: EventQueue = EventQueue::new(&Clock::manual());
    queue.register(&rig().timer);
}

#[test]
fn endless_dropped_sources_are_refused_in_the_end_and_lose_nothing() {
    let mut rig = rig();
    let mut emit_and_exit = |&value: &u32| {
        let source = EventSource::new();
        source.set_backlog(2);
        rig.queue.register(&source);
        source.emit(value).is_ok()
    };
    let accepted = (0..5000).take_while(&mut emit_and_exit).count() as u32;
    assert!((512..5000).contains(&accepted), "{accepted}");

    let latecomer = EventSource::new();
    rig.queue.register(&latecomer);
    latecomer.emit(0).unwrap();
    rig.queue.unregister(&latecomer);
    assert!(rig.queue.drain().map(|event| event.into_value().unwrap()).eq(0..accepted));
    assert!(!rig.queue.has_event_sources());
}

#[test]
fn dropped_sources_use_none_of_a_new_source_s_backlog_once_few_have_unread_values() {
    let mut rig = rig();
    for value in 0..600 {
        let source = EventSource::new();
        rig.queue.register(&source);
        source.emit(value).unwrap();
    }
    (0..400).for_each(|_| assert!(rig.queue.drop_next()));
    let newcomers = Vec::from_iter((0..600).map(|_| EventSource::new()));
    for source in &newcomers {
        source.set_backlog(1);
        rig.queue.register(source);
        source.emit(0).unwrap();
    }
}

#[test]
fn each_of_many_queues_on_one_timer_gets_the_ticks_since_it_registered() {
    let rig = rig();
    let join = |_| {
        let mut queue: EventQueue = EventQueue::new(&rig.clock);
        queue.register(&rig.timer);
        rig.clock.advance(ms(25));
        queue
    };
    let mut queues = Vec::from_iter((0..20).map(join));
    queues.iter_mut().step_by(3).for_each(|queue| queue.unregister(&rig.timer));
    queues.iter_mut().for_each(|queue| queue.register(&rig.timer));
    rig.clock.advance(ms(25));
    for (mut queue, joined) in queues.into_iter().zip(0..) {
        let first = if joined % 3 == 0 { 21 } else { joined + 1 };
        let counts = queue.drain().map(|event| event.tick_of(&rig.timer).unwrap().count);
        assert!(counts.eq(first..=21), "queue {joined}");
    }
}

#[test]
fn a_spin_budget_is_clamped() {
    let mut rig = rig();
    for (asked, kept) in [(0.25, 0.25), (7.0, 1.0), (-1.0, 0.0), (-0.0, 0.0), (f64::NAN, 0.0)] {
        rig.queue.set_spin_budget(asked);
        assert_eq!(rig.queue.spin_budget().to_bits(), f64::to_bits(kept));
    }
}
