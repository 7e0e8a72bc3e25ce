//! Telling a missing display from an SDL that was built without its driver.

use std::env;

/// Drivers that a system always has a display for. With one of them, no headers were missing.
const NATIVE_DRIVERS: [&str; 4] = ["windows", "cocoa", "uikit", "Android"];

const X11_PACKAGES: &str =
    "libx11-dev libxext-dev libxcursor-dev libxi-dev libxfixes-dev libxrandr-dev";
const WAYLAND_PACKAGES: &str = "libwayland-dev libegl-dev libxkbcommon-dev";

/// Why SDL found no display, and the way out. `cause` is in SDL's words.
pub(super) fn explain(cause: &str) -> String {
    let is_set = |variable: &str| env::var_os(variable).is_some_and(|value| !value.is_empty());
    explain_with(cause, &Vec::from_iter(sdl2::video::drivers()), is_set)
}

fn explain_with(cause: &str, drivers: &[&str], is_set: impl Fn(&str) -> bool) -> String {
    let [lacks_x11, lacks_wayland] = ["x11", "wayland"].map(|driver| !drivers.contains(&driver));
    let (missing, packages) = match (lacks_x11, lacks_wayland) {
        _ if NATIVE_DRIVERS.iter().any(|driver| drivers.contains(driver)) => {
            return format!("there is no display ({cause}); run headless");
        }
        (true, true) => ("X11 and Wayland", format!("{X11_PACKAGES} {WAYLAND_PACKAGES}")),
        (true, false) if is_set("DISPLAY") => ("X11", X11_PACKAGES.into()),
        (false, true) if is_set("WAYLAND_DISPLAY") => ("Wayland", WAYLAND_PACKAGES.into()),
        _ => {
            return format!(
                "there is no display ({cause}); set DISPLAY or WAYLAND_DISPLAY, or run headless"
            );
        }
    };
    format!(
        "SDL was built without the {missing} headers; install them (on Debian: {packages}), \
         run `cargo clean -p sdl2-sys` (with `--release` for a release build), and build again"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_driver_is_blamed_only_when_it_is_the_one_that_is_needed() {
        for (drivers, variable, expected) in [
            (&["offscreen", "dummy"][..], "DISPLAY", "without the X11 and Wayland headers"),
            (&["KMSDRM", "offscreen"], "", "libxext-dev"),
            (&["wayland"], "DISPLAY", "without the X11 headers"),
            (&["x11"], "WAYLAND_DISPLAY", "without the Wayland headers"),
            (&["x11"], "DISPLAY", "(why); set DISPLAY"),
            (&["x11"], "", "(why); set DISPLAY"),
            (&["x11", "wayland"], "WAYLAND_DISPLAY", "(why); set DISPLAY"),
            (&["windows", "offscreen"], "DISPLAY", "(why); run headless"),
        ] {
            let message = explain_with("why", drivers, |name| name == variable);
            assert!(message.contains(expected), "{drivers:?}: {message}");
            assert_ne!(message.contains("cargo clean -p sdl2-sys"), message.contains("(why)"));
        }
    }
}
