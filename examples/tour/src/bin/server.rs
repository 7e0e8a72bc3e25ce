//! A headless server with fixed steps, a worker thread that saves for it, and a client that joins
//! late and chases its rate.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use allegretto::{CatchUp, Event, EventSource, GAME, Handle, Headless, Period, Runtime};
use anyhow::Result;

const SERVER_HZ: u32 = 40;

/// The client hears nothing before this step, so it has this many to make up.
const JOIN_AT: u64 = 30;

fn main() -> Result<()> {
    let limit = tour::seconds_argument()?.unwrap_or(Duration::from_secs(5));
    // A runtime stays on its thread, so the client builds its own and sends back its ends.
    let (connect, connected) = mpsc::channel();
    let client = thread::spawn(move || client(connect));
    let (network, client_handle) = connected.recv()?;

    let builder = Runtime::builder().user_events::<u64>().timer(GAME, Period::from_hz(SERVER_HZ));
    let mut server = builder.quit_after(limit).quit_on_signals().build(Headless::new())?;
    // Both sides must run every step, however late.
    server.set_catch_up(CatchUp::Unbounded);

    // Slow work goes to a thread. Its answer wakes the loop as an event.
    let (save, to_save) = mpsc::channel();
    let saved = server.event_source();
    thread::spawn(move || {
        to_save.into_iter().try_for_each(|step| {
            thread::sleep(Duration::from_millis(200));
            saved.emit(step)
        })
    });

    while server.wait().is_ok() {
        while let Some(event) = server.next_event() {
            if let Event::User(step) = event {
                println!("server: the worker has saved step {step}");
            }
        }
        while let Some(step) = server.take(GAME) {
            if step.number >= JOIN_AT {
                // Like a packet, it is lost if the client is swamped. The next one will do.
                let _ = network.emit(step.number);
            }
            if step.number % 40 == 1 {
                save.send(step.number)?;
            }
        }
    }
    client_handle.quit();
    println!("client: {} steps in all", client.join().expect("the client does not panic")?);
    println!("server: {} steps in all", server.finish()?.steps);
    Ok(())
}

/// Runs until it is told to quit, and gives the number of its steps.
fn client(connect: Sender<(EventSource<u64>, Handle)>) -> Result<u64> {
    let mut client = Runtime::builder().user_events().build(Headless::new())?;
    client.set_catch_up(CatchUp::Unbounded);
    client.timer(GAME).stop();
    connect.send((client.event_source(), client.handle()))?;

    let mut steps = 0;
    while client.wait().is_ok() {
        while let Some(event) = client.next_event() {
            let Event::User(server_steps) = event else { continue };
            // Steering keeps the timer's phase, so a new rate at every packet makes no burst.
            let behind = server_steps as f64 - steps as f64;
            let hz = (f64::from(SERVER_HZ) + 2.0 * behind).clamp(10.0, 70.0);
            client.timer(GAME).steer(Period::try_from_hz(hz)?);
            client.timer(GAME).resume();
            if server_steps % 10 == 0 {
                println!("client: {behind:2} steps behind, steering to {hz} Hz");
            }
        }
        while let Some(step) = client.take(GAME) {
            steps = step.number;
        }
    }
    Ok(client.finish()?.steps)
}
