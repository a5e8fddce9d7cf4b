//! One reader or writer for each file format.

pub mod dot;
mod error;
pub mod events;
pub mod fires;
mod json;
mod nida;
mod open;
pub mod output;
pub mod recording;
mod script;
mod source;
mod stimulus_table;
mod table;
mod tennlab;

pub use error::{FileError, Problem};
pub use open::{OpenRequest, Opened, caveat};
pub use source::{Source, parse_stimulus, read_stimulus, read_text};
