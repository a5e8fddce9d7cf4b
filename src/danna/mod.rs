//! DANNA arrays: grids of elements that are NIDA networks in hardware.
//!
//! An [`Array`] holds whatever fits its grid, so that half-finished work can be edited and saved.
//! [`Array::faults`] lists the rules that it breaks, and [`Array::translate`] gives the network that the
//! simulator runs.

mod activity;
mod array;
mod edit;
mod element;
mod place;
pub mod random;
mod rules;
mod translation;

pub use activity::RecordedActivity;
pub use array::{Array, CellError, Configuration, MAX_SIDE};
pub use edit::{Edit, PortEdit};
pub use element::{Element, Kind, MAX_DELAY, Role};
pub use place::{Cell, Compass, Port};
pub use rules::{Fault, Flaw};
pub use translation::{Stage, Translation};
