//! What a network's accuracy owes to each of its elements.

use rayon::prelude::*;

use super::{Refusal, Survey};
use crate::network::surgery::Part;
use crate::network::{Element, Network, NeuronId};
use crate::sim::Lanes;
use crate::task::answer;

const MAX_ELEMENTS: usize = 5000;
const BLOCK: usize = 2048;
/// No charge gets here in a neuron that has only its pulses.
const OUT_OF_REACH: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Importance {
    /// With everything in place.
    pub accuracy: f64,
    /// Every neuron and synapse, the greatest loss first.
    pub losses: Vec<Loss>,
}

/// What changes when a neuron is silenced or a synapse is cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loss {
    pub element: Element,
    /// Below 0 if the network does better without it.
    pub accuracy: f64,
    /// The samples that turn from right to wrong, and from wrong to right.
    pub spoilt: u32,
    pub mended: u32,
}

impl Importance {
    pub fn new(survey: &Survey) -> Result<Self, Refusal> {
        let labelled = survey.samples().filter(|_| !survey.classes().is_empty());
        let (encoded, silenced) =
            labelled.ok_or_else(|| Refusal::new("accuracy needs a network with a task, and labelled samples"))?;
        let (network, protocol, data) = (survey.network(), encoded.protocol(), encoded.data());
        let elements: Vec<_> = Element::all(network).collect();
        if elements.len() > MAX_ELEMENTS {
            return Err(Refusal(format!("{} elements are beyond the limit of {MAX_ELEMENTS} to rank", elements.len())));
        }
        let whole = without(network, silenced, None)?;
        let mut losses: Vec<_> =
            elements.iter().map(|&element| Loss { element, accuracy: 0.0, spoilt: 0, mended: 0 }).collect();
        let mut right = 0;
        for samples in Vec::from_iter(0..data.len()).chunks(BLOCK) {
            let mut batch = encoded.batch(samples);
            batch.remember(&[&whole]);
            let marks = |network: &Network| -> Vec<bool> {
                let fires = Lanes::new(network).output_fires(&batch, protocol.window.clone());
                let is_right = |(lane, &sample): (usize, &usize)| {
                    protocol.is_right(
                        answer(fires.iter().map(|counts| counts[lane])),
                        data.label(sample).unwrap_or_default(),
                    )
                };
                samples.iter().enumerate().map(is_right).collect()
            };
            let before = marks(&whole);
            right += before.iter().filter(|&&is_right| is_right).count();
            losses.par_iter_mut().try_for_each(|loss| {
                survey.check_cancelled()?;
                for (&before, after) in before.iter().zip(marks(&without(network, silenced, Some(loss.element))?)) {
                    loss.spoilt += u32::from(before && !after);
                    loss.mended += u32::from(after && !before);
                }
                Ok(())
            })?;
        }
        losses
            .iter_mut()
            .for_each(|loss| loss.accuracy = (f64::from(loss.spoilt) - f64::from(loss.mended)) / data.len() as f64);
        losses.sort_by(|a, b| b.accuracy.total_cmp(&a.accuracy).then(b.spoilt.cmp(&a.spoilt)));
        Ok(Self { accuracy: right as f64 / data.len() as f64, losses })
    }
}

/// Lanes know nothing of silencing, so a silenced neuron becomes one that cannot fire.
pub(crate) fn without(network: &Network, silenced: &[NeuronId], element: Option<Element>) -> Result<Network, Refusal> {
    let (mut cut, mut silenced) = (Part::empty(network), silenced.to_vec());
    match element {
        Some(Element::Synapse(synapse)) => cut.synapses[synapse.get()] = true,
        Some(Element::Neuron(neuron)) => silenced.push(network.neuron(neuron).id),
        _ => {}
    }
    let mut draft = cut.cut_from(network);
    draft.synapses.retain(|synapse| !silenced.contains(&synapse.to));
    draft
        .neurons
        .iter_mut()
        .filter(|neuron| silenced.contains(&neuron.id))
        .for_each(|neuron| neuron.threshold = OUT_OF_REACH);
    draft.build().map_err(Refusal::new)
}
