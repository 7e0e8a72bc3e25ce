//! The harness's unsafe code. An allocator can only be written with it, and the sdl2 crate has no
//! wrapper for virtual gamepads.

#![expect(unsafe_code, reason = "neither has a safe counterpart")]

use std::alloc::{GlobalAlloc, Layout, System};

use allegretto::sdl::sdl2::{self, JoystickSubsystem, sys};
use anyhow::{Result, anyhow};

use super::heap::record;

/// Plugs in a gamepad that exists only inside SDL, and gives its device index.
pub(super) fn attach_gamepad(_started: &JoystickSubsystem) -> Result<u32> {
    let kind = sys::SDL_JoystickType::SDL_JOYSTICK_TYPE_GAMECONTROLLER;
    let (axes, buttons, hats) = (6, 15, 0);
    // SAFETY: the call takes no pointer, and the subsystem that it needs is running.
    let index = unsafe { sys::SDL_JoystickAttachVirtual(kind, axes, buttons, hats) };
    index.try_into().map_err(|_| anyhow!("SDL cannot attach a gamepad: {}", sdl2::get_error()))
}

#[global_allocator]
static ALLOCATOR: Recording = Recording;

struct Recording;

// SAFETY: every call goes to the system's allocator unchanged, and `record` neither allocates nor
// panics.
unsafe impl GlobalAlloc for Recording {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size());
        // SAFETY: the caller's promises pass through.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(layout.size());
        // SAFETY: the caller's promises pass through.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(size);
        // SAFETY: the caller's promises pass through.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises pass through.
        unsafe { System.dealloc(pointer, layout) }
    }
}
