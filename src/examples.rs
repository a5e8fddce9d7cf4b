//! The networks that are built into the program.

use crate::formats::{Source, parse_stimulus};
use crate::sim::{Run, RunOptions, Simulator};

pub struct Example {
    pub name: &'static str,
    network: &'static [u8],
    stimulus: &'static [u8],
}

macro_rules! example {
    ($name:literal, $file:literal) => {
        Example {
            name: $name,
            network: include_bytes!(concat!("../networks/", $file, ".json")),
            stimulus: include_bytes!(concat!("../networks/", $file, ".csv")),
        }
    };
}

/// The first is the one that opens by default.
pub const EXAMPLES: [Example; 2] = [example!("Vertical-line recogniser", "vertical-line"), example!("XOR", "xor")];

impl Example {
    pub fn run(&self) -> anyhow::Result<Run> {
        let network = Source::parse(self.network.to_vec(), self.name)?.network().clone();
        let stimulus = parse_stimulus(self.stimulus, &network)?;
        Ok(Simulator::new(network)?.run(stimulus, &RunOptions::default())?)
    }
}
