//! The plain parts of charts, on a [`Drawing`](super::drawing::Drawing): scales, axes, colours and contours.

mod axes;
mod colours;
mod contour;
mod scale;

pub use axes::{Axes, LABEL_SIZE, text_ink};
pub use colours::{category, colour_bar, key, ramp};
pub use contour::contour;
pub use scale::{Scale, number};
