//! Why a loop ends.

/// Why the loop is over. Once a wait has returned it, every later wait does, so `?` unwinds any depth
/// of nested loops.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The player, the game, a signal or a time limit asked to quit.
    #[error("the game quit")]
    Quit,
    /// [`Handle::abort`](crate::Handle::abort) was called.
    #[error("the game was aborted")]
    Aborted,
    /// A loop on a manual clock waits for something that can never come. The text says what.
    #[error("the loop would wait for ever: {0}")]
    Starved(String),
}

impl Stop {
    /// Whether something went wrong, rather than someone asking to stop.
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Quit | Self::Aborted)
    }
}
