//! The rules as the manual states them, tick by tick and with no cleverness, and random cases to try them on.

use std::collections::BTreeMap;

use nidaviz::network::{Draft, Neuron, NeuronId, Risp, Rules, ScriptValues, SynapseDraft, Tick};
use nidaviz::sim::{Pulse, Run, RunOptions, Simulator, Stimulus};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// A deciding tick and a neuron id.
pub type PlainFire = (Tick, u32);

#[derive(Clone)]
pub struct Case {
    pub draft: Draft,
    pub pulses: Vec<(Tick, u32, f64)>,
    pub silenced: Vec<NeuronId>,
    pub ticks: Tick,
}

pub struct Arrival {
    pub tick: Tick,
    pub neuron: u32,
    pub weight: f64,
    /// `None` for a pulse.
    pub sender: Option<PlainFire>,
}

impl Case {
    /// The seeds range over NIDA and RISP, narrow and wide sums, short and long delays, and quiet and busy runs.
    pub fn random(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (is_nida, discrete) = (seed.is_multiple_of(2), rng.random_bool(0.5));
        let rules = if is_nida {
            Rules::Nida { velocity: *[0.5, 1.0, 3.0].choose(rng).unwrap() }
        } else {
            Rules::Risp(Risp {
                discrete,
                min_potential: *[0.0, -3.0, -1e12].choose(rng).unwrap(),
                threshold_inclusive: rng.random_bool(0.5),
                run_time_inclusive: false,
                fire_like_ravens: rng.random_bool(0.3),
                script_values: ScriptValues::Scaled { factor: 1.0 },
            })
        };
        let unit = if is_nida {
            *[0.1, 0.1, 0.123_456_7, 90.0].choose(rng).unwrap()
        } else if discrete {
            1.0
        } else {
            0.1
        };
        let (count, longest) = (*[1, 5, 30, 70, 400].choose(rng).unwrap(), *[3, 3, 20, 20, 5000].choose(rng).unwrap());
        let ids: Vec<u32> = (0..count).map(|nth| nth * 1000 + rng.random_range(0..1000)).collect();
        let neurons = ids.iter().map(|&id| Neuron {
            id: NeuronId(id),
            position: [(); 3].map(|()| f64::from(rng.random_range(0..6))).into(),
            threshold: unit * f64::from(rng.random_range(-1..9)),
            refractory: if is_nida { rng.random_range(0..4) } else { 0 },
            leaky: !is_nida && rng.random_bool(0.3),
            name: None,
        });
        let neurons = neurons.collect();
        let synapses = (0..count * rng.random_range(0..5)).map(|_| SynapseDraft {
            from: NeuronId(*ids.choose(rng).unwrap()),
            to: NeuronId(*ids.choose(rng).unwrap()),
            weight: unit * f64::from(rng.random_range(-6..10)),
            delay: (!is_nida || rng.random_bool(0.3)).then(|| {
                let most = if rng.random_bool(0.2) { longest } else { 3 };
                rng.random_range(most * 4 / 5..=most)
            }),
        });
        let synapses = synapses.collect();
        let inputs = &ids[..ids.len().div_ceil(3)];
        let pulse =
            |_| (rng.random_range(0..60), *inputs.choose(rng).unwrap(), unit * f64::from(rng.random_range(-3..11)));
        Self {
            pulses: (0..40 + count / 4).map(pulse).collect(),
            silenced: ids.iter().filter(|_| rng.random_bool(0.03)).map(|&id| NeuronId(id)).collect(),
            ticks: if longest > 20 && count <= 30 { 5200 } else { 120 },
            draft: Draft {
                rules,
                neurons,
                synapses,
                inputs: inputs.iter().map(|&id| NeuronId(id)).collect(),
                ..Draft::default()
            },
        }
    }

