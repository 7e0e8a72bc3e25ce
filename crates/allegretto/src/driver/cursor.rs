//! Hiding the idle cursor.

use std::sync::Arc;

use crate::backend::Backend;

/// Keeps the cursor visible until it is dropped, from
/// [`Runtime::keep_cursor_visible`](crate::Runtime::keep_cursor_visible).
#[derive(Debug)]
#[must_use = "the cursor can hide again when the guard is dropped"]
pub struct CursorGuard {
    _counted: Arc<()>,
}

#[derive(Debug, Default)]
pub(super) struct Cursor {
    hidden: bool,
    guards: Arc<()>,
}

impl Cursor {
    pub(super) fn is_visible(&self) -> bool {
        !self.hidden
    }

    pub(super) fn keep_visible(&mut self, backend: &mut dyn Backend) -> CursorGuard {
        self.show(backend, true);
        CursorGuard { _counted: Arc::clone(&self.guards) }
    }

    pub(super) fn update(&mut self, backend: &mut dyn Backend, mouse_is_idle: bool) {
        self.show(backend, !mouse_is_idle || Arc::strong_count(&self.guards) > 1);
    }

    pub(super) fn show(&mut self, backend: &mut dyn Backend, visible: bool) {
        if visible != self.is_visible() {
            self.hidden = !visible;
            backend.set_cursor_visible(visible);
            tracing::debug!(name: "cursor", target: "allegretto::cursor", visible, "cursor");
        }
    }
}
