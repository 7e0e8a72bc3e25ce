//! What the backend needs of SDL and the `sdl2` crate has no safe call for.
//!
//! Each call takes one of the crate's handles. That shows that SDL is running, on this thread.

#![expect(unsafe_code, reason = "the sdl2 crate hides X11's events, and windows by their id")]

use std::ffi::{c_int, c_uint, c_ulong, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use allegretto_timer::Waker;
use sdl2::sys::{self, SDL_EventType::SDL_SYSWMEVENT, SDL_SYSWM_TYPE::SDL_SYSWM_X11};
use sdl2::{EventPump, GameControllerSubsystem, VideoSubsystem};

/// One entry of SDL's queue.
pub(super) enum Polled {
    Sdl(sys::SDL_Event),
    /// The X server's own event. Those that SDL makes of it follow.
    X11(X11Event),
}

/// Times are the server's, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum X11Event {
    KeyPress {
        code: u8,
        time: u32,
    },
    KeyRelease {
        code: u8,
    },
    ButtonPress {
        time: u32,
    },
    FocusIn,
    /// One bit for each key code that is down. It follows a gain of the focus or of the mouse.
    Keymap([u8; 32]),
    Other,
}

/// `SDL_SysWMmsg` and `SDL_SysWMinfo` both begin so.
#[repr(C)]
struct SysWm<T> {
    version: [u8; 3],
    subsystem: u32,
    body: T,
}

/// How every `XEvent` begins, and then `T`.
#[repr(C)]
struct XEvent<T> {
    kind: c_int,
    serial: c_ulong,
    is_sent: c_int,
    display: *mut c_void,
    window: c_ulong,
    rest: T,
}

/// The rest of an `XKeyEvent` or an `XButtonEvent`.
#[repr(C)]
#[derive(Clone, Copy)]
struct XInput {
    windows: [c_ulong; 2],
    time: c_ulong,
    positions: [c_int; 4],
    state: c_uint,
    code: c_uint,
}

/// Makes [`poll`] give the window system's own events, or stops that. Says whether it did before.
pub(super) fn report_system_events(_: &EventPump, on: bool) -> bool {
    // SAFETY: It takes only numbers.
    unsafe { sys::SDL_EventState(SDL_SYSWMEVENT as u32, on.into()) != 0 }
}

