//! Measuring a NIDA genome by simulating it.

use std::sync::Arc;

use rayon::prelude::*;

use super::Response;
use super::recipe::is_cart_pole;
use crate::analysis::{Causes, Direction, EventGraph, Path, values_of};
use crate::learn::{Genome, Samples, Settings};
use crate::network::{Network, NeuronId, NeuronIndex, Protocol};
use crate::sim::{Fire, Run, RunOptions, Sample, Simulator, Stimulus, Trial};
use crate::task::{CartPole, Classification, DataSet, Encoded, Misfit, Task, answer_of, stimulus};

/// Receptive fields are measured on at most this many samples.
const FIELD_SAMPLES: usize = 256;
/// Trials run this many to a thread at a time.
const BLOCK: usize = 64;

pub(super) struct Nida {
    pub task: Arc<Protocol>,
    velocity: f64,
    data: DataSet,
}

fn misfit(error: impl std::fmt::Display) -> Misfit {
    Misfit(error.to_string())
}

fn simulate(
    network: Arc<Network>,
    samples: impl Iterator<Item = Sample>,
    silenced: Vec<NeuronId>,
) -> Result<Run, Misfit> {
    let trials = samples.map(|sample| stimulus(&network, sample)).collect::<Result<_, _>>()?;
    Simulator::new(network)
        .and_then(|simulator| simulator.run(Stimulus::new(trials), &RunOptions { ticks: None, silenced }))
        .map_err(misfit)
}

fn unlabelled(row: &&[f64]) -> Sample {
    Sample { values: row.to_vec(), ..Sample::default() }
}

impl Nida {
    pub fn new(task: &Protocol, settings: &Settings, samples: &Samples) -> Result<Self, String> {
        settings.check(task).map_err(|error| error.to_string())?;
        let data = samples.to_data().and_then(|data| Encoded::new(task, &data).map(drop).map(|()| data));
        Ok(Self {
            task: Arc::new(task.clone()),
            velocity: settings.space.velocity,
            data: data.map_err(|misfit| misfit.0)?,
        })
    }

    pub fn network(&self, genome: &Genome, name: Option<&str>) -> Result<Network, Misfit> {
        let draft = match name {
            Some(name) => genome.to_named_draft(name, &self.task, self.velocity),
            None => genome.to_draft(&self.task, self.velocity),
        };
        draft.build().map_err(|error| Misfit(format!("this individual is not a sound network: {error}")))
    }

    pub fn run_sample(
        &self,
        network: Arc<Network>,
        samples: &Samples,
        number: usize,
        silenced: Vec<NeuronId>,
    ) -> Result<Run, Misfit> {
        let sample =
            Sample { number: Some(number), label: Some(samples.label(number)), values: samples.row(number).to_vec() };
        simulate(network, std::iter::once(sample), silenced)
    }

