//! Two peers play through ggrs on 127.0.0.1. One's clock is 3% fast, and the other freezes for a
//! moment. They keep in time by steering, lose no tap, and each leaves a recording that replays.

use std::net::{SocketAddr, UdpSocket};
use std::thread;
use std::time::Duration;

use allegretto::{CatchUp, GAME, Headless, Key, Period, Replay, Runtime, Script, Speed};
use anyhow::Result;
use ggrs::{GgrsError, GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder};
use serde::{Deserialize, Serialize};

const HZ: f64 = 60.0;
const TAP_EVERY: Duration = Duration::from_millis(50);

/// A player's input is the count of taps so far. A tap in a step where ggrs stalls is then in the next
/// input that it takes, and its guess that an input stays the same invents no tap.
type Taps = u32;

/// The game, which advances by ggrs's frames. The checksum depends on the frame of every tap.
#[derive(Clone, Copy, Default)]
struct World {
    taps: [Taps; 2],
    checksum: u64,
}

impl World {
    fn next(self, taps: [Taps; 2]) -> Self {
        let mix = |sum: u64, taps| sum.wrapping_mul(31).wrapping_add(u64::from(taps));
        Self { taps, checksum: taps.into_iter().fold(self.checksum, mix) }
    }
}

/// All that one step learns from the network.
#[derive(Default, Serialize, Deserialize)]
struct News {
    /// The frame to go back to, if a guess was wrong.
    roll_back_to: Option<usize>,
    /// The inputs of each frame to simulate from there. There are none in a stall.
    inputs: Vec<[Taps; 2]>,
    /// The last frame whose inputs are no guess.
    confirmed: i32,
    frames_ahead: i32,
}

/// Plays until `length` of frames are confirmed. A replay has no session, and needs none.
fn play(mut runtime: Runtime, length: Duration, mut session: Option<Session>) -> Result<String> {
    let last = (length.as_secs_f64() * HZ) as usize;
    // The world at each frame. A long game would drop those before the confirmed one.
    let mut worlds = vec![World::default()];
    let (mut taps, mut rollbacks, mut stalls) = (0, 0, 0);
    runtime.set_catch_up(CatchUp::Unbounded);
    loop {
        let step = runtime.wait_for(GAME)?;
        taps += step.input.presses(Key::SPACE);
        let news = runtime.recorded(|| {
            let session = session.as_mut().expect("a replay does not call this");
            exchange(session, taps).map_err(|error| error.to_string())
        })?;
        let news = news.map_err(anyhow::Error::msg)?;

        // Rolling back is the game's own work: it takes no step from the runtime.
        if let Some(frame) = news.roll_back_to {
            worlds.truncate(frame + 1);
            rollbacks += 1;
        }
        stalls += u32::from(news.inputs.is_empty() && worlds.len() > 1);
        for inputs in news.inputs {
            worlds.push(worlds[worlds.len() - 1].next(inputs));
        }
        runtime.check_state(worlds[worlds.len() - 1].checksum)?;

        // Whoever is ahead slows down a little, and the other speeds up.
        let hz = HZ * (1.0 - 0.015 * f64::from(news.frames_ahead.clamp(-5, 5)));
        runtime.timer(GAME).steer(Period::try_from_hz(hz)?);

        if let Some(World { taps: both, checksum }) = worlds.get(last)
            && news.confirmed >= last as i32
        {
            let seconds = runtime.finish()?.elapsed.as_secs_f64();
            return Ok(format!(
                "tapped {taps} times, rolled back {rollbacks} times, stalled {stalls} times, took \
                 {seconds:.2} s; frame {last} has taps {both:?} and checksum {checksum:016x}"
            ));
        }
    }
}

