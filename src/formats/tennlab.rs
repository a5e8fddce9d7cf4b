//! TENNLab's network JSON.

use glam::DVec3;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::Problem;
use super::error::quoted;
use super::json::Whole;
use crate::network::{Draft, Neuron, Risp, Rules, ScriptValues, SynapseDraft};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a network object")]
pub(super) struct TennlabFile {
    properties: Properties,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    inputs: Vec<Whole>,
    outputs: Vec<Whole>,
    #[serde(rename = "Associated_Data", default)]
    associated_data: Value,
}

#[derive(Deserialize)]
struct Properties {
    node_properties: Vec<Property>,
    edge_properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    index: Whole,
}

#[derive(Deserialize)]
struct Node {
    id: Whole,
    values: Vec<f64>,
    name: Option<Box<str>>,
    coords: Option<Vec<f64>>,
}

#[derive(Deserialize)]
struct Edge {
    from: Whole,
    to: Whole,
    values: Vec<f64>,
}

/// RISP's `proc_params`. Any other key may change how the processor runs, so it lands in `unknown`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RispParams {
    discrete: Option<bool>,
    min_potential: Option<f64>,
    leak_mode: LeakMode,
    threshold_inclusive: Option<bool>,
    run_time_inclusive: bool,
    fire_like_ravens: bool,
    weights: Vec<f64>,
    inputs_from_weights: bool,
    spike_value_factor: Option<f64>,
    max_weight: Option<f64>,
    noisy_stddev: f64,
    stds: Vec<f64>,
    #[serde(flatten)]
    unknown: std::collections::BTreeMap<String, IgnoredAny>,
}

/// Parameters that bound what a trainer may choose, or seed noise that is off.
const INERT_PARAMS: [&str; 5] = ["min_weight", "min_threshold", "max_threshold", "max_delay", "noisy_seed"];

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LeakMode {
    #[default]
    None,
    All,
    Configurable,
}

const PARAMS: &str = "Associated_Data.proc_params";

impl RispParams {
    fn rules(&self) -> Result<Rules, Problem> {
        let unknown = self.unknown.keys().find(|key| !INERT_PARAMS.contains(&key.as_str()));
        let feature = match unknown {
            _ if self.noisy_stddev != 0.0 => Some("noise (\"noisy_stddev\")".to_owned()),
            _ if !self.stds.is_empty() => Some("noise (\"stds\")".to_owned()),
            key => key.map(|key| format!("the processor parameter {}", quoted(key))),
        };
        if let Some(feature) = feature {
            return Ok(Rules::Unsupported { feature });
        }
        let missing = |key: &str| Problem::at(PARAMS, format_args!("{key:?} is missing"));
        let script_values = if self.inputs_from_weights {
            ScriptValues::FromTable {
                weights: Some(self.weights.clone()).filter(|w| !w.is_empty()).ok_or_else(|| missing("weights"))?,
            }
        } else {
            ScriptValues::Scaled {
                factor: self.spike_value_factor.or(self.max_weight).ok_or_else(|| missing("spike_value_factor"))?,
            }
        };
        Ok(Rules::Risp(Risp {
            discrete: self.discrete.ok_or_else(|| missing("discrete"))?,
            min_potential: self.min_potential.ok_or_else(|| missing("min_potential"))?,
            threshold_inclusive: self.threshold_inclusive.unwrap_or(true),
            run_time_inclusive: self.run_time_inclusive,
            fire_like_ravens: self.fire_like_ravens,
            script_values,
        }))
    }
}

/// Where one property lies in the `values` of every node or edge.
struct Column {
    name: &'static str,
    index: Option<usize>,
}

impl Column {
    fn find(properties: &[Property], name: &'static str, required: bool) -> Result<Self, Problem> {
        match properties.iter().find(|property| property.name == name) {
            None if required => Err(Problem::at("Properties", format_args!("RISP needs the property {name:?}"))),
            found => Ok(Self { name, index: found.map(|property| property.index.0 as usize) }),
        }
    }

    fn read(&self, values: &[f64]) -> Result<Option<f64>, String> {
        let value = |index: usize| {
            values.get(index).copied().ok_or_else(|| format!("\"values\" has no entry {index} for {:?}", self.name))
        };
        self.index.map(value).transpose()
    }
}

