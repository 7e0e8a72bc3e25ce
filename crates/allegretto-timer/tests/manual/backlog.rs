use allegretto_timer::{EventQueue, EventSource, Period, Refusal};

use crate::{Rig, at_ms, ms};

fn rig(backlog: u32) -> Rig {
    Rig::new(|clock| clock.timer(Period::from_millis(25)).backlog(backlog))
}

#[test]
fn a_late_first_poll_gets_each_tick() {
    let mut rig = rig(1024);
    rig.clock.advance(ms(110));
    assert_eq!(rig.drain(), [(1, 0), (2, 0), (3, 0), (4, 0)]);
}

#[test]
fn a_stall_folds_into_one_tick_when_the_backlog_is_one() {
    let mut rig = rig(1);
    rig.clock.advance(ms(110));
    let tick = rig.wait();
    assert_eq!((tick.count, tick.missed, tick.deadline, tick.late), (4, 3, at_ms(100), ms(10)));
    assert_eq!(rig.account(), [1, 3, 0, 0]);
}

#[test]
fn eight_hours_of_sleep_deliver_five_ticks_and_count_the_rest() {
    let mut rig = rig(5);
    rig.clock.advance(ms(8 * 3_600_000));
    assert_eq!(rig.drain(), [(1, 0), (2, 0), (3, 0), (4, 0), (1_152_000, 1_151_995)]);
    assert_eq!(rig.account(), [5, 1_151_995, 0, 0]);
}

#[test]
fn each_pending_tick_keeps_what_was_folded_into_it() {
    let mut rig = rig(2);
    rig.clock.advance(ms(100));
    assert_eq!(rig.wait().count, 1);
    rig.clock.advance(ms(50));
    assert_eq!(rig.account(), [1, 3, 0, 2]);
    rig.clock.advance(ms(25));
    assert_eq!(rig.drain(), [(4, 2), (7, 2)]);
}

#[test]
fn a_new_limit_applies_only_to_later_ticks() {
    let mut rig = rig(1);
    rig.clock.advance(ms(50));
    rig.timer.set_backlog(3);
    rig.clock.advance(ms(50));
    rig.timer.set_backlog(0);
    rig.clock.advance(ms(25));
    assert_eq!((rig.timer.backlog(), rig.drain()), (1, vec![(2, 1), (3, 0), (5, 1)]));
}

#[test]
fn a_stalled_queue_does_not_cost_another_its_ticks() {
    let mut rig = rig(1);
    let mut stalled: EventQueue = EventQueue::new(&rig.clock);
    stalled.register(&rig.timer);
    assert!((0..10).all(|_| rig.wait().missed == 0));
    assert_eq!(stalled.account_of(&rig.timer).missed, 9);
}

#[test]
fn dropping_flushing_and_pausing_count_as_discarded() {
    let mut rig = rig(3);
    rig.clock.advance(ms(100));
    rig.queue.drop_next();
    assert_eq!(rig.account(), [0, 1, 1, 2]);
    rig.queue.flush();
    assert_eq!(rig.account(), [0, 1, 3, 0]);
    rig.queue.set_paused(true);
    rig.clock.advance(ms(250));
    assert_eq!(rig.account(), [0, 1, 13, 0]);
}

#[test]
fn the_queues_account_outlives_its_timers() {
    let Rig { clock, timer, mut queue } = rig(3);
    clock.advance(ms(100));
    queue.unregister(&timer);
    queue.register(&timer);
    clock.advance(ms(50));
    drop(timer);
    let account = queue.account();
    assert_eq!((account.due, account.missed, account.discarded), (6, 1, 5));
    assert!(queue.is_empty());
}

#[test]
fn a_full_source_gets_its_value_back_and_blocks_no_other() {
    let mut rig = rig(1);
    let (flood, quiet) = (EventSource::new(), EventSource::new());
    flood.set_backlog(2);
    rig.queue.register(&flood);
    rig.queue.register(&quiet);
    assert!(flood.emit(1).is_ok() && flood.emit(2).is_ok());
    let refused = flood.emit(3).unwrap_err();
    assert_eq!((refused.value, refused.reason, flood.refused()), (3, Refusal::Full, 1));
    quiet.emit(9).unwrap();
    assert_eq!(rig.queue.wait().into_value(), Some(1));
    flood.emit(3).unwrap();
    assert!(rig.queue.drain().map(|event| event.into_value().unwrap()).eq([2, 9, 3]));
}

#[test]
fn a_value_reaches_every_queue_or_none() {
    let Rig { clock, mut queue, .. } = rig(1);
    let (mut slow, source) = (EventQueue::new(&clock), EventSource::new());
    source.set_backlog(1);
    queue.register(&source);
    slow.register(&source);
    source.emit(1).unwrap();
    assert_eq!(queue.wait().into_value(), Some(1));
    assert_eq!(source.emit(2).unwrap_err().reason, Refusal::Full);
    assert!(queue.is_empty());
}

#[test]
fn a_refusing_queue_still_gets_ticks() {
    let mut rig = rig(1);
    let source = EventSource::new();
    rig.queue.register(&source);
    rig.queue.set_refusing(true);
    assert_eq!(source.emit(1).unwrap_err().reason, Refusal::Full);
    assert_eq!(rig.wait().count, 1);
}