/// Gives ggrs this step's input, and asks it what to simulate.
fn exchange(session: &mut Session, taps: Taps) -> Result<News, GgrsError> {
    session.add_local_input(session.local_player_handles()[0], taps)?;
    let requests = match session.advance_frame() {
        Err(GgrsError::NotSynchronized | GgrsError::PredictionThreshold) => Vec::new(),
        requests => requests?,
    };
    let (confirmed, frames_ahead) = (session.confirmed_frame(), session.frames_ahead());
    let mut news = News { confirmed, frames_ahead, ..News::default() };
    for request in requests {
        match request {
            // The game keeps its own worlds, so that it can roll back in a replay too.
            GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
            GgrsRequest::LoadGameState { frame, .. } => news.roll_back_to = Some(frame as usize),
            GgrsRequest::AdvanceFrame { inputs } => news.inputs.push([inputs[0].0, inputs[1].0]),
        }
    }
    Ok(news)
}

fn main() -> Result<()> {
    let length = tour::seconds_argument()?.unwrap_or(Duration::from_secs(10));
    let folder = tempfile::Builder::new().prefix("rollback-").tempdir()?.keep();
    let path = |player| folder.join(format!("peer-{player}.replay"));
    let sockets = [UdpSocket::bind("127.0.0.1:0")?, UdpSocket::bind("127.0.0.1:0")?];

    let peer = |player: usize| -> Result<String> {
        let session = connect(player, &sockets[player], sockets[1 - player].local_addr()?)?;
        // Both tap through the first half. Peer 0 freezes for longer than peer 1 may guess ahead.
        let mut script = Script::new();
        while script.duration() < length / 2 {
            script = script.tap(Key::SPACE).wait(TAP_EVERY);
            if player == 0 && script.duration() == 10 * TAP_EVERY {
                script = script.freeze(10 * TAP_EVERY);
            }
        }
        let builder = Runtime::builder().timer(GAME, Period::try_from_hz(HZ)?);
        let runtime = builder.record(path(player), &()).build(Headless::scripted(script))?;
        runtime.game_clock().set_speed(Speed::from_fraction([100, 103][player], 100));
        play(runtime, length, Some(session))
    };
    let outcomes = thread::scope(|scope| {
        let peers = [0, 1].map(|player| scope.spawn(move || peer(player)));
        peers.map(|peer| peer.join().expect("a peer does not panic"))
    });

    for (player, outcome) in outcomes.into_iter().enumerate() {
        println!("peer {player}: {}", outcome?);
        let replay = Replay::open(path(player))?;
        let runtime = Runtime::builder().replay(replay).build(Headless::new())?;
        println!("replay: {}", play(runtime, length, None)?);
    }
    println!("the recordings are in {}", folder.display());
    Ok(())
}

type Session = P2PSession<Types>;

struct Types;

impl ggrs::Config for Types {
    type Input = Taps;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = SocketAddr;
}

fn connect(player: usize, socket: &UdpSocket, other: SocketAddr) -> Result<Session> {
    socket.set_nonblocking(true)?;
    socket.connect(other)?;
    let builder = SessionBuilder::new().with_disconnect_timeout(Duration::from_secs(30));
    let builder = builder.add_player(PlayerType::Local, player)?;
    let builder = builder.add_player(PlayerType::Remote(other), 1 - player)?;
    Ok(builder.start_p2p_session(Socket(socket.try_clone()?))?)
}

/// A socket that talks to one peer. ggrs's own would listen to the whole network.
struct Socket(UdpSocket);

impl ggrs::NonBlockingSocket<SocketAddr> for Socket {
    fn send_to(&mut self, message: &Message, _: &SocketAddr) {
        // A packet that cannot be sent is a lost one, which ggrs sends again.
        let _ = self.0.send(&serde_json::to_vec(message).expect("a message is plain data"));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut packet, mut messages) = ([0; 4096], Vec::new());
        while let Ok((length, sender)) = self.0.recv_from(&mut packet) {
            messages.extend(serde_json::from_slice(&packet[..length]).map(|it| (sender, it)));
        }
        messages
    }
}
