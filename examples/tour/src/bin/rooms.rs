//! A tokio server on 127.0.0.1 with three rooms, each a task that plays tug of war at 20 Hz.
//!
//! A player sends a room's digit, and then `+` or `-` to pull. The room sends a line for each tick.

use std::net::Ipv4Addr;
use std::time::Duration;

use allegretto::{Clock, EventQueue, EventSource, Period, QueueEvent};
use anyhow::{Result, bail};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{oneshot, watch};

/// What a player asks of a room. A reply channel cannot be cloned, so neither can this.
enum Request {
    Join(oneshot::Sender<watch::Receiver<String>>),
    Pull(i64),
}

type Room = EventSource<Request>;

#[tokio::main]
async fn main() -> Result<()> {
    let limit = tour::seconds_argument()?.unwrap_or(Duration::MAX);
    // One clock, and so one timer thread, serves every room.
    let clock = Clock::real()?;
    let rooms = [1, 2, 3].map(|number| open_room(number, &clock));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    println!("listening on {}", listener.local_addr()?);
    println!("connect with nc or telnet, send 1, 2 or 3 for a room, and then + or - to pull");
    tokio::select! {
        result = accept_players(listener, rooms) => result,
        () = tokio::time::sleep(limit) => Ok(()),
    }
}

fn open_room(number: u8, clock: &Clock) -> Room {
    let (room, timer) = (Room::new(), clock.timer(Period::from_hz(20)).build());
    let mut queue = EventQueue::new(clock);
    queue.register(&room);
    queue.register(&timer);
    tokio::spawn(async move {
        // A slow player skips to the newest line, and never holds up the room.
        let (state, mut rope) = (watch::Sender::new(String::new()), 0);
        loop {
            // Ticks and requests come through one queue, in the order that they happened.
            match queue.wait_async().await {
                QueueEvent::Tick(tick) if state.is_closed() => {
                    timer.stop();
                    println!("room {number} is empty, and rests at tick {}", tick.count);
                }
                QueueEvent::Tick(tick) => {
                    let (count, players) = (tick.count, state.receiver_count());
                    state.send_replace(format!("tick {count}, players {players}, rope {rope}\n"));
                }
                QueueEvent::User(event) => match event.value {
                    Request::Join(reply) => {
                        timer.resume();
                        // The player may have left already.
                        let _ = reply.send(state.subscribe());
                    }
                    Request::Pull(by) => rope += by,
                },
                _ => {}
            }
        }
    });
    room
}

async fn accept_players(listener: TcpListener, rooms: [Room; 3]) -> Result<()> {
    loop {
        let ((socket, address), rooms) = (listener.accept().await?, rooms.clone());
        tokio::spawn(async move {
            let Err(reason) = serve(socket, &rooms).await;
            println!("{address} has left: {reason}");
        });
    }
}

/// Ends only with the reason that the player is gone.
async fn serve(mut socket: TcpStream, rooms: &[Room; 3]) -> Result<std::convert::Infallible> {
    socket.set_nodelay(true)?;
    let digit @ b'1'..=b'3' = socket.read_u8().await? else {
        socket.write_all(b"the rooms are 1, 2 and 3\n").await?;
        bail!("no such room");
    };
    let (room, (reply, joined)) = (&rooms[usize::from(digit - b'1')], oneshot::channel());
    room.emit_to_one(Request::Join(reply)).map_err(|refused| refused.reason)?;
    let mut state = joined.await?;
    loop {
        tokio::select! {
            byte = socket.read_u8() => {
                let by = match byte? {
                    b'+' => 1,
                    b'-' => -1,
                    _ => continue,
                };
                // Like a packet, a pull is lost if the room is swamped.
                let _ = room.emit_to_one(Request::Pull(by));
            }
            changed = state.changed() => {
                changed?;
                let line = state.borrow_and_update().clone();
                socket.write_all(line.as_bytes()).await?;
            }
        }
    }
}
