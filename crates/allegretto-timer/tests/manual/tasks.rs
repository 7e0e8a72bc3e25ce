//! Waiting in a task, polled by hand.

use std::pin::pin;
use std::sync::mpsc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use allegretto_timer::{Clock, EventQueue, EventSource, Period, QueueEvent, Refusal, Time};

use crate::wakers::counting_waker;
use crate::{Rig, at_ms, ms};

/// Polls a new wait once, and cancels it.
fn poll<T>(queue: &mut EventQueue<T>, waker: &Waker) -> Option<QueueEvent<T>> {
    match pin!(queue.wait_async()).poll(&mut Context::from_waker(waker)) {
        Poll::Ready(event) => Some(event),
        Poll::Pending => None,
    }
}

fn every_10_ms() -> Rig {
    Rig::new(|clock| clock.timer(Period::from_millis(10)))
}

/// It cannot be cloned, nor shared between threads.
struct Request(mpsc::Receiver<u32>);

#[test]
fn a_task_leaves_the_clock_alone_and_the_advance_that_reaches_the_tick_wakes_it() {
    let (mut rig, (waker, calls)) = (every_10_ms(), counting_waker());
    let (mut wait, mut context) = (pin!(rig.queue.wait_async()), Context::from_waker(&waker));
    assert!(wait.as_mut().poll(&mut context).is_pending());
    assert_eq!(rig.clock.now(), Time::ZERO);
    rig.clock.advance(ms(10) - Duration::from_nanos(1));
    assert_eq!(calls(), 0);
    rig.clock.advance_to(at_ms(13));
    assert_eq!(calls(), 1);
    let Poll::Ready(QueueEvent::Tick(tick)) = wait.poll(&mut context) else { panic!("no tick") };
    assert_eq!((tick.count, tick.deadline, tick.late), (1, at_ms(10), ms(3)));
}

#[test]
fn an_emit_wakes_the_task() {
    let (mut rig, source, (waker, calls)) = (every_10_ms(), EventSource::new(), counting_waker());
    rig.queue.register(&source);
    for emit in [EventSource::emit, EventSource::emit_to_one] {
        assert_eq!(poll(&mut rig.queue, &waker), None);
        emit(&source, 7).unwrap();
        assert_eq!(calls(), 1);
        assert_eq!(poll(&mut rig.queue, &waker).unwrap().into_value(), Some(7));
    }
}

#[test]
fn a_timer_that_starts_during_the_wait_wakes_the_task_for_its_tick() {
    let (mut rig, (waker, calls)) = (every_10_ms(), counting_waker());
    rig.timer.stop();
    assert_eq!(poll(&mut rig.queue, &waker), None);
    rig.timer.start();
    assert_eq!((calls(), poll(&mut rig.queue, &waker)), (1, None));
    rig.clock.advance(ms(10));
    assert_eq!(calls(), 1);
    assert_eq!(poll(&mut rig.queue, &waker).unwrap().source(), rig.timer.id());
}

#[test]
fn a_wait_that_is_cancelled_after_its_wake_up_loses_nothing() {
    let (mut rig, source) = (every_10_ms(), EventSource::new());
    rig.queue.register(&source);
    {
        let wait = pin!(rig.queue.wait_async());
        assert!(wait.poll(&mut Context::from_waker(Waker::noop())).is_pending());
        rig.clock.advance(ms(10));
        source.emit(7).unwrap();
    }
    drop(rig.queue.wait_async());
    let sources = [(); 3].map(|()| poll(&mut rig.queue, Waker::noop()).map(|it| it.source()));
    assert_eq!(sources, [Some(rig.timer.id()), Some(source.id()), None]);
    assert_eq!(rig.account(), [1, 0, 0, 0]);
}

#[test]
fn only_the_waker_of_the_last_poll_is_called() {
    let (mut rig, [first, second]) = (every_10_ms(), [(); 2].map(|()| counting_waker()));
    poll(&mut rig.queue, &first.0);
    poll(&mut rig.queue, &second.0);
    rig.clock.advance(ms(10));
    assert_eq!((first.1(), second.1()), (0, 1));
}

#[test]
fn a_task_that_never_has_to_wait_yields_after_128_events() {
    let (mut rig, (waker, calls)) = (every_10_ms(), counting_waker());
    rig.clock.advance(ms(3_000));
    for expected in [(128, 1), (128, 1), (44, 0)] {
        let taken = std::iter::from_fn(|| poll(&mut rig.queue, &waker)).count();
        assert_eq!((taken, calls()), expected);
    }
}

#[test]
fn a_wait_for_values_that_are_only_send_can_move_to_another_thread() {
    let (mut queue, source) = (EventQueue::new(&Clock::manual()), EventSource::new());
    queue.register(&source);
    let (sender, receiver) = mpsc::channel();
    source.emit_to_one(Request(receiver)).unwrap();
    sender.send(7).unwrap();
    let wait = queue.wait_async();
    let event = std::thread::scope(|scope| scope.spawn(|| pollster::block_on(wait)).join());
    assert_eq!(event.unwrap().into_value().unwrap().0.recv(), Ok(7));
}

#[test]
fn a_value_for_one_queue_comes_back_unless_just_one_listens_and_has_room() {
    let (clock, source) = (Clock::manual(), EventSource::new());
    let emit = |value| source.emit_to_one(value).map_err(|it| (it.value, it.reason));
    source.set_backlog(1);
    assert_eq!(emit(1), Err((1, Refusal::Unheard)));
    let mut queues = [(); 2].map(|()| EventQueue::new(&clock));
    queues.iter_mut().for_each(|queue| queue.register(&source));
    assert_eq!(emit(2), Err((2, Refusal::SeveralQueues)));
    queues[0].set_paused(true);
    assert_eq!([emit(3), emit(4)], [Ok(()), Err((4, Refusal::Full))]);
    let values = queues.each_mut().map(|it| Vec::from_iter(it.drain().map(QueueEvent::into_value)));
    assert_eq!((values, source.refused()), ([vec![], vec![Some(3)]], 3));
}
