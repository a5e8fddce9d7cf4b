//! Questions asked of a finished run.

mod event_graph;
mod fire_name;
mod path;

pub use event_graph::{Causes, EventGraph};
pub use fire_name::{FireName, TraceError};
pub use path::{Direction, Link, Path};