impl TennlabFile {
    pub fn into_draft(self) -> Result<Draft, Problem> {
        let (rules, params) = self.processor()?;
        let runs = matches!(rules, Rules::Risp(_));
        let Properties { node_properties, edge_properties } = &self.properties;
        let threshold = Column::find(node_properties, "Threshold", runs)?;
        let leak = Column::find(node_properties, "Leak", runs && params.leak_mode == LeakMode::Configurable)?;
        let weight = Column::find(edge_properties, "Weight", runs)?;
        let delay = Column::find(edge_properties, "Delay", runs)?;

        let neuron = |node: &Node| -> Result<Neuron, String> {
            Ok(Neuron {
                id: node.id.id(),
                position: node.position().unwrap_or_default(),
                threshold: threshold.read(&node.values)?.unwrap_or(0.0),
                refractory: 0,
                leaky: match params.leak_mode {
                    LeakMode::Configurable => leak.read(&node.values)?.is_some_and(|leak| leak != 0.0),
                    mode => mode == LeakMode::All,
                },
                name: node.name.clone().filter(|name| !name.is_empty()),
            })
        };
        let synapse = |edge: &Edge| -> Result<SynapseDraft, String> {
            let ticks = delay.read(&edge.values)?.unwrap_or(1.0);
            // Other processors allow delays that RISP does not, and those networks are only shown.
            let ticks = if runs { ticks } else { ticks.round().max(1.0) };
            let delay =
                Whole::from_float(ticks).ok_or_else(|| format!("the delay {ticks} is not a whole number from 1"))?;
            let weight = look_up(&params.weights, weight.read(&edge.values)?.unwrap_or(1.0))?;
            Ok(SynapseDraft { from: edge.from.id(), to: edge.to.id(), weight, delay: Some(delay.0) })
        };
        Ok(Draft {
            name: String::new(),
            rules,
            needs_layout: self.needs_layout(),
            neurons: convert(&self.nodes, "Nodes", neuron)?,
            synapses: convert(&self.edges, "Edges", synapse)?,
            inputs: Whole::ids(self.inputs),
            outputs: Whole::ids(self.outputs),
            ..Draft::default()
        })
    }

    fn processor(&self) -> Result<(Rules, RispParams), Problem> {
        let unsupported = |feature| Ok((Rules::Unsupported { feature }, RispParams::default()));
        match (self.associated_data["other"]["proc_name"].as_str(), &self.associated_data["proc_params"]) {
            (Some(name), _) if name != "risp" => unsupported(format!("the processor {}", quoted(name))),
            (_, Value::Null) => unsupported(format!("an unknown processor ({PARAMS} is missing)")),
            (_, params) => {
                let params: RispParams =
                    serde_path_to_error::deserialize(params).map_err(|error| Problem::at(PARAMS, error))?;
                Ok((params.rules()?, params))
            }
        }
    }

    fn needs_layout(&self) -> bool {
        let mut positions = self.nodes.iter().map(Node::position);
        let first = self.nodes.first().and_then(Node::position);
        positions.clone().any(|position| position.is_none()) || positions.all(|position| position == first)
    }
}

impl Node {
    fn position(&self) -> Option<DVec3> {
        let coords = self.coords.as_ref().filter(|coords| !coords.is_empty())?;
        Some(DVec3::from_array(std::array::from_fn(|axis| coords.get(axis).copied().unwrap_or(0.0))))
    }
}

fn look_up(table: &[f64], value: f64) -> Result<f64, String> {
    if table.is_empty() {
        return Ok(value);
    }
    let entry = Whole::from_float(value).and_then(|index| table.get(index.0 as usize));
    entry.copied().ok_or_else(|| format!("the weight {value} is not an index into the {} \"weights\"", table.len()))
}

fn convert<T, U>(entries: &[T], key: &str, one: impl Fn(&T) -> Result<U, String>) -> Result<Vec<U>, Problem> {
    let placed = |(at, entry)| one(entry).map_err(|cause| Problem::at(format_args!("{key}[{at}]"), cause));
    entries.iter().enumerate().map(placed).collect()
}
