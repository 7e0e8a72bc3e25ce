//! Plays on the `rooms` server through its socket.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use test_desktop::{Process, TIMEOUT, command, eventually};

fn start_server() -> (Process, SocketAddr) {
    let mut server = Process::spawn(command(env!("CARGO_BIN_EXE_rooms")).arg("600"));
    let line = server.wait_for_line("listening on 127.0.0.1:");
    (server, line.trim_start_matches("listening on ").parse().unwrap())
}

struct Player(BufReader<TcpStream>);

impl Player {
    fn connect(address: SocketAddr, text: &str) -> Self {
        let mut socket = TcpStream::connect(address).unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        socket.write_all(text.as_bytes()).unwrap();
        Self(BufReader::new(socket))
    }

    fn line(&mut self) -> String {
        (&mut self.0).lines().next().expect("the server hung up").unwrap()
    }

    /// The next line's tick, players and rope.
    fn state(&mut self) -> [i64; 3] {
        let line = self.line();
        let numbers = line.split([' ', ',']).filter_map(|word| word.parse().ok());
        Vec::from_iter(numbers).try_into().expect(&line)
    }
}

#[test]
fn players_pull_on_their_own_rooms_rope() {
    let (_server, address) = start_server();
    let mut players = ["1\n+++++\n", "1--", "2-"].map(|text| Player::connect(address, text));
    for (player, expected) in players.iter_mut().zip([[2, 3], [2, 3], [1, -1]]) {
        eventually("every pull counts", || player.state()[1..] == expected);
    }
}

#[test]
fn a_room_ticks_no_faster_than_20_hz_and_rests_while_it_is_empty() {
    let ((mut server, address), stopwatch) = (start_server(), Instant::now());
    let (mut player, mut last) = (Player::connect(address, "3"), 0);
    while last < 10 {
        let [tick, ..] = player.state();
        assert!(tick > last && stopwatch.elapsed() >= Duration::from_millis(50) * tick as u32);
        last = tick;
    }
    drop(player);
    let line = server.wait_for_line("room 3 is empty");
    let rested_at: i64 = line.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(Player::connect(address, "3").state()[0] > rested_at);
}

#[test]
fn a_player_who_names_no_room_is_told_and_the_server_goes_on() {
    let (_server, address) = start_server();
    assert_eq!(Player::connect(address, "9").line(), "the rooms are 1, 2 and 3");
    assert_eq!(Player::connect(address, "1").state()[1..], [1, 0]);
}

#[test]
fn the_server_ends_after_the_seconds_that_it_is_given() {
    let lines = Process::spawn(command(env!("CARGO_BIN_EXE_rooms")).arg("0.1")).finish();
    assert!(lines[0].starts_with("listening on"), "{lines:#?}");
}
