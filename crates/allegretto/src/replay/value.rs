//! The game's own values, as a recording stores them.
//!
//! They are RON, which unlike JSON has infinities, NaN, nested options and any kind of map key. RON
//! cannot read back a few of serde's untagged and flattened shapes, so those stay JSON, as all were in
//! version 1.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// No JSON begins with this.
const RON_MARK: u8 = b'#';

/// Gives the stored form of `value`, once that has been seen to read back.
pub(crate) fn encode<V: Serialize + DeserializeOwned>(value: &V) -> Result<Vec<u8>, String> {
    let text = ron::to_string(value).map_err(|error| error.to_string())?;
    // Only the length is compared, since a hash map may come back in another order.
    let reads_back = |stored: &Vec<u8>| match ron::to_string(&decode::<V>(stored)?) {
        Ok(again) if again.len() == text.len() => Ok(()),
        _ => Err("it reads back as another value".to_owned()),
    };
    let stored = [&[RON_MARK], text.as_bytes()].concat();
    reads_back(&stored).map(|()| stored).or_else(|cause| {
        serde_json::to_vec(value).ok().filter(|json| reads_back(json).is_ok()).ok_or(cause)
    })
}

pub(crate) fn decode<V: DeserializeOwned>(stored: &[u8]) -> Result<V, String> {
    match stored {
        [RON_MARK, text @ ..] => ron::de::from_bytes(text).map_err(|error| error.code.to_string()),
        json => serde_json::from_slice(json).map_err(|error| error.to_string()),
    }
}

/// A stored value, for people to read.
pub(super) fn text(stored: &[u8]) -> String {
    String::from_utf8_lossy(stored.strip_prefix(&[RON_MARK]).unwrap_or(stored)).into()
}

/// How the game's own events are stored, where their type allows.
pub(crate) struct EventCodec<T> {
    pub(super) encode: fn(&T) -> Result<Vec<u8>, String>,
    pub(crate) decode: fn(&[u8]) -> Result<T, String>,
}

impl<T: Serialize + DeserializeOwned> EventCodec<T> {
    pub(crate) fn new() -> Self {
        Self { encode, decode }
    }
}

impl<T> fmt::Debug for EventCodec<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("EventCodec")
    }
}
