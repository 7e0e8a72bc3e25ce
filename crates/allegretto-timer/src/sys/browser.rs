//! A page's timeouts, which stand in for the timer thread.

use std::time::Duration;

use js_sys::wasm_bindgen::JsCast;
use js_sys::wasm_bindgen::closure::Closure;
use js_sys::{Function, Reflect};

/// `setTimeout` takes a longer delay as zero.
const MAX_MILLIS: u128 = i32::MAX as u128;

/// Does nothing where there is no `setTimeout`, as in an audio worklet.
pub(super) fn call_after(delay: Duration, call: impl FnOnce() + 'static) {
    // A worker has no `window`, so this asks the global object.
    let global = js_sys::global();
    if let Ok(found) = Reflect::get(&global, &"setTimeout".into())
        && let Some(set_timeout) = found.dyn_ref::<Function>()
    {
        let millis = delay.as_nanos().div_ceil(1_000_000).min(MAX_MILLIS) as i32;
        // It throws only for a first argument that is no function.
        let _ = set_timeout.call2(&global, &Closure::once_into_js(call), &millis.into());
    }
}
