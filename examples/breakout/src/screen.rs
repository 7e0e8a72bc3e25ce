//! Getting pixels into the window, with softbuffer.

use std::num::NonZeroU32;
use std::sync::Arc;

use allegretto::Runtime;
use allegretto::winit::winit::window::Window;
use softbuffer::{Context, SoftBufferError, Surface};

use crate::Error;
use crate::canvas::Canvas;

pub(crate) struct Screen(Surface<Arc<Window>, Arc<Window>>);

impl Screen {
    pub(crate) fn new(window: Arc<Window>) -> Result<Self, Error> {
        Ok(Self(Surface::new(&Context::new(Arc::clone(&window))?, window)?))
    }

    pub(crate) fn request_redraw(&self) {
        self.0.window().request_redraw();
    }

    /// Has `draw` fill the window, and presents that.
    pub(crate) fn show(
        &mut self,
        runtime: &mut Runtime,
        draw: impl FnOnce(&mut Canvas<'_>, &Runtime),
    ) -> Result<(), SoftBufferError> {
        let size = self.0.window().inner_size();
        let (Some(width), Some(height)) =
            (NonZeroU32::new(size.width), NonZeroU32::new(size.height))
        else {
            return Ok(());
        };
        self.0.resize(width, height)?;
        let mut buffer = self.0.buffer_mut()?;
        draw(&mut Canvas::new(&mut buffer, size.into()), runtime);
        runtime.present(|| buffer.present())
    }
}
