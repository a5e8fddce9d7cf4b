//! The protocol and settings that suit each task, for users to adjust.

use glam::DVec3;

use super::{LearnError, Settings, Space};
use crate::network::{Axis, Encoder, Feature, Protocol, Tick};
use crate::task::puzzles::{LINES, SYMMETRY, XOR};
use crate::task::{DIGITS, DataSet, Misfit, Values, cart_pole, class_name};

/// A table with more classes than this is most likely labelled by the wrong column.
const MAX_CLASSES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum EncoderKind {
    /// Each value pulses one of several inputs, by the part of its range that it is in
    Bins,
    /// The higher the value, the more pulses
    Rate,
    /// The higher the value, the earlier its one pulse
    Latency,
    /// Each row is a square image, which is read a line at a time
    Scan,
}

/// What a user may want otherwise than a preset has it.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub encoder: Option<EncoderKind>,
    /// The bins, pulses or moments of an encoder.
    pub levels: Option<u32>,
    pub scan_by: Option<Axis>,
    pub interval: Option<Tick>,
    pub ticks: Option<Tick>,
    /// The length of the decision window, which ends with the run.
    pub window: Option<Tick>,
    /// The one class to detect.
    pub class: Option<String>,
    /// Whether to name every class even if there are only two, as an ensemble must.
    pub every_class: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub protocol: Protocol,
    pub settings: Settings,
}

impl Preset {
    /// `name` is that of a built-in task, if the data is its own.
    pub fn for_data(name: Option<&str>, data: &DataSet, choices: &Choices) -> Result<Self, LearnError> {
        let classes = match (&choices.class, data.classes()) {
            (_, all) if all.len() > MAX_CLASSES => {
                return Err(Misfit(format!("{} classes are beyond the limit of {MAX_CLASSES}", all.len())).into());
            }
            (Some(class), _) => vec![class_name(class)],
            (None, all) if choices.every_class || name == Some(LINES) => all.to_vec(),
            // With no pulse nothing can fire, and the pattern of all zeros is symmetric.
            (None, [first, _]) if name == Some(SYMMETRY) => vec![first.clone()],
            (None, [_, second]) => vec![second.clone()],
            (None, all) => all.to_vec(),
        };
        let is_bits = matches!(name, Some(XOR | SYMMETRY));
        let encoder = match (data.values(), choices.encoder) {
            (&Values::Images { width, height, .. }, None | Some(EncoderKind::Scan)) => {
                scan(name, [width, height], 128.0, choices)
            }
            (Values::Images { .. }, _) => return Err(Misfit("images take the scan encoder".into()).into()),
            (Values::Table { .. }, Some(EncoderKind::Scan)) => {
                let side = data.width().isqrt() as u32;
                let brightest = data.features().iter().map(|feature| feature.high).fold(0.0, f64::max);
                scan(name, [side, side], brightest / 2.0, choices)
            }
            (_, None) if is_bits => by_level(EncoderKind::Rate, data.features(), 1, choices),
            (_, kind) => {
                by_level(kind.unwrap_or(EncoderKind::Bins), data.features(), if is_bits { 2 } else { 6 }, choices)
            }
        };
        let mut preset = Self::new(name, encoder, classes, choices);
        if let Values::Table { label_column, .. } = data.values() {
            preset.protocol.label_column.clone_from(label_column);
        }
        Ok(preset)
    }

    pub fn for_cart_pole(choices: &Choices) -> Result<Self, LearnError> {
        let encoder = match choices.encoder.unwrap_or(EncoderKind::Bins) {
            EncoderKind::Scan => return Err(Misfit("a cart and its pole are not an image to scan".into()).into()),
            kind => by_level(kind, cart_pole::features(), 4, choices),
        };
        Ok(Self::new(Some(cart_pole::NAME), encoder, cart_pole::classes(), choices))
    }

    fn new(name: Option<&str>, encoder: Encoder, classes: Vec<String>, choices: &Choices) -> Self {
        let feeding = encoder.steps().saturating_sub(1).saturating_mul(encoder.interval());
        let is_digits = name == Some(DIGITS);
        let ticks = choices.ticks.unwrap_or(if is_digits {
            feeding.saturating_add(50).max(500)
        } else {
            feeding.saturating_add(50)
        });
        let window = choices.window.unwrap_or(if is_digits { 50 } else { 20 });
        let rows = encoder.inputs().max(classes.len()) as f64;
        let small = Settings {
            seed: 0,
            generations: 3000,
            population: 48,
            parents: 8,
            space: Space {
                size: DVec3::new(20.0, rows.min(60.0).max(rows.sqrt().ceil()).max(20.0), rows.sqrt().ceil().max(20.0)),
                granularity: 1.0,
                velocity: 1.0,
            },
            hidden: 30,
            weight_scale: 0.5,
            synapse_cost: if name.is_some() { 1e-3 } else { 2e-4 },
            batch: 2048,
            implants: Vec::new(),
        };
        let settings = match name {
            Some(DIGITS) => Settings {
                generations: 4000,
                population: 8,
                parents: 2,
                space: Space {
                    size: DVec3::splat(4.0 * (rows - 1.0).max(27.0)),
                    granularity: 4.0,
                    velocity: 0.6 * (rows - 1.0).max(27.0) / 27.0,
                },
                hidden: 60,
                weight_scale: 0.25,
                synapse_cost: 1e-4,
                batch: 4096,
                ..small
            },
            Some(cart_pole::NAME) => Settings { generations: 300, synapse_cost: 1e-4, ..small },
            _ => small,
        };
        let window = ticks.saturating_sub(window)..ticks;
        Self {
            protocol: Protocol { name: name.map(str::to_owned), encoder, ticks, window, classes, label_column: None },
            settings,
        }
    }
}

fn scan(name: Option<&str>, [width, height]: [u32; 2], threshold: f64, choices: &Choices) -> Encoder {
    let interval = choices.interval.unwrap_or(if name == Some(DIGITS) { 11 } else { 4 });
    Encoder::Scan { width, height, by: choices.scan_by.unwrap_or(Axis::Columns), interval, threshold }
}

fn by_level(kind: EncoderKind, features: Vec<Feature>, levels: u32, choices: &Choices) -> Encoder {
    let (levels, interval) = (choices.levels.unwrap_or(levels), choices.interval.unwrap_or(2));
    match kind {
        EncoderKind::Rate => Encoder::Rate { features, pulses: levels, interval },
        EncoderKind::Latency => Encoder::Latency { features, steps: levels, interval },
        EncoderKind::Bins | EncoderKind::Scan => Encoder::Bins { features, bins: levels },
    }
}
