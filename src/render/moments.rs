//! Each neuron's nearest fires and its charge level at one tick. Only the settings that need them pay for them.

use bytemuck::{Pod, Zeroable};

use crate::network::{Network, NeuronIndex, Rules, Tick};
use crate::scene::{NEVER, Rule, Scene};
use crate::sim::Levels;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Moment {
    previous_fire: Tick,
    last_fire: Tick,
    next_fire: Tick,
    /// At the end of this tick and of the next, from -1 to 1.
    levels: [i16; 2],
}

/// Follows one trial.
#[derive(Default)]
pub(super) struct Moments {
    replay: Option<Levels>,
    /// The tick of the latest list, whether it has fires, and whether it has levels.
    listed: Option<(Tick, bool, bool)>,
    /// The levels at the end of a tick, kept because play asks for each tick twice.
    known: Option<(Tick, Vec<i16>)>,
}

impl Moments {
    /// `None` if the scene needs no list, or the latest one still holds.
    pub fn refreshed(&mut self, scene: &Scene, tick: Tick) -> Option<Vec<Moment>> {
        let (network, view) = (scene.network(), scene.view());
        let wanted = (tick, view.rule == Rule::Fade || view.recent.is_some(), scene.shows_levels());
        if !(wanted.1 || wanted.2) || self.listed.replace(wanted) == Some(wanted) {
            return None;
        }
        let quiet = Moment { previous_fire: NEVER, last_fire: NEVER, next_fire: NEVER, levels: [0; 2] };
        let mut moments = vec![quiet; network.neurons().len()];
        for (moment, neuron) in moments.iter_mut().zip(network.neuron_indices()).filter(|_| wanted.1) {
            let fires = scene.fire_ticks(neuron);
            let next = fires.partition_point(|&fire| fire <= tick);
            [moment.previous_fire, moment.last_fire, moment.next_fire] =
                [2, 1, 0].map(|back| next.checked_sub(back).and_then(|at| fires.get(at)).copied().unwrap_or(NEVER));
        }
        for ahead in (0..2).filter(|_| wanted.2) {
            let levels = self.levels(scene, tick + ahead as Tick);
            moments.iter_mut().zip(levels).for_each(|(moment, &level)| moment.levels[ahead] = level);
        }
        Some(moments)
    }

    fn levels(&mut self, scene: &Scene, tick: Tick) -> &[i16] {
        let network = scene.network();
        self.known.take_if(|known| known.0 != tick);
        let known = self.known.get_or_insert_with(|| {
            let replay = self.replay.get_or_insert_with(|| Levels::new(network, &scene.run().silenced));
            let charges = replay.after(network, scene.trial(), tick).zip(network.neuron_indices());
            (
                tick,
                charges.map(|(charge, neuron)| (level(network, neuron, charge) * f64::from(i16::MAX)) as i16).collect(),
            )
        });
        &known.1
    }
}

/// 1 at the threshold, 0 with no charge, and -1 when held down as far as the rules allow.
fn level(network: &Network, neuron: NeuronIndex, charge: f64) -> f64 {
    let threshold = network.neuron(neuron).threshold;
    let floor = if let Rules::Risp(risp) = network.rules() { risp.min_potential } else { -1.0 };
    match charge {
        _ if charge >= threshold => 1.0,
        0.0.. => charge / threshold,
        _ => (charge / floor.abs()).max(-1.0),
    }
}
