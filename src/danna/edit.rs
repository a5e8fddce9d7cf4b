use super::{Array, Cell, CellError, Configuration, Element, Kind, Port, Role};

/// One change to an array.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Fills an empty cell too. An element keeps its role, name and ports.
    Kind(Cell, Kind),
    Role(Cell, Role),
    Name(Cell, String),
    Port(PortEdit),
    Remove(Vec<Cell>),
    /// Moves the elements onto another configuration.
    Configure(Configuration),
    /// Puts another array's elements in place of these, on this configuration.
    Load(Array),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortEdit {
    pub cell: Cell,
    pub port: Port,
    pub as_output: bool,
    pub enabled: bool,
    /// Changes the facing port of the element beyond as well, to make or break the whole connection.
    pub both_ends: bool,
}

impl Array {
    pub fn edited(&self, edit: Edit) -> Result<Self, CellError> {
        let mut array = self.clone();
        match edit {
            Edit::Kind(cell, kind) if self.get(cell).is_none() => array.set(cell, Some(Element::new(kind)))?,
            Edit::Kind(cell, kind) => array.change(cell, |element| element.kind = kind)?,
            Edit::Role(cell, role) => array.change(cell, |element| element.role = role)?,
            Edit::Name(cell, name) => {
                array.change(cell, |element| element.name = (!name.is_empty()).then(|| name.into()))?
            }
            Edit::Port(PortEdit { cell, port, as_output, enabled, both_ends }) => {
                let beyond = self.configuration().beyond(cell, port).filter(|_| both_ends);
                let far_end = beyond.map(|other| (other, port.facing(), !as_output));
                for (cell, port, as_output) in [(cell, port, as_output)].into_iter().chain(far_end) {
                    array.change(cell, |element| {
                        let ports = if as_output { &mut element.outputs } else { &mut element.inputs };
                        ports.remove(&port);
                        ports.extend(enabled.then_some(port));
                    })?;
                }
            }
            Edit::Remove(cells) => cells.into_iter().try_for_each(|cell| array.set(cell, None))?,
            Edit::Configure(configuration) => return self.on(configuration),
            Edit::Load(other) => return other.on(self.configuration()),
        }
        Ok(array)
    }
}