    /// All fires, but for an output only those that decide.
    fn telling_fires<'a>(&'a self, network: &'a Network, trial: &'a Trial) -> impl Iterator<Item = Fire> + 'a {
        trial.log.fires().filter(|fire| !network.role(fire.neuron).output || self.task.window.contains(&fire.tick))
    }

    fn response(&self, genome: &Genome, network: &Network, trial: &Trial) -> Response {
        let mut fires = vec![0.0; network.neurons().len()];
        self.telling_fires(network, trial).for_each(|fire| fires[fire.neuron.get()] += 1.0);
        let activity = genome.neurons.iter().map(|neuron| network.find(neuron.id).map_or(0.0, |at| fires[at.get()]));
        Response { activity: activity.collect(), answer: self.task.verdict(answer_of(network, trial)) }
    }

    pub fn respond(&self, genome: &Genome, rows: &[&[f64]]) -> Result<Vec<Response>, Misfit> {
        let network = Arc::new(self.network(genome, None)?);
        let block = |rows: &[&[f64]]| -> Result<Vec<_>, Misfit> {
            let run = simulate(network.clone(), rows.iter().map(unlabelled), Vec::new())?;
            Ok(run.trials.iter().map(|trial| self.response(genome, &network, trial)).collect())
        };
        Ok(rows.par_chunks(BLOCK).map(block).collect::<Result<Vec<_>, _>>()?.concat())
    }

    pub fn unit_errors(&self, genome: &Genome, samples: &Samples, sample: usize) -> Result<Vec<f64>, Misfit> {
        let (network, label) = (Arc::new(self.network(genome, None)?), samples.label(sample));
        let output_errors = |silenced: Vec<NeuronId>| -> Result<Vec<f64>, Misfit> {
            let run = self.run_sample(network.clone(), samples, sample, silenced)?;
            let fires =
                |output: NeuronIndex| self.telling_fires(&network, &run.trials[0]).any(|fire| fire.neuron == output);
            let error =
                |(&output, class): (&NeuronIndex, &String)| f64::from(*class == label) - f64::from(fires(output));
            Ok(network.outputs().iter().zip(&self.task.classes).map(error).collect())
        };
        let (outputs, inputs) = (output_errors(Vec::new())?, network.inputs().len());
        let wrong = |errors: &[f64]| errors.iter().map(|error| error.abs()).sum::<f64>();
        let error = |id: NeuronId| match (id.0 as usize).checked_sub(inputs).map(|nth| outputs.get(nth)) {
            None => Ok(0.0),
            Some(Some(&error)) => Ok(error),
            Some(None) => Ok((wrong(&outputs) - wrong(&output_errors(vec![id])?)).max(0.0)),
        };
        genome.neurons.iter().map(|neuron| error(neuron.id)).collect()
    }

    /// The error is 1 less the fitness that evolution would give.
    pub fn with_error<T>(
        &self,
        like: &Genome,
        work: impl FnOnce(&(dyn Fn(&Genome) -> f64 + Sync)) -> T,
    ) -> Result<T, Misfit> {
        let like = self.network(like, None)?;
        Ok(if is_cart_pole(&self.task) {
            work(&self.error_on(&CartPole::new(&self.task)?, &like))
        } else {
            work(&self.error_on(&Classification::new(&self.task, &self.data, self.data.len())?, &like))
        })
    }

    fn error_on<'a, T: Task>(&'a self, task: &'a T, like: &Network) -> impl Fn(&Genome) -> f64 + Sync + use<'a, T> {
        let mut cases = task.cases(0, 1.0);
        task.expect_children(&mut cases, &[like]);
        move |genome| self.network(genome, None).map_or(1.0, |network| 1.0 - task.fitness(&network, &cases))
    }

    /// By pixel for a scan, and otherwise by input.
    pub fn receptive_fields(
        &self,
        genome: &Genome,
        samples: &Samples,
        units: &[NeuronId],
    ) -> Result<Vec<Vec<f64>>, Misfit> {
        let (network, encoder) = (Arc::new(self.network(genome, None)?), &self.task.encoder);
        let rows: Vec<_> = samples.rows().step_by(samples.len().div_ceil(FIELD_SAMPLES)).collect();
        let run = simulate(network.clone(), rows.iter().map(unlabelled), Vec::new())?;
        let graphs: Vec<_> = run.trials.iter().map(|trial| EventGraph::new(&network, trial)).collect();
        let is_scan = encoder.image_size().is_some();
        let field = |&unit: &NeuronId| {
            let mut shares = vec![0.0; if is_scan { encoder.values() } else { encoder.inputs() }];
            for (trial, graph) in run.trials.iter().zip(&graphs) {
                let fires: Vec<_> =
                    self.telling_fires(&network, trial).filter(|fire| network.neuron(fire.neuron).id == unit).collect();
                let pulses = Path::trace(graph, &fires, Direction::Backward, Causes::Excitatory).pulses();
                let pulses: Vec<_> = pulses.into_iter().map(|(pulse, _)| pulse).collect();
                let is_reached = |&input: &NeuronIndex| pulses.iter().any(|pulse| pulse.neuron == input);
                let marks = if is_scan {
                    values_of(&network, trial, &pulses)
                } else {
                    network.inputs().iter().map(is_reached).collect()
                };
                shares
                    .iter_mut()
                    .zip(marks)
                    .for_each(|(share, is_marked)| *share += f64::from(is_marked) / rows.len() as f64);
            }
            shares
        };
        Ok(units.par_iter().map(field).collect())
    }
}
