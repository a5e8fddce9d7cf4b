//! Which elements can be seen. The shaders decide the same for the picture; this serves picking and labels.

use super::{Activity, Element, Emphasis, Geometry, NEVER, Rule, Scene, Signs, Toggle, View, Visibility};
use crate::network::{Network, NeuronIndex, SynapseIndex, Tick};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Showing {
    /// As the starting state and the rule say.
    #[default]
    Usual,
    Hidden,
    Forced,
}

/// What the filters, the toggles and the folded subnetworks do to each element, for a whole trial.
#[derive(Default)]
pub struct Shown {
    /// All three are empty while everything is as usual.
    neurons: Vec<Showing>,
    synapses: Vec<Showing>,
    subnetworks: Vec<Showing>,
    pub hidden_neurons: usize,
    pub hidden_synapses: usize,
}

impl Shown {
    pub(super) fn new(scene: &Scene) -> Self {
        let (network, geometry, view) = (scene.network(), scene.geometry(), scene.view());
        let filters = &view.filters;
        let is_filtered = view.rule == Rule::HideIdle || filters.busy.is_some() || filters.signs != Signs::Both;
        if !is_filtered && filters.toggles.is_empty() && geometry.subnetworks.entered.is_none() {
            return Self::default();
        }
        let showing = |passes| if passes { Showing::Usual } else { Showing::Hidden };
        let mut shown = Self {
            neurons: network.neuron_indices().map(|neuron| showing(neuron_passes(scene, neuron))).collect(),
            synapses: vec![Showing::Usual; network.synapses().len()],
            subnetworks: vec![Showing::Usual; network.subnetworks().len()],
            ..Self::default()
        };
        filters.toggles.iter().for_each(|toggle| shown.toggle(network, toggle));
        for (state, index) in shown.synapses.iter_mut().zip((0..).map(SynapseIndex)) {
            let synapse = network.synapse(index);
            let has_ends =
                [synapse.source, synapse.target].iter().all(|end| shown.neurons[end.get()] != Showing::Hidden);
            if *state == Showing::Usual {
                *state = showing(has_ends && synapse_passes(network, geometry, scene.activity(), view, index));
            }
        }
        let hidden = |states: &[Showing]| states.iter().filter(|&&state| state == Showing::Hidden).count();
        Self { hidden_neurons: hidden(&shown.neurons), hidden_synapses: hidden(&shown.synapses), ..shown }
    }

    fn toggle(&mut self, network: &Network, toggle: &Toggle) {
        let state = if toggle.visible { Showing::Forced } else { Showing::Hidden };
        let own: Vec<NeuronIndex> = match toggle.element.find(network) {
            None => return,
            Some(Element::Neuron(neuron)) => vec![neuron],
            Some(Element::Subnetwork(index)) => {
                self.subnetworks[index] = state;
                network.subnetworks()[index].neurons.clone()
            }
            Some(Element::Synapse(index)) => {
                self.synapses[index.get()] = state;
                let ends = [network.synapse(index).source, network.synapse(index).target];
                return ends.iter().filter(|_| toggle.neighbours).for_each(|end| self.neurons[end.get()] = state);
            }
        };
        let mut is_own = vec![false; network.neurons().len()];
        own.iter().for_each(|neuron| (is_own[neuron.get()], self.neurons[neuron.get()]) = (true, state));
        for (synapse, showing) in network.synapses().iter().zip(&mut self.synapses) {
            let ends = [synapse.source.get(), synapse.target.get()];
            if toggle.neighbours && ends.iter().any(|&end| is_own[end]) {
                *showing = state;
                ends.into_iter().for_each(|end| self.neurons[end] = state);
            } else if !toggle.visible && ends.iter().any(|&end| is_own[end]) {
                *showing = state;
            }
        }
    }

    pub fn is_all_usual(&self) -> bool {
        self.neurons.is_empty()
    }

    pub fn of(&self, element: Element) -> Showing {
        let state = match element {
            Element::Neuron(neuron) => self.neurons.get(neuron.get()),
            Element::Synapse(synapse) => self.synapses.get(synapse.get()),
            Element::Subnetwork(index) => self.subnetworks.get(index),
        };
        state.copied().unwrap_or_default()
    }
}

fn neuron_passes(scene: &Scene, neuron: NeuronIndex) -> bool {
    let view = scene.view();
    // A neuron that is only ever held down still takes part, so any arrival counts as activity.
    let is_idle = view.rule == Rule::HideIdle && scene.activity().first_arrival[neuron.get()] == NEVER;
    let is_busy = |busy: super::Busy| {
        let (fires, lag) = (scene.fire_ticks(neuron), scene.network().rules().report_lag());
        let within = fires.partition_point(|tick| tick + lag <= busy.to);
        within.saturating_sub(fires.partition_point(|tick| tick + lag < busy.from)) > busy.more_than as usize
    };
    !is_idle && view.filters.busy.is_none_or(is_busy) && scene.geometry().subnetworks.is_in_sight(neuron)
}

