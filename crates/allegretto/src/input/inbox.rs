//! Input that was pumped and is not in a turn yet.

use std::any::{Any, TypeId, type_name};
use std::time::Duration;

use parking_lot::Mutex;

use super::button::Button;
use super::event::InputEvent;

#[derive(Debug)]
pub(crate) struct Inbox {
    arrivals: Vec<Arrival>,
    /// The type of the game's own events, and its name.
    user_type: (TypeId, &'static str),
    /// Whether the game has so many unread events of its own that more must be refused.
    refusing: bool,
}

#[derive(Debug)]
pub(crate) enum Arrival {
    /// A button went down, this long after the timers started.
    Press(Button, Duration),
    /// Any event but a press.
    Other(InputEvent),
    User(UserEvent),
}

/// One of the game's own events. A backend does not know their type.
///
/// The lock is never contended. It keeps [`Pump`](crate::Pump) `Sync` whatever the type is.
#[derive(Debug)]
pub(crate) struct UserEvent(Mutex<Box<dyn Any + Send>>);

impl UserEvent {
    pub(crate) fn into_value<T: 'static>(self) -> T {
        *self.0.into_inner().downcast().expect("the inbox takes only the game's type")
    }
}

impl Arrival {
    pub(crate) fn event(&self) -> Option<InputEvent> {
        match *self {
            Self::Press(button, _) => Some(InputEvent::Pressed(button)),
            Self::Other(event) => Some(event),
            Self::User(_) => None,
        }
    }
}

impl Inbox {
    /// An inbox for a game whose own events are of type `T`.
    pub(crate) fn new<T: 'static>() -> Self {
        let user_type = (TypeId::of::<T>(), type_name::<T>());
        Self { arrivals: Vec::with_capacity(64), user_type, refusing: false }
    }

    /// `time` is asked for only if the event is a press.
    pub(crate) fn push(&mut self, event: InputEvent, time: impl FnOnce() -> Duration) {
        if let InputEvent::Pressed(button) = event {
            return self.arrivals.push(Arrival::Press(button, time()));
        }
        event.merge_into(&mut self.arrivals, Arrival::Other, |arrival| match arrival {
            Arrival::Other(event) => Some(event),
            _ => None,
        });
    }

    /// Says whether the event was taken.
    #[track_caller]
    pub(crate) fn push_user<T: Send + 'static>(&mut self, value: T) -> bool {
        let (id, name) = self.user_type;
        assert!(
            id == TypeId::of::<T>(),
            "the backend has a user event of type `{}`, and the runtime's are of type `{name}`; \
             set their type with `Builder::recorded_events`",
            type_name::<T>()
        );
        if !self.refusing {
            self.arrivals.push(Arrival::User(UserEvent(Mutex::new(Box::new(value)))));
        }
        !self.refusing
    }

    pub(crate) fn set_refusing(&mut self, refusing: bool) {
        self.refusing = refusing;
    }

    pub(crate) fn len(&self) -> usize {
        self.arrivals.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.arrivals.is_empty()
    }

    /// The events that are not the game's own.
    pub(crate) fn events(&self) -> impl Iterator<Item = InputEvent> {
        self.arrivals.iter().filter_map(Arrival::event)
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Arrival> {
        self.arrivals.drain(..)
    }

    /// Drops what would start something, after the `earlier` arrivals. With `keep_held`, a button
    /// that stays down counts as held.
    pub(crate) fn drop_commands(&mut self, earlier: usize, keep_held: bool) {
        for arrival in self.arrivals.split_off(earlier) {
            match arrival.event() {
                Some(InputEvent::Pressed(button)) if keep_held => {
                    self.arrivals.push(Arrival::Other(InputEvent::Held(button)));
                }
                Some(InputEvent::Released(button)) => {
                    // What went down and up again meanwhile leaves no edge.
                    let held = Some(InputEvent::Held(button));
                    self.arrivals.retain(|other| other.event() != held);
                    self.arrivals.push(arrival);
                }
                Some(event) if event.is_command() => {}
                _ => self.arrivals.push(arrival),
            }
        }
    }
}
