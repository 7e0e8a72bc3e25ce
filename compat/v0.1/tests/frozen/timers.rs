use allegretto::{
    Account, Clock, ClockChange, DEFAULT_BACKLOG, EventQueue, EventSource, Period, PeriodError,
    QueueEvent, Refusal, Refused, Speed, SpeedError, Tick, Time, UserEvent,
};

use crate::{Outcome, ms};

#[test]
fn periods_speeds_and_times_are_exact() -> Outcome {
    const PERIOD: Period = Period::from_hz(40);
    const HALF: Speed = Speed::from_fraction(1, 2);
    assert_eq!(
        [Period::from_millis(25), Period::from_micros(25_000), Period::try_from(ms(25))?],
        [PERIOD; 3]
    );
    assert_eq!(
        [
            Period::try_from_hz(40.0)?,
            Period::try_from_secs(0.025)?,
            Period::try_from_fraction(1, 40)?
        ],
        [PERIOD; 3]
    );
    assert_eq!(
        (PERIOD.as_fraction(), PERIOD.as_hz(), PERIOD.as_secs_f64(), PERIOD.as_duration()),
        ((1, 40), 40.0, 0.025, ms(25))
    );
    assert!(Period::MIN < PERIOD && Period::from_secs(1) < Period::MAX);
    use PeriodError::*;
    assert_eq!(
        ["0", "-1", "inf", "2 MHz", "9000 h", "1e99", "x", "1 parsec", "1,000"]
            .map(|text| text.parse::<Period>().unwrap_err()),
        [
            Zero,
            Negative,
            NotFinite,
            TooShort,
            TooLong,
            TooPrecise,
            NotANumber,
            UnknownUnit,
            AmbiguousComma
        ]
    );

    assert_eq!([Speed::try_from(0.5)?, Speed::try_from_fraction(2, 4)?, "50%".parse()?], [HALF; 3]);
    assert_eq!((HALF.as_fraction(), HALF.as_f64()), ((1, 2), 0.5));
    assert!(Speed::MIN < Speed::NORMAL && Speed::NORMAL < Speed::MAX);
    assert_eq!(
        ["0", "x", "1,000"].map(|text| text.parse::<Speed>().unwrap_err()),
        [SpeedError::OutOfRange, SpeedError::NotANumber, SpeedError::AmbiguousComma]
    );

    let mut time = Time::from_nanos(1_000_000);
    time += ms(1);
    assert_eq!((time.as_nanos(), time.as_duration(), time - Time::ZERO), (2_000_000, ms(2), ms(2)));
    assert_eq!((time - ms(3), Time::MAX + ms(1)), (Time::ZERO, Time::MAX));
    Ok(())
}

#[test]
fn a_timer_starts_stops_and_changes() {
    let clock = Clock::manual();
    let timer = clock.timer(Period::from_millis(100)).name("door").backlog(3).build();
    let once = clock.timer(Period::from_millis(10)).one_shot().build();
    assert_eq!(clock.start_together(&[&timer, &once]), Time::ZERO);
    clock.advance(ms(250));
    timer.stop();
    clock.stall(ms(50));
    timer.resume();
    assert_eq!(
        (timer.count(), timer.phase(), timer.remaining(), timer.name()),
        (2, 0.5, ms(50), "door")
    );
    assert_eq!((once.count(), once.is_started(), once.backlog()), (1, false, DEFAULT_BACKLOG));
    timer.steer(Period::from_millis(200));
    assert_eq!(timer.remaining(), ms(100));
    timer.restart();
    timer.set_period(Period::from_millis(10));
    timer.set_count(-5);
    timer.add_count(1);
    timer.set_backlog(7);
    clock.advance_to(Time::ZERO + ms(320));
    assert_eq!((timer.count(), timer.backlog(), timer.period()), (-2, 7, Period::from_hz(100)));
    assert!(timer.clock().is_manual() && !Clock::real().unwrap().is_manual());
}

#[test]
fn a_queue_waits_and_accounts_for_every_tick() {
    let clock = Clock::manual();
    let timer = clock.timer(Period::from_hz(40)).backlog(1).build();
    let mut queue: EventQueue = EventQueue::new(&clock);
    queue.register(&timer);
    timer.start();
    assert_eq!(queue.next_deadline(), Some(Time::ZERO + ms(25)));
    clock.advance(ms(110));
    let Tick { source, count, missed, period, deadline, late, .. } =
        queue.wait().tick_of(&timer).unwrap();
    assert_eq!((source, count, missed, period), (timer.id(), 4_i64, 3_u64, timer.period()));
    assert_eq!((deadline.as_duration(), late), (ms(100), ms(10)));
    assert!(queue.wait_timeout(ms(1)).is_none() && queue.try_next().is_none() && queue.is_empty());
    assert!(queue.wait_until(Time::MAX).is_some());
    queue.wait_ready();
    assert!(queue.peek().is_some() && queue.drop_next() && queue.wait_ready_until(Time::MAX));
    assert_eq!(queue.drain().count(), 1);
    queue.waker().wake();
    assert!(queue.wait_polling(Time::MAX, ms(5), || false));
    queue.flush();
    let Account { due, delivered, missed, discarded, pending, .. } = queue.account_of(&timer);
    assert_eq!([due, delivered, missed, discarded, pending], [8_u64, 3, 3, 2, 0]);
    queue.set_paused(true);
    queue.unregister(&timer);
    let mut total = Account::default();
    total += queue.account();
    assert!(total.is_balanced() && queue.is_paused() && !queue.is_registered(&timer));
    queue.set_spin_budget(EventQueue::DEFAULT_SPIN_BUDGET);
    assert_eq!(queue.spin_budget(), EventQueue::DEFAULT_SPIN_BUDGET);
    assert_eq!(Tick::new(&timer, 9).count, 9);
}

#[test]
fn a_source_gets_back_what_it_cannot_post() -> Outcome {
    let (source, mut queue) = (EventSource::new(), EventQueue::new(&Clock::manual()));
    let Refused { value, reason, .. } = source.emit(1).unwrap_err();
    assert_eq!((value, reason), (1, Refusal::Unheard));
    queue.register(&source);
    source.set_backlog(1);
    source.emit(2)?;
    assert_eq!(source.emit(3).unwrap_err().reason, Refusal::Full);
    assert_eq!((source.backlog(), source.refused()), (1, 2));
    let event = queue.wait();
    assert_eq!(event, QueueEvent::User(UserEvent::new(source.id(), Time::ZERO, 2)));
    assert!(matches!(
        event,
        QueueEvent::User(UserEvent { source: _, time: Time::ZERO, value: 2, .. })
    ));
    assert_eq!((event.source(), event.into_value()), (source.id(), Some(2)));
    Ok(())
}

#[test]
fn a_child_clock_pauses_and_changes_speed() {
    let root = Clock::manual();
    let (child, half) = (root.child(), Speed::from_fraction(1, 2));
    child.set_speed(half);
    root.advance(ms(100));
    let mut queue: EventQueue = EventQueue::new(&root);
    queue.register(&child);
    let _pause = child.pause();
    let QueueEvent::Clock(change) = queue.wait() else { panic!("not the clock's event") };
    assert_eq!(
        (change.source, change.time, change.paused, change.speed),
        (child.id(), root.now(), true, half)
    );
    assert_eq!(change, ClockChange::new(child.id(), root.now(), true, half));
    root.advance(ms(30));
    assert_eq!(
        (child.now().as_duration(), child.time_paused(), child.speed()),
        (ms(50), ms(30), half)
    );
    assert!(child.child().is_paused());
}
