use std::fmt;
use std::sync::Arc;

use super::{Cell, Element, Port};
use crate::text::counted;

/// The most rows, columns or rings.
pub const MAX_SIDE: u32 = 1000;

/// What is fixed when the hardware is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Configuration {
    rows: u32,
    columns: u32,
    rings: u32,
}

impl Configuration {
    pub fn new(rows: u32, columns: u32, rings: u32) -> Result<Self, String> {
        let sizes = [("rows", rows), ("columns", columns), ("rings", rings)];
        match sizes.into_iter().find(|(_, count)| !(1..=MAX_SIDE).contains(count)) {
            Some((name, count)) => Err(format!("an array has 1 to {MAX_SIDE} {name}, not {count}")),
            None => Ok(Self { rows, columns, rings }),
        }
    }

    /// The smallest that holds some elements, as far as any does.
    pub fn holding(elements: &[(Cell, Element)]) -> Self {
        let most = |of: fn(&(Cell, Element)) -> u32| elements.iter().map(of).fold(1, u32::max).min(MAX_SIDE);
        Self {
            rows: most(|(cell, _)| cell.row.saturating_add(1)),
            columns: most(|(cell, _)| cell.column.saturating_add(1)),
            rings: most(|(_, element)| element.reach()),
        }
    }

    pub fn rows(self) -> u32 {
        self.rows
    }

    pub fn columns(self) -> u32 {
        self.columns
    }

    pub fn rings(self) -> u32 {
        self.rings
    }

    pub fn ports(self) -> impl Iterator<Item = Port> {
        (1..=self.rings).flat_map(Port::ring)
    }

    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    pub fn check(self, cell: Cell) -> Result<(), CellError> {
        let (rows, columns) = (counted(self.rows.into(), "row"), counted(self.columns.into(), "column"));
        let outside =
            || CellError::new(cell, format!("it is outside the grid of {rows} and {columns}, counted from 0"));
        if self.contains(cell) { Ok(()) } else { Err(outside()) }
    }

    /// The cell that a port leads to, unless it leads off the grid.
    pub fn beyond(self, cell: Cell, port: Port) -> Option<Cell> {
        let (down, right) = port.towards.step();
        let moved = |at: u32, step: i32| at.checked_add_signed(step * port.ring as i32);
        Some(Cell::new(moved(cell.row, down)?, moved(cell.column, right)?)).filter(|&other| self.contains(other))
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}, {} ports", self.rows, self.columns, 8 * self.rings)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cell}: {cause}")]
pub struct CellError {
    pub cell: Cell,
    pub cause: String,
}

impl CellError {
    pub fn new(cell: Cell, cause: impl fmt::Display) -> Self {
        Self { cell, cause: cause.to_string() }
    }
}

/// A configuration with elements on it. A clone shares each row until that row is edited.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub name: String,
    configuration: Configuration,
    rows: Vec<Arc<Vec<Option<Arc<Element>>>>>,
}

impl Array {
    pub fn empty(name: String, configuration: Configuration) -> Self {
        let row = Arc::new(vec![None; configuration.columns as usize]);
        Self { name, configuration, rows: vec![row; configuration.rows as usize] }
    }

    /// Loads a network's elements onto a configuration.
    pub fn load(
        name: String,
        configuration: Configuration,
        elements: impl IntoIterator<Item = (Cell, Element)>,
    ) -> Result<Self, CellError> {
        let mut array = Self::empty(name, configuration);
        for (cell, element) in elements {
            if let Some(first) = array.get(cell) {
                let kinds = (first.kind.name(), element.kind.name());
                return Err(CellError::new(cell, format_args!("it has two elements, a {} and a {}", kinds.0, kinds.1)));
            }
            array.set(cell, Some(element))?;
        }
        Ok(array)
    }

    /// The same elements on another configuration.
    pub fn on(&self, configuration: Configuration) -> Result<Self, CellError> {
        Self::load(self.name.clone(), configuration, self.elements().map(|(cell, element)| (cell, element.clone())))
    }

    pub fn configuration(&self) -> Configuration {
        self.configuration
    }

    pub fn get(&self, cell: Cell) -> Option<&Element> {
        self.rows.get(cell.row as usize)?.get(cell.column as usize)?.as_deref()
    }

    /// Row by row.
    pub fn elements(&self) -> impl Iterator<Item = (Cell, &Element)> {
        self.rows.iter().zip(0..).flat_map(|(cells, row)| {
            cells
                .iter()
                .zip(0..)
                .filter_map(move |(element, column)| Some((Cell::new(row, column), element.as_deref()?)))
        })
    }

    /// Fills or empties a cell. It refuses only what the configuration cannot hold.
    pub fn set(&mut self, cell: Cell, mut element: Option<Element>) -> Result<(), CellError> {
        self.configuration.check(cell)?;
        if let Some(element) = &mut element {
            element.kind = element.kind.checked().map_err(|cause| CellError::new(cell, cause))?;
            let rings = self.configuration.rings;
            if let Some(port) = element.inputs.iter().chain(&element.outputs).find(|port| port.ring > rings) {
                let has = counted(rings.into(), "ring");
                let cause = format_args!("the port {port} is in ring {}, and the configuration has {has}", port.ring);
                return Err(CellError::new(cell, cause));
            }
        }
        Arc::make_mut(&mut self.rows[cell.row as usize])[cell.column as usize] = element.map(Arc::new);
        Ok(())
    }

    /// Changes the element in a cell, if there is one.
    pub(super) fn change(&mut self, cell: Cell, change: impl FnOnce(&mut Element)) -> Result<(), CellError> {
        let mut element = self.get(cell).cloned();
        element.as_mut().map(change);
        self.set(cell, element)
    }

    /// The cell that takes what `cell` sends through `port`, if its own facing port is an input.
    pub fn receiver(&self, cell: Cell, port: Port) -> Option<Cell> {
        let other = self.configuration.beyond(cell, port)?;
        self.get(other)?.inputs.contains(&port.facing()).then_some(other)
    }

    /// The cell that sends to `cell` through `port`, if its own facing port is an output.
    pub fn sender(&self, cell: Cell, port: Port) -> Option<Cell> {
        let other = self.configuration.beyond(cell, port)?;
        self.get(other)?.outputs.contains(&port.facing()).then_some(other)
    }

    /// Each output port of a cell that meets an input, with the cell that it reaches.
    pub fn receivers(&self, cell: Cell) -> impl Iterator<Item = (Port, Cell)> {
        let ports = self.get(cell).into_iter().flat_map(|element| &element.outputs);
        ports.filter_map(move |&port| Some((port, self.receiver(cell, port)?)))
    }

    /// Each input port of a cell that meets an output, with the cell that it hears from.
    pub fn senders(&self, cell: Cell) -> impl Iterator<Item = (Port, Cell)> {
        let ports = self.get(cell).into_iter().flat_map(|element| &element.inputs);
        ports.filter_map(move |&port| Some((port, self.sender(cell, port)?)))
    }
}