#[allow(clippy::unnecessary_cast, reason = "a C long has 32 bits on some systems and 64 on others")]
pub(super) fn poll(_: &mut EventPump) -> Option<Polled> {
    let mut event = MaybeUninit::zeroed();
    // SAFETY: SDL fills the event, which begins with its type. A system event's message is valid until
    // the next poll, and one from X11 holds a whole `XEvent`, whose kind says which fields it has.
    unsafe {
        if sys::SDL_PollEvent(event.as_mut_ptr()) != 1 {
            return None;
        }
        let event = event.assume_init();
        let message = (event.type_ == SDL_SYSWMEVENT as u32).then_some(event.syswm.msg);
        let is_x11 = |it: &*mut sys::SDL_SysWMmsg| {
            (*it.cast::<SysWm<()>>()).subsystem == SDL_SYSWM_X11 as u32
        };
        let Some(message) = message.filter(|it| !it.is_null()).filter(is_x11) else {
            return Some(Polled::Sdl(event));
        };
        let input = || (*message.cast::<SysWm<XEvent<XInput>>>()).body.rest;
        // The kinds are those of the X protocol.
        Some(Polled::X11(match (*message.cast::<SysWm<XEvent<()>>>()).body.kind {
            2 => X11Event::KeyPress { code: input().code as u8, time: input().time as u32 },
            3 => X11Event::KeyRelease { code: input().code as u8 },
            4 => X11Event::ButtonPress { time: input().time as u32 },
            9 => X11Event::FocusIn,
            11 => X11Event::Keymap((*message.cast::<SysWm<XEvent<[u8; 32]>>>()).body.rest),
            _ => X11Event::Other,
        }))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct WindowFacts {
    pub(super) is_shown: bool,
    pub(super) display: i32,
}

/// `None` if no window has this id.
pub(super) fn window_facts(_: &VideoSubsystem, id: u32) -> Option<WindowFacts> {
    // SAFETY: The window is SDL's own answer, and nothing can destroy it meanwhile.
    unsafe {
        let window = sys::SDL_GetWindowFromID(id);
        (!window.is_null()).then(|| WindowFacts {
            is_shown: sys::SDL_GetWindowFlags(window)
                & sys::SDL_WindowFlags::SDL_WINDOW_SHOWN as u32
                != 0,
            display: sys::SDL_GetWindowDisplayIndex(window),
        })
    }
}

/// The mouse buttons that are down now, wherever the mouse is, as SDL's mask.
pub(super) fn global_mouse_buttons(_: &VideoSubsystem) -> u32 {
    // SAFETY: It may be given null for the position.
    unsafe { sys::SDL_GetGlobalMouseState(std::ptr::null_mut(), std::ptr::null_mut()) }
}

/// The id that events have for the joystick at this place in SDL's list.
pub(super) fn joystick_instance(_: &GameControllerSubsystem, device: u32) -> Option<u32> {
    // SAFETY: It takes only a number, and checks it.
    unsafe { sys::SDL_JoystickGetDeviceInstanceID(device as c_int) }.try_into().ok()
}

/// A copy of the socket over which the window's X server or Wayland compositor talks to SDL.
#[cfg(target_os = "linux")]
pub(super) fn connection(video: &VideoSubsystem, window: u32) -> Option<std::os::fd::OwnedFd> {
    let (display, function) = match video.current_video_driver() {
        "x11" => display_and(video, window, c"libX11.so.6", c"XConnectionNumber")?,
        "wayland" => display_and(video, window, c"libwayland-client.so.0", c"wl_display_get_fd")?,
        _ => return None,
    };
    // SAFETY: Both functions have this type, and give a descriptor that is open as long as `video`.
    unsafe {
        let function: unsafe extern "C" fn(*mut c_void) -> c_int = std::mem::transmute(function);
        let descriptor = Some(function(display)).filter(|&descriptor| descriptor >= 0)?;
        std::os::fd::BorrowedFd::borrow_raw(descriptor).try_clone_to_owned().ok()
    }
}

/// Ends this program's suspension of the X server's screensaver, if it has one.
#[cfg(target_os = "linux")]
pub(super) fn resume_x11_screensaver(video: &VideoSubsystem, window: u32) {
    if video.current_video_driver() == "x11"
        && let Some((display, function)) =
            display_and(video, window, c"libXss.so.1", c"XScreenSaverSuspend")
    {
        // SAFETY: The function has this type, and the display is X11's.
        unsafe {
            let suspend: unsafe extern "C" fn(*mut c_void, c_int) = std::mem::transmute(function);
            suspend(display, 0);
        }
    }
}

/// SDL's X11 or Wayland display, and a function of a library that SDL has loaded for it.
#[cfg(target_os = "linux")]
fn display_and(
    _: &VideoSubsystem,
    window: u32,
    library: &std::ffi::CStr,
    function: &std::ffi::CStr,
) -> Option<(*mut c_void, *mut c_void)> {
    // SDL promises that the body is 64 bytes. For both systems it begins with the display.
    let body = [std::ptr::null_mut::<c_void>(); 64 / size_of::<usize>()];
    let mut info = SysWm { version: [2, 28, 0], subsystem: 0, body };
    // SAFETY: SDL checks the window, and `info` is laid out as it expects. The library is only found
    // here, not loaded, so it stays loaded after it is closed.
    unsafe {
        let known =
            sys::SDL_GetWindowWMInfo(sys::SDL_GetWindowFromID(window), (&raw mut info).cast());
        let library = libc::dlopen(library.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        if library.is_null() {
            return None;
        }
        let function = libc::dlsym(library, function.as_ptr());
        libc::dlclose(library);
        (known == sys::SDL_bool::SDL_TRUE && !function.is_null())
            .then_some((info.body[0], function))
    }
}

/// Wakes the loop when another thread pushes an event into SDL's queue.
pub(super) struct PushWatch {
    shared: Arc<Pushes>,
    _video: VideoSubsystem,
}

struct Pushes {
    own_thread: sys::SDL_threadID,
    waker: Waker,
    seen: AtomicBool,
}

impl PushWatch {
    pub(super) fn start(video: &VideoSubsystem, waker: Waker) -> Self {
        // SAFETY: The first call takes nothing. What the second is given lives until `drop` ends the watch.
        unsafe {
            let shared =
                Arc::new(Pushes { own_thread: sys::SDL_ThreadID(), waker, seen: false.into() });
            sys::SDL_AddEventWatch(Some(on_push), Arc::as_ptr(&shared).cast_mut().cast());
            Self { shared, _video: video.clone() }
        }
    }

    /// Says whether there was a push since the last call. SDL tells of one just before it queues it.
    pub(super) fn take_news(&self) -> bool {
        self.shared.seen.swap(false, Ordering::AcqRel)
    }
}

impl Drop for PushWatch {
    fn drop(&mut self) {
        // SAFETY: This is the watch that `start` added. SDL's lock makes this wait for a call under way.
        unsafe {
            sys::SDL_DelEventWatch(Some(on_push), Arc::as_ptr(&self.shared).cast_mut().cast())
        }
    }
}

unsafe extern "C" fn on_push(shared: *mut c_void, _: *mut sys::SDL_Event) -> c_int {
    // SAFETY: SDL passes on what `PushWatch::start` gave it, which any thread may read.
    let (shared, thread) = unsafe { (&*shared.cast::<Pushes>(), sys::SDL_ThreadID()) };
    if thread != shared.own_thread {
        shared.seen.store(true, Ordering::Release);
        shared.waker.wake();
    }
    0
}
