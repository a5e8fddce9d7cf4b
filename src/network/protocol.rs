use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Tick;

const MAX_TASK_TICKS: Tick = 100_000;
/// The most pulses that one sample could make.
const MAX_SLOTS: u64 = 1 << 22;

/// How a network is asked a question, and how its answer is read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a task object")]
pub struct Protocol {
    /// For a built-in task, this says where samples come from when no file is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub encoder: Encoder,
    pub ticks: Tick,
    /// The decision window: only output fires in these ticks count.
    pub window: Range<Tick>,
    /// The class that each output stands for.
    pub classes: Vec<String>,
    /// The column that holds the class in a table of samples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label_column: Option<String>,
}

/// How a sample's values become pulses, each of charge 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Encoder {
    /// One line of an image every `interval` ticks. Each pixel of at least `threshold` pulses its input.
    Scan { width: u32, height: u32, by: Axis, interval: Tick, threshold: f64 },
    /// An input for each feature, with from 0 to `pulses` pulses, `interval` ticks apart.
    Rate { features: Vec<Feature>, pulses: u32, interval: Tick },
    /// An input for each feature, with one pulse in one of `steps` moments: the first for the highest value.
    Latency { features: Vec<Feature>, steps: u32, interval: Tick },
    /// `bins` inputs for each feature. The one whose part of the range holds the value pulses at tick 0.
    Bins { features: Vec<Feature>, bins: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    /// From left to right, with an input for each row
    Columns,
    /// From top to bottom, with an input for each column
    Rows,
}

/// A named value. Beyond its range it counts as the nearer end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feature {
    pub name: String,
    pub low: f64,
    pub high: f64,
}

impl Encoder {
    /// Empty for a scan.
    pub fn features(&self) -> &[Feature] {
        match self {
            Self::Scan { .. } => &[],
            Self::Rate { features, .. } | Self::Latency { features, .. } | Self::Bins { features, .. } => features,
        }
    }

    /// The width and height of the images that it takes.
    pub fn image_size(&self) -> Option<[u32; 2]> {
        if let Self::Scan { width, height, .. } = *self { Some([width, height]) } else { None }
    }

    /// The number of values in a sample.
    pub fn values(&self) -> usize {
        self.image_size().map_or(self.features().len(), |[width, height]| width as usize * height as usize)
    }

    pub fn inputs(&self) -> usize {
        match *self {
            Self::Scan { by: Axis::Columns, height: side, .. } | Self::Scan { width: side, .. } => side as usize,
            Self::Bins { bins, .. } => self.features().len() * bins as usize,
            _ => self.features().len(),
        }
    }

    /// What an input stands for, by its place.
    pub fn input_name(&self, input: usize) -> String {
        match self {
            Self::Scan { by: Axis::Columns, .. } => format!("row {input}"),
            Self::Scan { by: Axis::Rows, .. } => format!("column {input}"),
            Self::Bins { features, bins } => {
                format!("{} {}", features[input / *bins as usize].name, input % *bins as usize)
            }
            _ => self.features()[input].name.clone(),
        }
    }

    /// How many moments an input may pulse at. Step k is at the tick k × [`Self::interval`].
    pub fn steps(&self) -> u32 {
        match *self {
            Self::Scan { by: Axis::Columns, width: steps, .. }
            | Self::Scan { height: steps, .. }
            | Self::Rate { pulses: steps, .. }
            | Self::Latency { steps, .. } => steps,
            Self::Bins { .. } => 1,
        }
    }

    pub fn interval(&self) -> Tick {
        match *self {
            Self::Scan { interval, .. } | Self::Rate { interval, .. } | Self::Latency { interval, .. } => interval,
            Self::Bins { .. } => 1,
        }
    }
}

impl Protocol {
    /// Whether a data file gives the two the same samples.
    pub fn reads_data_like(&self, other: &Self) -> bool {
        (&self.name, self.encoder.features(), &self.label_column)
            == (&other.name, other.encoder.features(), &other.label_column)
    }

    /// No answer is the right one for a label that no output stands for.
    pub fn is_right(&self, answer: Option<u32>, label: &str) -> bool {
        answer.map_or_else(
            || self.classes.iter().all(|class| class != label),
            |output| self.classes[output as usize] == label,
        )
    }

    /// An answer in words, given the place of the output that gave it.
    pub fn verdict(&self, answer: Option<u32>) -> String {
        match (answer, self.classes.as_slice()) {
            (Some(output), classes) => classes[output as usize].clone(),
            (None, [only]) => format!("not {only}"),
            (None, _) => "none".into(),
        }
    }

    /// Says why it does not fit a network with these numbers of inputs and outputs.
    pub fn check(&self, inputs: usize, outputs: usize) -> Result<(), String> {
        let Self { encoder, ticks, window, classes, .. } = self;
        let last_pulse = u64::from(encoder.steps().saturating_sub(1)) * u64::from(encoder.interval());
        let is_empty = |feature: &&Feature| !(feature.low <= feature.high && (feature.high - feature.low).is_finite());
        Err(if encoder.inputs() == 0 || encoder.steps() == 0 || encoder.interval() == 0 {
            "the encoder's sizes and interval must be at least 1".into()
        } else if encoder.inputs() != inputs {
            format!("the encoder needs {} inputs, but the network has {inputs}", encoder.inputs())
        } else if inputs as u64 * u64::from(encoder.steps()) > MAX_SLOTS {
            format!("the encoder's inputs times its steps are beyond the limit of {MAX_SLOTS}")
        } else if let Some(Feature { name, low, high }) = encoder.features().iter().find(is_empty) {
            format!("the feature {name:?} cannot run from {low:?} to {high:?}")
        } else if classes.len() != outputs || outputs == 0 {
            format!("it needs a class for each output, but has {} for {outputs}", classes.len())
        } else if *ticks > MAX_TASK_TICKS {
            format!("{ticks} ticks are beyond a task's limit of {MAX_TASK_TICKS}")
        } else if last_pulse >= u64::from(*ticks) {
            format!("the encoder pulses until tick {last_pulse}, but a run has only {ticks} ticks")
        } else if window.is_empty() || window.end > *ticks {
            format!("the window from {} up to {} is not a part of the {ticks} ticks", window.start, window.end)
        } else {
            return Ok(());
        })
    }
}
