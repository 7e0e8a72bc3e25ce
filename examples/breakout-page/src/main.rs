//! The server behind `just run-web`.

use std::path::PathBuf;

use clap::Parser;

/// Puts a wasm program into a page, and serves that on 127.0.0.1
#[derive(Parser)]
struct Flags {
    /// The program, as cargo built it
    program: PathBuf,
    /// Where to write the page
    folder: PathBuf,
    /// The port to serve on; 0 takes any free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
}

fn main() -> anyhow::Result<()> {
    let Flags { program, folder, port } = Flags::parse();
    breakout_page::write_page(&program, &folder)?;
    let (address, server) = breakout_page::serve(&folder, port)?;
    println!("The page is in {}. Open {address} to play; Ctrl-C stops serving.", folder.display());
    server.join().map_err(|_| anyhow::anyhow!("the server has failed"))
}
