//! Gets a timers file, as people and their editors write it, into a shape that a TOML parser takes.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

pub(super) const MAX_BYTES: u64 = 1_000_000;
pub(super) const MAX_VALUES: usize = 10_000;
pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

/// Refuses what is too large or might never end, such as a pipe, without reading it.
pub(super) fn read(path: &Path) -> io::Result<String> {
    let too_large = || io::Error::other("it is over 1 MB, so it is not a timers file");
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(decode(&bytes)) }
}

/// UTF-8, or UTF-16 with its byte-order mark. The mark stays, so that rewriting a value changes no
/// other byte.
fn decode(bytes: &[u8]) -> String {
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    match encoding.decode_without_bom_handling(bytes) {
        // The one exception: release 0.1 read such a file as Latin-1, in which `µ` is one byte.
        (_, true) if encoding == UTF_8 => encoding_rs::mem::decode_latin1(bytes).into_owned(),
        (text, _) => text.into_owned(),
    }
}

/// A copy with every byte where it was, in which values without quotes, such as `60 Hz` or `59,94`,
/// are strings. Their real text is then read from the original, which also keeps decimals exact.
pub(super) fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() != Some(&'\n') => masked.push('\n'),
            BYTE_ORDER_MARK => masked.push_str("   "),
            '\u{a0}' => masked.push_str("  "),
            _ => masked.push(character),
        }
    }
    let spans = Vec::from_iter(bare_values(&masked));
    for span in spans {
        masked.replace_range(span.clone(), &format!("'{}'", "_".repeat(span.len() - 2)));
    }
    masked
}

/// Where lines of the form `key = value` have a value of two bytes or more with no quotes or brackets.
/// Lines between braces are left as they are, since a comma there ends a value.
fn bare_values(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut next_line, mut depth) = (0, 0_usize);
    text.split_inclusive('\n').filter_map(move |line| {
        let start = next_line;
        next_line += line.len();
        let (line, braced) = (line.split('#').next()?, depth > 0);
        for unquoted in line.split(['"', '\'']).step_by(2) {
            depth += unquoted.matches('{').count();
            depth = depth.saturating_sub(unquoted.matches('}').count());
        }
        let (key, rest) =
            line.split_once('=').filter(|_| !braced && !line.trim_start().starts_with('['))?;
        let value = rest.trim();
        let start = start + key.len() + 1 + (rest.len() - rest.trim_start().len());
        let bare = value.len() >= 2 && !value.contains(['"', '\'', '[', ']', '{', '}']);
        bare.then_some(start..start + value.len())
    })
}
