//! The `nida-network` JSON file.

use serde::Deserialize;

use super::Problem;
use super::error::quoted;
use super::json::Whole;
use crate::network::{Draft, Neuron, Rules, SubnetworkDraft, SynapseDraft};

const FORMAT: &str = "nida-network";
const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a network object")]
pub(super) struct NidaFile {
    format: String,
    version: Whole,
    name: Option<String>,
    velocity: Option<f64>,
    neurons: Vec<NeuronEntry>,
    synapses: Vec<SynapseEntry>,
    inputs: Vec<Whole>,
    outputs: Vec<Whole>,
    subnetworks: Option<Vec<SubnetworkEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a neuron object")]
struct NeuronEntry {
    id: Whole,
    position: [f64; 3],
    threshold: f64,
    refractory: Option<Whole>,
    name: Option<Box<str>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a synapse object")]
struct SynapseEntry {
    from: Whole,
    to: Whole,
    weight: f64,
    delay: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a subnetwork object")]
struct SubnetworkEntry {
    name: String,
    kind: String,
    neurons: Vec<Whole>,
}

pub(super) fn check_header(format: &str, version: u32) -> Result<(), Problem> {
    if format != FORMAT {
        Err(Problem::at("\"format\"", format_args!("{} is not {FORMAT:?}", quoted(format))))
    } else if version > VERSION {
        Err(Problem::at("\"version\"", format_args!("{version} is newer than {VERSION}; upgrade nidaviz to open it")))
    } else if version < VERSION {
        Err(Problem::at("\"version\"", format_args!("{version} does not exist; the first is {VERSION}")))
    } else {
        Ok(())
    }
}

impl NidaFile {
    pub fn into_draft(self) -> Result<Draft, Problem> {
        check_header(&self.format, self.version.0)?;
        let neuron = |entry: NeuronEntry| Neuron {
            id: entry.id.id(),
            position: entry.position.into(),
            threshold: entry.threshold,
            refractory: entry.refractory.unwrap_or_default().0,
            leaky: false,
            name: entry.name,
        };
        let synapse = |SynapseEntry { from, to, weight, delay }| SynapseDraft {
            from: from.id(),
            to: to.id(),
            weight,
            delay: delay.map(|delay| delay.0),
        };
        let subnetwork =
            |SubnetworkEntry { name, kind, neurons }| SubnetworkDraft { name, kind, neurons: Whole::ids(neurons) };
        Ok(Draft {
            name: self.name.unwrap_or_default(),
            rules: Rules::Nida { velocity: self.velocity.unwrap_or(1.0) },
            needs_layout: false,
            neurons: self.neurons.into_iter().map(neuron).collect(),
            synapses: self.synapses.into_iter().map(synapse).collect(),
            inputs: Whole::ids(self.inputs),
            outputs: Whole::ids(self.outputs),
            subnetworks: self.subnetworks.into_iter().flatten().map(subnetwork).collect(),
        })
    }
}
