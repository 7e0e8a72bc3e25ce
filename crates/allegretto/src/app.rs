//! A loop that the library runs.

use crate::{Event, Frame, GAME, MENU, Report, Runtime, Step, Stop};

/// A game that leaves its loop to [`Runtime::run`].
///
/// After each wait the methods are called in the order that they are listed here: events, game steps,
/// menu steps, the steps of the other timers, and then the frame. Each may run a nested loop.
///
/// ```
/// use allegretto::{App, Runtime, Script, Step, Stop};
///
/// struct Countdown(u32);
///
/// impl App for Countdown {
///     fn step(&mut self, runtime: &mut Runtime, _: &Step) -> Result<(), Stop> {
///         self.0 -= 1;
///         if self.0 == 0 { Err(runtime.quit()) } else { Ok(()) }
///     }
/// }
///
/// let report = Runtime::builder().test(Script::new())?.run(&mut Countdown(10))?;
/// assert_eq!(report.steps, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[expect(unused_variables, reason = "the defaults do nothing, and the names document them")]
pub trait App<T = ()> {
    /// Handles an event.
    fn event(&mut self, runtime: &mut Runtime<T>, event: Event<T>) -> Result<(), Stop> {
        Ok(())
    }

    /// Runs one step of the `game` timer.
    fn step(&mut self, runtime: &mut Runtime<T>, step: &Step) -> Result<(), Stop>;

    /// Runs one step of the `menu` timer.
    fn menu(&mut self, runtime: &mut Runtime<T>, step: &Step) -> Result<(), Stop> {
        Ok(())
    }

    /// Runs one step of any other timer.
    fn timer(&mut self, runtime: &mut Runtime<T>, name: &str, step: &Step) -> Result<(), Stop> {
        Ok(())
    }

    /// Draws a frame.
    fn draw(&mut self, runtime: &mut Runtime<T>, frame: &Frame) -> Result<(), Stop> {
        Ok(())
    }

    /// Runs once when the loop has ended, unless it was aborted.
    fn shutdown(&mut self, runtime: &mut Runtime<T>) {}
}

impl<T> Runtime<T> {
    /// Runs `app` until the loop stops, and then [finishes](Self::finish).
    pub fn run(mut self, app: &mut impl App<T>) -> Result<Report, Stop> {
        let names = Vec::from_iter(self.timers().map(|timer| timer.name().to_owned()));
        let stop = loop {
            if let Err(stop) = self.run_once(app, &names) {
                break stop;
            }
        };
        if !matches!(stop, Stop::Aborted) && !self.handle().is_aborted() {
            app.shutdown(&mut self);
        }
        let report = self.finish()?;
        if stop.is_failure() { Err(stop) } else { Ok(report) }
    }

    fn run_once(&mut self, app: &mut impl App<T>, names: &[String]) -> Result<(), Stop> {
        // Events that came before a quit are still handled.
        let waited = self.wait();
        while let Some(event) = self.next_event() {
            app.event(self, event)?;
        }
        waited?;
        for name in names {
            while let Some(step) = self.take(name) {
                match name.as_str() {
                    GAME => app.step(self, &step)?,
                    MENU => app.menu(self, &step)?,
                    _ => app.timer(self, name, &step)?,
                }
            }
        }
        self.take_frame().map_or(Ok(()), |frame| app.draw(self, &frame))
    }
}
