//! Cells, and the ports that lead from one to another.

use std::fmt;
use std::str::FromStr;

use super::MAX_SIDE;
use crate::network::NeuronId;

/// Rows count down from 0 at the top, and columns from 0 at the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
}

impl Cell {
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// The id of the cell's neuron. It reads as the row and then three digits of column, in any size of array.
    pub fn id(self) -> NeuronId {
        NeuronId(self.row * MAX_SIDE + self.column)
    }

    pub fn of(id: NeuronId) -> Self {
        Self::new(id.0 / MAX_SIDE, id.0 % MAX_SIDE)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.column)
    }
}

/// Clockwise from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Compass {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

impl Compass {
    pub const ALL: [Self; 8] = [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW];

    /// The change of row and of column in one step.
    pub fn step(self) -> (i32, i32) {
        [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)][self as usize]
    }
}

/// Leads to the cell that lies `ring` steps away. It is written as `NE` in ring 1, and `NE2` in ring 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Port {
    pub ring: u32,
    pub towards: Compass,
}

impl Port {
    pub fn ring(ring: u32) -> [Self; 8] {
        Compass::ALL.map(|towards| Self { ring, towards })
    }

    /// The port of the other cell that faces this one.
    pub fn facing(self) -> Self {
        Self { towards: Compass::ALL[(self.towards as usize + 4) % 8], ..self }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ring {
            1 => write!(f, "{:?}", self.towards),
            ring => write!(f, "{:?}{ring}", self.towards),
        }
    }
}

impl FromStr for Port {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (letters, digits) = text.split_at(text.find(|letter: char| letter.is_ascii_digit()).unwrap_or(text.len()));
        let towards = Compass::ALL.into_iter().find(|towards| format!("{towards:?}").eq_ignore_ascii_case(letters));
        let ring = if digits.is_empty() { Some(1) } else { digits.parse().ok().filter(|&ring| ring > 0) };
        let port = towards.zip(ring).map(|(towards, ring)| Self { ring, towards });
        port.ok_or("a port is N, NE, E, SE, S, SW, W or NW, followed by its ring if that is not 1")
    }
}
