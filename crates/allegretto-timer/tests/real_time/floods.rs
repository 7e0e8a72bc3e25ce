use std::thread;
use std::time::{Duration, Instant};

use allegretto_timer::{DEFAULT_BACKLOG, EventQueue, EventSource, Period};

use crate::real_clock;

#[test]
fn a_megahertz_timer_leaves_user_events_and_other_timers_served() {
    let clock = real_clock();
    let [fast, slow] = [Period::MIN, Period::from_millis(2)].map(|hz| clock.timer(hz).build());
    let (source, mut queue) = (EventSource::new(), EventQueue::new(&clock));
    queue.register(&fast);
    queue.register(&slow);
    queue.register(&source);
    clock.start_together(&[&fast, &slow]);
    for round in 0..20 {
        thread::scope(|scope| scope.spawn(|| source.emit(round).unwrap()).join().unwrap());
        let mut events = std::iter::repeat_with(|| queue.wait());
        let ahead = events.position(|event| event.into_value() == Some(round)).unwrap();
        assert!(ahead <= 2 * DEFAULT_BACKLOG as usize);
        while queue.wait().tick_of(&slow).is_none() {}
    }
    fast.stop();
    let account = queue.account_of(&fast);
    assert!(account.is_balanced() && account.pending <= DEFAULT_BACKLOG.into());
    assert_eq!(account.due, fast.count() as u64);
}

#[test]
fn a_crowd_of_timers_gets_every_tick_in_order_and_none_early() {
    let clock = real_clock();
    let mut queue: EventQueue = EventQueue::new(&clock);
    let period = |index: u64| Period::from_micros(20_000 + 17 * index);
    let timers =
        Vec::from_iter((0..2_000).map(|index| clock.timer(period(index)).one_shot().build()));
    timers.iter().for_each(|timer| queue.register(timer));
    let (together, stopwatch) = (Vec::from_iter(&timers), Instant::now());
    let start = clock.start_together(&together);
    for timer in &timers {
        let tick = queue.wait().tick_of(timer).unwrap();
        assert_eq!(tick.deadline, start + timer.period().as_duration());
        assert!(stopwatch.elapsed() >= timer.period().as_duration());
    }
    assert_eq!(queue.wait_timeout(Duration::from_millis(1)), None);
}
