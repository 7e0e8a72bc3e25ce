//! How the cost of a job grows when it is made ten times as large.

use std::hint::black_box;
use std::time::Duration;

use allegretto::{
    App, ChildClock, Clock, EventQueue, EventSource, Period, Runtime, Script, Source, Speed, Step,
    Stop, Timer,
};
use anyhow::{Result, ensure};

use super::meter::{Meter, now};
use super::ours::period;
use crate::job::Job;
use crate::sample::Sample;

const PERIOD: Duration = Duration::from_millis(10);

/// Runs the two sizes by turns, and keeps each one's best time.
pub(super) fn ours(job: Job, length: Duration) -> Result<Sample> {
    let (meter, mut best) = (Meter::start(), [u64::MAX; 2]);
    while now() < meter.since() + length.as_nanos() as u64 {
        for (best, size) in best.iter_mut().zip(Job::SIZES) {
            let began = now();
            run(job, size)?;
            *best = (now() - began).min(*best);
        }
    }
    let mut sample = Sample { job_times: Some(best), ..Sample::default() };
    meter.stop(&mut sample);
    Ok(sample)
}

fn run(job: Job, size: usize) -> Result<()> {
    let root =
        if job == Job::TimerThread { Clock::real()? } else { Clock::clone(&Clock::manual()) };
    let (events, each) = match job {
        Job::Clocks => (clocks(&root, size), 2),
        Job::WatchedClocks => (watched_clocks(&root, size), 3),
        Job::Queues => (queues(&root, size), 2),
        Job::QueuesOnOneTimer => (queues_on_one_timer(&root, size), 1),
        Job::QueuesOnOneSource => (queues_on_one_source(&root, size)?, 1),
        Job::QueuesOnOneClock => (queues_on_one_clock(&root, size), 3),
        Job::UnregisteredTimers => (unregistered_timers(&root, size), 1),
        Job::UnregisteredSources => (unregistered_sources(&root, size)?, 1),
        Job::UnregisteredClocks => (unregistered_clocks(&root, size), 1),
        Job::DroppedSources => (dropped_sources(&root, size)?, 1),
        Job::TimerThread => (timer_thread(&root, size), 1),
        Job::RuntimeTimers => (runtime_timers(size)?, 4),
    };
    ensure!(events == each * size, "{} gave {events} events for {size}", job.name());
    Ok(())
}

// Each job gives how many events it saw, which shows that it did its work.

/// Half are declared and half added. No two tick together, so each tick is a turn of its own.
fn runtime_timers(size: usize) -> Result<usize> {
    struct Count(usize);
    impl App for Count {
        fn step(&mut self, _: &mut Runtime, _: &Step) -> Result<(), Stop> {
            Ok(())
        }

        fn timer(&mut self, _: &mut Runtime, name: &str, _: &Step) -> Result<(), Stop> {
            self.0 += usize::from(name.starts_with("own"));
            Ok(())
        }
    }
    let timers = |range: std::ops::Range<usize>| {
        range.map(|index| (format!("own {index}"), Period::from_micros(100_000 + 5 * index as u64)))
    };
    let builder = Runtime::builder().quit_after(Duration::from_millis(480));
    let builder = timers(0..size / 2).fold(builder, |builder, (name, it)| builder.timer(&name, it));
    let (mut runtime, mut count) = (builder.test(Script::new())?, Count(0));
    timers(size / 2..size).try_for_each(|(name, period)| runtime.add_timer(&name, period))?;
    runtime.run(&mut count)?;
    Ok(count.0)
}

fn clocks(root: &Clock, size: usize) -> usize {
    let mut queue = EventQueue::new(root);
    let clocks = many(size, || root.child());
    let _timers = Vec::from_iter(clocks.iter().map(|clock| running(clock, &mut queue)));
    clocks.iter().for_each(pause_and_speed_up);
    root.stall(PERIOD);
    take_each(&mut queue)
}

fn watched_clocks(root: &Clock, size: usize) -> usize {
    let mut queue = EventQueue::new(root);
    let clocks = many(size, || root.child());
    for clock in &clocks {
        queue.register(clock);
        pause_and_speed_up(clock);
        queue.set_paused(true);
        queue.set_paused(false);
    }
    take_each(&mut queue)
}

