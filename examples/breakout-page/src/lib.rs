//! Puts a wasm program into a page, and serves that on this machine.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Response, Server};
use wasm_bindgen_cli_support::Bindgen;

/// Each file of the page, and its type. Nothing else is served.
const FILES: [(&str, &str); 3] = [
    ("index.html", "text/html"),
    ("game.js", "text/javascript"),
    ("game_bg.wasm", "application/wasm"),
];

/// Writes the page for a `program` that cargo built into `folder`, which any web server can serve.
pub fn write_page(program: &Path, folder: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(program).out_name("game").web(true)?.omit_default_module_path(false);
    bindgen.remove_name_section(true).generate(folder)?;
    Ok(fs::write(folder.join("index.html"), include_str!("../index.html"))?)
}

/// Serves the page in `folder` on 127.0.0.1, from a thread that never ends. Gives its address too.
/// Port 0 stands for any free one.
pub fn serve(folder: &Path, port: u16) -> Result<(String, JoinHandle<()>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot serve on port {port}; choose another with --port"))?;
    let address = format!("http://{}/", listener.local_addr()?);
    let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
    let folder = folder.to_owned();
    let thread = thread::spawn(move || {
        for request in server.incoming_requests() {
            let not_found = || Response::from_string("not found").with_status_code(404);
            let response = file_at(request.url(), &folder).unwrap_or_else(not_found);
            // A browser that has gone away needs no answer.
            _ = request.respond(response);
        }
    });
    Ok((address, thread))
}

fn file_at(url: &str, folder: &Path) -> Option<Response<std::io::Cursor<Vec<u8>>>> {
    let path = url.split('?').next()?.strip_prefix('/')?;
    let wanted = if path.is_empty() { "index.html" } else { path };
    let (name, kind) = FILES.into_iter().find(|&(name, _)| name == wanted)?;
    let header = Header::from_bytes("Content-Type", kind).ok()?;
    Some(Response::from_data(fs::read(folder.join(name)).ok()?).with_header(header))
}
