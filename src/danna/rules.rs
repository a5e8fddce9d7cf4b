//! What is wrong with an array, cell by cell.

use std::fmt;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Array, Cell, Element, Kind, Port, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// An input port that no output faces.
    LooseInput(Port),
    /// An output port that no input faces.
    LooseOutput(Port),
    NoInput,
    NoOutput,
    ExtraInputs(usize),
    ExtraOutputs(usize),
    /// An input passthru that listens to a neighbour as well.
    FedInput,
    /// A role that this kind of element cannot have.
    WrongRole(Role),
    PassthruLoop {
        length: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub cell: Cell,
    pub flaw: Flaw,
}

impl Flaw {
    /// Whether it leaves the element with no meaning. The others only leave a connection unfinished.
    pub fn is_fatal(self) -> bool {
        !matches!(self, Self::LooseInput(_) | Self::LooseOutput(_) | Self::NoInput | Self::NoOutput)
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LooseInput(port) => write!(f, "the input port {port} meets no output"),
            Self::LooseOutput(port) => write!(f, "the output port {port} meets no input"),
            Self::NoInput => f.write_str("it needs an input port"),
            Self::NoOutput => f.write_str("it needs an output port"),
            Self::ExtraInputs(count) => {
                write!(f, "it has {count} input ports, and only a neuron may have more than one")
            }
            Self::ExtraOutputs(count) => write!(f, "it has {count} output ports, and a synapse has one"),
            Self::FedInput => f.write_str("a passthru has one input, and this array input takes a neighbour's too"),
            Self::WrongRole(Role::Input) => f.write_str("an array input must be a neuron or a passthru"),
            Self::WrongRole(_) => f.write_str("an array output must be a synapse"),
            Self::PassthruLoop { length } => write!(f, "it is in a loop of {length} passthrus"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.cell, self.flaw)
    }
}

impl Array {
    /// Loops come first, then the other fatal faults, then the rest, each by cell.
    pub fn faults(&self) -> Vec<Fault> {
        let own = |(cell, element)| self.flaws(cell, element).map(move |flaw| Fault { cell, flaw });
        let mut faults = self.passthru_loops();
        faults.extend(self.elements().flat_map(own));
        faults.sort_by_key(|fault| !fault.flaw.is_fatal());
        faults
    }

    fn flaws(&self, cell: Cell, element: &Element) -> impl Iterator<Item = Flaw> {
        let (role, is_synapse) = (element.role, matches!(element.kind, Kind::Synapse { .. }));
        let is_wire = !matches!(element.kind, Kind::Neuron { .. });
        // The array's own inputs and outputs may face off its edge.
        let is_outer = move |port, outer: Role| role == outer && self.configuration().beyond(cell, port).is_none();
        let inner_inputs = element.inputs.iter().copied().filter(move |&port| !is_outer(port, Role::Input));
        let inner_outputs = element.outputs.iter().copied().filter(move |&port| !is_outer(port, Role::Output));
        let (inputs, outputs) = (element.inputs.len(), element.outputs.len());
        let is_fed = element.kind == Kind::Passthru && role == Role::Input && self.senders(cell).next().is_some();
        let rules = [
            (role == if is_synapse { Role::Input } else { Role::Output }, Flaw::WrongRole(role)),
            (is_wire && inputs > 1, Flaw::ExtraInputs(inputs)),
            (is_synapse && outputs > 1, Flaw::ExtraOutputs(outputs)),
            (is_fed, Flaw::FedInput),
            (is_wire && inputs == 0 && role != Role::Input, Flaw::NoInput),
            (is_wire && outputs == 0 && role != Role::Output, Flaw::NoOutput),
        ];
        (rules.into_iter().filter_map(|(is_broken, flaw)| is_broken.then_some(flaw)))
            .chain(inner_inputs.filter(move |&port| self.sender(cell, port).is_none()).map(Flaw::LooseInput))
            .chain(inner_outputs.filter(move |&port| self.receiver(cell, port).is_none()).map(Flaw::LooseOutput))
    }

    fn passthru_loops(&self) -> Vec<Fault> {
        let passthrus = self.elements().filter(|(_, element)| element.kind == Kind::Passthru);
        let cells: Vec<Cell> = passthrus.map(|(cell, _)| cell).collect();
        let node = |cell| cells.binary_search(&cell).ok().map(NodeIndex::new);
        let links =
            cells.iter().flat_map(|&from| self.receivers(from).filter_map(move |(_, to)| node(from).zip(node(to))));
        let loops = kosaraju_scc(&DiGraph::<(), ()>::from_edges(links)).into_iter().filter(|members| members.len() > 1);
        let mut faults = Vec::new();
        for members in loops {
            let flaw = Flaw::PassthruLoop { length: members.len() };
            faults.extend(members.into_iter().map(|member| Fault { cell: cells[member.index()], flaw }));
        }
        faults.sort_by_key(|fault| fault.cell);
        faults
    }
}
