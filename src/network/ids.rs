use std::fmt;

use serde::{Deserialize, Serialize};

/// The number by which files and users know a neuron.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NeuronId(pub u32);

impl fmt::Display for NeuronId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A neuron's place in [`super::Network::neurons`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NeuronIndex(pub u32);

impl NeuronIndex {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// A synapse's place in [`super::Network::synapses`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SynapseIndex(pub u32);

impl SynapseIndex {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct IdTable(Vec<(NeuronId, NeuronIndex)>);

impl IdTable {
    /// Fails with the first id that is used twice.
    pub fn new(ids: impl Iterator<Item = NeuronId>) -> Result<Self, NeuronId> {
        let mut entries: Vec<_> = ids.zip((0..).map(NeuronIndex)).collect();
        entries.sort_unstable();
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(pair[0].0),
            None => Ok(Self(entries)),
        }
    }

    pub fn find(&self, id: NeuronId) -> Option<NeuronIndex> {
        // Most files number their neurons from 0 without gaps, which needs no search.
        let guess = self.0.get(id.0 as usize).filter(|entry| entry.0 == id);
        let search = || self.0.binary_search_by_key(&id, |entry| entry.0).ok().map(|at| &self.0[at]);
        guess.or_else(search).map(|entry| entry.1)
    }
}
