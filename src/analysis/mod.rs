//! Questions asked of a finished run.

mod event_graph;
mod path;

pub use event_graph::{Causes, EventGraph, Link};
pub use path::{Direction, FireName, Path, TraceError};