fn synapse_passes(
    network: &Network,
    geometry: &Geometry,
    activity: &Activity,
    view: &View,
    index: SynapseIndex,
) -> bool {
    let synapse = network.synapse(index);
    let is_idle = view.rule == Rule::HideIdle && activity.first_fire[synapse.source.get()] == NEVER;
    let has_sign = match view.filters.signs {
        Signs::Both => true,
        Signs::Excitatory => synapse.weight >= 0.0,
        Signs::Inhibitory => synapse.weight < 0.0,
    };
    !is_idle && has_sign && geometry.subnetworks.is_synapse_in_sight(synapse)
}

impl Scene {
    /// [`Shown::of`], but what lies inside a placeholder is hidden too.
    pub fn showing(&self, element: Element) -> Showing {
        let is_folded_away = match element {
            Element::Neuron(neuron) => self.geometry.subnetworks.cube_of(neuron).is_some(),
            Element::Synapse(index) => self.geometry.subnetworks.is_folded_away(self.network().synapse(index)),
            Element::Subnetwork(_) => false,
        };
        if is_folded_away { Showing::Hidden } else { self.shown.of(element) }
    }

    /// How much an element stands out at this moment, or `None` if it cannot be seen.
    pub fn prominence(&self, element: Element) -> Option<Emphasis> {
        let is_in_slab = |point| self.view.slab_planes(self.geometry.extent).is_none_or(|slab| slab.holds(point));
        // A synapse may cross the slab with neither end in it, so its picking tests the place itself.
        if !matches!(element, Element::Synapse(_)) && !is_in_slab(self.place_of(element)) {
            return None;
        }
        match (self.showing(element), element) {
            (Showing::Hidden, _) => None,
            (Showing::Forced, _) | (_, Element::Subnetwork(_)) => Some(Emphasis::Bold),
            (_, Element::Neuron(neuron)) if self.is_recent(neuron) => {
                let on_path = self.trace().map(|trace| trace.neurons[neuron.get()]);
                let first_arrival = f64::from(self.activity.first_arrival[neuron.get()]);
                let reached = self.view.rule == Rule::Reveal && first_arrival <= self.playback.time();
                self.emphasis(on_path, neuron, 0).or((reached && on_path.is_none()).then_some(Emphasis::OffPath))
            }
            (_, Element::Neuron(_)) => None,
            (_, Element::Synapse(index)) => {
                let synapse = self.network().synapse(index);
                let on_path = self.trace().map(|trace| trace.synapses[index.get()]);
                let emphasis = self.emphasis(on_path, synapse.source, synapse.delay);
                emphasis.filter(|_| self.is_recent(synapse.source) && self.is_recent(synapse.target))
            }
        }
    }

    /// Of a neuron, or of a synapse that stays active for `delay` after the neuron fires.
    fn emphasis(&self, on_path: Option<Emphasis>, neuron: NeuronIndex, delay: Tick) -> Option<Emphasis> {
        let (view, time) = (&self.view, self.playback.time());
        let starts_full = view.visibility == Visibility::Full;
        let is_full = || match view.rule {
            Rule::Keep | Rule::HideIdle => starts_full,
            Rule::Reveal => starts_full || f64::from(self.activity.first_fire[neuron.get()]) <= time,
            Rule::Fade => {
                (starts_full && time <= view.fade_after.into())
                    || self.fired_within(neuron, view.fade_after.saturating_add(delay))
            }
        };
        let emphasis = on_path.unwrap_or_else(|| if is_full() { Emphasis::Bold } else { Emphasis::OffPath });
        (emphasis > Emphasis::OffPath || view.visibility != Visibility::Invisible).then_some(emphasis)
    }

    fn is_recent(&self, neuron: NeuronIndex) -> bool {
        self.view.recent.is_none_or(|ticks| self.fired_within(neuron, ticks))
    }

    fn fired_within(&self, neuron: NeuronIndex, ticks: Tick) -> bool {
        let time = self.playback.time() - f64::from(self.network().rules().report_lag());
        let fires = self.fire_ticks(neuron);
        let past = &fires[..fires.partition_point(|&tick| f64::from(tick) <= time)];
        past.last().is_some_and(|&last| time - f64::from(last) <= ticks.into())
    }
}