    pub fn run_fast(&self) -> Run {
        let network = std::sync::Arc::new(self.draft.clone().build().unwrap());
        let pulses = self
            .pulses
            .iter()
            .map(|&(tick, id, value)| Pulse::new(&network, tick.into(), NeuronId(id), value).unwrap());
        let options = RunOptions { ticks: Some(self.ticks), silenced: self.silenced.clone() };
        Simulator::new(network.clone()).unwrap().run(Stimulus::from_pulses(pulses.collect()), &options).unwrap()
    }

    pub fn neuron(&self, id: u32) -> &Neuron {
        self.draft.neurons.iter().find(|neuron| neuron.id.0 == id).unwrap()
    }

    pub fn run_plain(&self) -> (Vec<PlainFire>, Vec<Arrival>) {
        let mut pending: BTreeMap<(Tick, u32), Vec<Arrival>> = BTreeMap::new();
        let (mut pulses, mut synapses) = (self.pulses.clone(), self.draft.synapses.clone());
        // Floats add in this order: pulses by value, then charge by the tick it was sent, its sender's id and its weight.
        pulses.sort_by(|a, b| a.2.total_cmp(&b.2));
        synapses.sort_by(|a, b| a.weight.total_cmp(&b.weight));
        for (tick, neuron, weight) in pulses {
            pending.entry((tick, neuron)).or_default().push(Arrival { tick, neuron, weight, sender: None });
        }
        let (mut fires, mut arrived, mut states) = (Vec::new(), Vec::new(), BTreeMap::new());
        while let Some(((tick, id), arrivals)) = pending.pop_first().filter(|((tick, _), _)| *tick < self.ticks) {
            let (charge, last_fire) = states.entry(id).or_insert((0.0, None));
            if self.decide(self.neuron(id), tick, &arrivals, charge, *last_fire) {
                *last_fire = Some(tick);
                fires.extend((tick + self.draft.rules.report_lag() < self.ticks).then_some((tick, id)));
                for synapse in synapses.iter().filter(|synapse| synapse.from.0 == id) {
                    let (at, neuron) = (tick + self.delay(synapse), synapse.to.0);
                    pending.entry((at, neuron)).or_default().push(Arrival {
                        tick: at,
                        neuron,
                        weight: synapse.weight,
                        sender: Some((tick, id)),
                    });
                }
            }
            arrived.extend(arrivals);
        }
        (fires, arrived)
    }

    fn decide(
        &self,
        neuron: &Neuron,
        tick: Tick,
        arrivals: &[Arrival],
        charge: &mut f64,
        last_fire: Option<Tick>,
    ) -> bool {
        let fires = if let Rules::Risp(risp) = &self.draft.rules {
            let start = if neuron.leaky { 0.0 } else { charge.max(risp.min_potential) };
            *charge = arrivals.iter().fold(start, |sum, arrival| sum + arrival.weight);
            let margin = if risp.threshold_inclusive {
                0.0
            } else if risp.discrete {
                1.0
            } else {
                1e-7
            };
            *charge >= neuron.threshold + margin
        } else {
            let millionths = |value: f64| (value * 1e6).round();
            let total = *charge + arrivals.iter().map(|arrival| millionths(arrival.weight)).sum::<f64>();
            *charge = total.clamp(-1e6, 1e6);
            total > millionths(neuron.threshold) && last_fire.is_none_or(|last| tick > last + neuron.refractory)
        } && !self.silenced.contains(&neuron.id);
        if fires {
            *charge = 0.0;
        }
        fires
    }

    fn delay(&self, synapse: &SynapseDraft) -> Tick {
        synapse.delay.unwrap_or_else(|| {
            let Rules::Nida { velocity } = self.draft.rules else { unreachable!() };
            let length = (self.neuron(synapse.from.0).position - self.neuron(synapse.to.0).position).length();
            ((length / velocity + 0.5) as Tick).max(1)
        })
    }
}

pub fn by_id(run: &Run, log: &nidaviz::sim::Log) -> Vec<PlainFire> {
    let mut fires: Vec<_> = log.fires().map(|fire| (fire.tick, run.network.neuron(fire.neuron).id.0)).collect();
    fires.sort_unstable();
    fires
}
