//! The small data sets that are built in.

use super::{DataSet, Misfit, Values};

pub const XOR: &str = "xor";
pub const SYMMETRY: &str = "symmetry";
pub const LINES: &str = "lines";

/// `None` if no puzzle has this name.
pub fn named(name: &str) -> Option<DataSet> {
    let data = match name {
        XOR => bits(2, |bits| if bits[0] == bits[1] { "0" } else { "1" }),
        SYMMETRY => bits(6, |bits| if bits.iter().eq(bits.iter().rev()) { "symmetric" } else { "asymmetric" }),
        LINES => lines(),
        _ => return None,
    };
    data.ok()
}

/// Every pattern of some bits, in counting order.
fn bits(count: u8, class: fn(&[f64]) -> &'static str) -> Result<DataSet, Misfit> {
    let pattern = |number: u32| (0..count).rev().map(move |bit| f64::from(number >> bit & 1));
    let cells: Vec<_> = (0..1 << count).flat_map(pattern).collect();
    let labels: Vec<_> = cells.chunks(count.into()).map(class).collect();
    let columns = ('a'..).take(count.into()).map(String::from).collect();
    DataSet::new(Values::Table { columns, cells, label_column: None }, &labels)
}

/// The eight full rows and columns of a 4x4 image, and then each with one stray pixel.
fn lines() -> Result<DataSet, Misfit> {
    let is_on = |line: usize, pixel: usize| if line < 4 { pixel / 4 == line } else { pixel % 4 == line - 4 };
    let strays = (0..8).flat_map(|line| (0..16).filter(move |&at| !is_on(line, at)).map(move |at| (line, Some(at))));
    let images = (0..8).map(|line| (line, None)).chain(strays);
    let draw = |(line, stray)| (0..16).map(move |at| if is_on(line, at) || stray == Some(at) { 255 } else { 0 });
    let labels: Vec<_> = images.clone().map(|(line, _)| if line < 4 { "horizontal" } else { "vertical" }).collect();
    DataSet::new(Values::Images { width: 4, height: 4, pixels: images.flat_map(draw).collect() }, &labels)
}