fn queues(root: &Clock, size: usize) -> usize {
    let mut all = many(size, || {
        let (clock, mut queue) = (root.child(), EventQueue::new(root));
        let timer = running(&clock, &mut queue);
        pause_and_speed_up(&clock);
        (queue, timer)
    });
    root.stall(PERIOD);
    all.iter_mut().map(|(queue, _)| take_each(queue)).sum()
}

fn queues_on_one_timer(root: &Clock, size: usize) -> usize {
    let timer = running(root, &mut EventQueue::new(root));
    let mut queues = many(size, || EventQueue::new(root));
    queues.iter_mut().for_each(|queue| queue.register(&timer));
    timer.restart();
    root.stall(PERIOD);
    let take = |mut queue| {
        let events = take_each(&mut queue);
        black_box((timer.count(), queue.account()));
        queue.unregister(&timer);
        events
    };
    queues.into_iter().map(take).sum()
}

fn queues_on_one_source(root: &Clock, size: usize) -> Result<usize> {
    let (source, mut queues) = (EventSource::new(), many(size, || EventQueue::new(root)));
    queues.iter_mut().for_each(|queue| queue.register(&source));
    source.emit(())?;
    Ok(queues.iter_mut().map(take_each).sum())
}

fn queues_on_one_clock(root: &Clock, size: usize) -> usize {
    let (clock, mut queues) = (root.child(), many(size, || EventQueue::new(root)));
    queues.iter_mut().for_each(|queue| queue.register(&clock));
    pause_and_speed_up(&clock);
    queues.iter_mut().map(take_each).sum()
}

fn unregistered_timers(root: &Clock, size: usize) -> usize {
    let mut queue = EventQueue::new(root);
    let timers = many(size, || running(root, &mut queue));
    root.stall(4 * PERIOD);
    unregister_each(&mut queue, &timers)
}

fn unregistered_sources(root: &Clock, size: usize) -> Result<usize> {
    let (mut queue, sources) = (EventQueue::new(root), many(size, EventSource::new));
    sources.iter().for_each(|source| queue.register(source));
    sources.iter().cycle().take(4 * size).try_for_each(|source| source.emit(()))?;
    Ok(unregister_each(&mut queue, &sources))
}

fn unregistered_clocks(root: &Clock, size: usize) -> usize {
    let (mut queue, clocks) = (EventQueue::new(root), many(size, || root.child()));
    clocks.iter().for_each(|clock| queue.register(clock));
    clocks.iter().for_each(pause_and_speed_up);
    unregister_each(&mut queue, &clocks)
}

fn dropped_sources(root: &Clock, size: usize) -> Result<usize> {
    let mut queue = EventQueue::new(root);
    for _ in 0..size {
        let source = EventSource::new();
        queue.register(&source);
        source.emit(())?;
    }
    Ok(std::iter::from_fn(|| queue.has_event_sources().then(|| queue.wait())).count())
}

/// Each start brings the first deadline forward, and so wakes the thread.
fn timer_thread(root: &Clock, size: usize) -> usize {
    let start = |_| {
        let timer = root.timer(Period::MIN).one_shot().build();
        let mut queue: EventQueue = EventQueue::new(root);
        queue.register(&timer);
        timer.start();
        (queue, timer)
    };
    let mut all = Vec::from_iter((0..size).map(start));
    all.iter_mut().filter_map(|(queue, timer)| queue.wait().tick_of(timer)).count()
}

fn many<T>(size: usize, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(size).collect()
}

fn running(clock: &Clock, queue: &mut EventQueue) -> Timer {
    let timer = clock.timer(period(PERIOD)).build();
    queue.register(&timer);
    timer.start();
    timer
}

/// Makes three changes, and leaves the clock at double speed.
fn pause_and_speed_up(clock: &ChildClock) {
    drop(clock.pause());
    clock.set_speed(Speed::from_fraction(2, 1));
}

fn take_each(queue: &mut EventQueue) -> usize {
    std::iter::from_fn(|| queue.try_next()).count()
}

/// Looks at the queue before each `unregister`, as a game that goes on running would.
fn unregister_each(queue: &mut EventQueue, sources: &[impl Source<()>]) -> usize {
    let mut seen = 0;
    for source in sources {
        seen += usize::from(queue.peek().is_some());
        queue.unregister(source);
    }
    seen + take_each(queue)
}
