use std::ops::Range;

use super::Cell;
use crate::network::Tick;

/// The events of an array's cells, as hardware or another simulator recorded them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordedActivity {
    events: Vec<(Tick, Cell)>,
}

impl RecordedActivity {
    /// Takes events in any order. A cell has at most one in a tick.
    pub fn new(mut events: Vec<(Tick, Cell)>) -> Self {
        events.sort_unstable();
        events.dedup();
        Self { events }
    }

    /// By tick, then cell.
    pub fn events(&self) -> &[(Tick, Cell)] {
        &self.events
    }

    pub fn events_in(&self, span: Range<Tick>) -> &[(Tick, Cell)] {
        let from = &self.events[self.events.partition_point(|&(tick, _)| tick < span.start)..];
        &from[..from.partition_point(|&(tick, _)| tick < span.end)]
    }

    /// The length of a run that holds every event.
    pub fn ticks(&self) -> Tick {
        self.events.last().map_or(0, |&(tick, _)| tick + 1)
    }
}
