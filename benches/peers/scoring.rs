//! One evolved network on many images: in SIMD lanes, in the event engine, and in Brian2.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use nidaviz::formats::data::{self, Labels};
use nidaviz::formats::output::write_whole;
use nidaviz::formats::{Source, nida};
use nidaviz::network::{Draft, Network, Neuron, NeuronId, SynapseDraft};
use nidaviz::sim::{RunOptions, Simulator, Stimulus};
use nidaviz::task::{Answers, Encoded, answer_of, stimulus};

use crate::Workload;

/// Brian2 is at its best on one large network, so it gets this many copies side by side, each with its image.
const COPIES: usize = 500;

impl Workload<'_> {
    /// All times are for 1,000 images. Ours are on one thread, and include encoding.
    pub fn compare_scoring(&self, images: &Path) -> Result<()> {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("networks/digits/{}.json", self.size));
        let (network, data) =
            (Source::read(&file)?.network().clone(), data::read(images, None, Labels::in_column(None))?);
        let (encoded, simulator) = (Encoded::for_network(&network, &data)?, Simulator::new(network.clone())?);
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        let timed = |work: &dyn Fn() -> Result<Answers>| {
            let began = Instant::now();
            work().map(|answers| (began.elapsed().as_secs_f64() * 1000.0 / data.len() as f64, answers))
        };
        let in_lanes = || timed(&|| Ok(one_thread.install(|| encoded.answers(&[&network]).swap_remove(0))));
        let by_events = |sample| {
            let trial = stimulus(&network, encoded.sample(sample)?)?;
            Ok(answer_of(&network, &simulator.run(Stimulus::new(vec![trial]), &RunOptions::default())?.trials[0]))
        };
        self.compare("score", "event engine", || {
            let (theirs, ours) = (timed(&|| (0..data.len()).map(by_events).collect())?, in_lanes()?);
            ensure!(theirs.1 == ours.1, "the answers differ from the event engine's");
            Ok((theirs.0, ours.0))
        })?;
        self.write_copies(&network, &encoded)?;
        let ticks = encoded.protocol().ticks.to_string();
        self.compare("score", "Brian2", || Ok((self.simulate_nida(&ticks)?.0 * 1000.0 / COPIES as f64, in_lanes()?.0)))
    }

    fn write_copies(&self, network: &Arc<Network>, encoded: &Encoded) -> Result<()> {
        let one = network.to_draft();
        let stride = one.neurons.last().context("no neurons")?.id.0 + 1;
        let (mut all, mut pulses) =
            (Draft { rules: one.rules.clone(), ..Draft::default() }, String::from("tick,neuron,value\n"));
        for copy in 0..COPIES {
            let id = |id: NeuronId| NeuronId(id.0 + copy as u32 * stride);
            all.neurons.extend(one.neurons.iter().map(|neuron| Neuron { id: id(neuron.id), ..neuron.clone() }));
            all.synapses.extend(one.synapses.iter().map(|s| SynapseDraft { from: id(s.from), to: id(s.to), ..*s }));
            all.inputs.extend(one.inputs.iter().copied().map(id));
            for pulse in stimulus(network, encoded.sample(copy)?)?.pulses() {
                writeln!(pulses, "{},{},1", pulse.tick, id(network.neuron(pulse.neuron).id))?;
            }
        }
        let all = all.build()?;
        write_whole(&self.folder.join("nida.json"), |out| nida::write(out, &all))?;
        Ok(std::fs::write(self.folder.join("input.csv"), pulses)?)
    }
}
