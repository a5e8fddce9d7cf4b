//! The runs that are built into the program.

use std::sync::Arc;

use anyhow::Context;
use glam::UVec3;

use crate::formats::{Source, data, parse_stimulus};
use crate::network::{Draft, random};
use crate::sim::{Pulse, Run, RunOptions, Simulator, Stimulus};
use crate::task::{DIGITS, Encoded, stimulus};

pub struct Example {
    pub name: &'static str,
    pub run: fn() -> anyhow::Result<Run>,
}

const WAVES: &str = "Waves in 10,240 neurons";

/// The first is the one that opens by default.
pub const EXAMPLES: &[Example] = &[
    Example { name: "Detector of 7", run: || reading(include_bytes!("../networks/digits/7.json"), 7) },
    Example {
        name: "Vertical-line recogniser",
        run: || {
            from_files(
                include_bytes!("../networks/vertical-line.json"),
                include_bytes!("../networks/vertical-line.csv"),
            )
        },
    },
    Example {
        name: "XOR",
        run: || from_files(include_bytes!("../networks/xor.json"), include_bytes!("../networks/xor.csv")),
    },
    Example { name: WAVES, run: waves },
    Example {
        name: "Agent with fear and curiosity",
        run: || from_files(include_bytes!("../networks/agent.json"), include_bytes!("../networks/agent.csv")),
    },
    Example {
        name: "Team of six networks",
        run: || from_files(include_bytes!("../networks/team.json"), include_bytes!("../networks/team.csv")),
    },
    Example {
        name: "Array of vertical-line recognisers",
        run: || from_files(include_bytes!("../networks/line-array.json"), include_bytes!("../networks/line-array.csv")),
    },
    Example {
        name: "DANNA serial adder",
        run: || {
            from_files(
                include_bytes!("../networks/serial-adder.danna.json"),
                include_bytes!("../networks/serial-adder.csv"),
            )
        },
    },
];

fn from_files(network: &[u8], stimulus: &[u8]) -> anyhow::Result<Run> {
    let network = Source::parse(network.to_vec(), "example")?.network().clone();
    let stimulus = parse_stimulus(stimulus, &network)?;
    Ok(Simulator::new(network)?.run(stimulus, &RunOptions::default())?)
}

/// An evolved network on one of the built-in digits.
fn reading(network: &[u8], sample: usize) -> anyhow::Result<Run> {
    let network = Source::parse(network.to_vec(), "example")?.network().clone();
    let digits = data::built_in(DIGITS).context("the built-in digits")?;
    let trial = stimulus(&network, Encoded::for_network(&network, &digits)?.sample(sample)?)?;
    Ok(Simulator::new(network)?.run(Stimulus::new(vec![trial]), &RunOptions::default())?)
}

fn waves() -> anyhow::Result<Run> {
    let block = random::block(UVec3::new(40, 16, 16), 10, 1);
    let network = Arc::new(Draft { name: WAVES.to_owned(), ..block }.build()?);
    let volley = |tick| network.inputs().iter().map(move |&neuron| Pulse { tick, neuron, value: 1.0 });
    let stimulus = Stimulus::from_pulses([0, 70, 140].into_iter().flat_map(volley).collect());
    Ok(Simulator::new(network)?.run(stimulus, &RunOptions::default())?)
}
