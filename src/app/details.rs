//! What there is to say about a neuron, a synapse, or the whole network.

use egui::Ui;

use super::style::{facts, heading};
use crate::network::{Network, NeuronIndex, Rules};
use crate::scene::{Command, Element, Scene};
use crate::sim::Fire;
use crate::text::{counted, grouped};

/// What takes a pass over the log to find, kept while the same neuron stays selected.
pub(super) struct SelectionFacts {
    pub neuron: NeuronIndex,
    trial: usize,
    pub fires: Vec<Fire>,
    incoming: usize,
}

impl SelectionFacts {
    pub fn update(known: Option<Self>, scene: &Scene) -> Option<Self> {
        let Element::Neuron(neuron) = scene.selection()? else { return None };
        let trial = scene.trial_number();
        known.filter(|known| (known.neuron, known.trial) == (neuron, trial)).or_else(|| {
            let own = scene.trial().log.ticks().filter(|(_, fired)| fired.binary_search(&neuron).is_ok());
            let incoming = scene.network().synapses().iter().filter(|synapse| synapse.target == neuron).count();
            Some(Self { neuron, trial, fires: own.map(|(tick, _)| Fire { tick, neuron }).collect(), incoming })
        })
    }
}

/// "7", or "out (7)" if it has a name.
pub(super) fn neuron_name(network: &Network, neuron: NeuronIndex) -> String {
    let neuron = network.neuron(neuron);
    neuron.name.as_ref().map_or_else(|| neuron.id.to_string(), |name| format!("{name} ({})", neuron.id))
}

pub(super) fn show(ui: &mut Ui, scene: &Scene, selected: Option<&SelectionFacts>, commands: &mut Vec<Command>) {
    let Some(element) = scene.selection() else {
        heading(ui, "Network");
        return facts(ui, "network", &network_facts(scene));
    };
    let (title, mut rows) = describe(scene, element);
    rows.extend(selected.map(|selected| {
        ("Synapses", format!("{} in, {} out", selected.incoming, scene.network().outgoing(selected.neuron).len()))
    }));
    heading(ui, &title);
    facts(ui, "selection", &rows);
    let Some(selected) = selected else { return };
    let tick = |fire: &Fire| fire.shown_tick(scene.network());
    let next = selected.fires.partition_point(|fire| f64::from(tick(fire)) <= scene.playback().time());
    ui.horizontal_wrapped(|ui| {
        for fire in selected.fires.iter().skip(next.saturating_sub(1)).take(2) {
            let button = ui.button(format!("Trace fire at {}", tick(fire)));
            commands.extend(button.clicked().then(|| Command::Trace(scene.request_for(*fire))));
        }
    });
}

pub(super) fn tooltip(ui: &mut Ui, scene: &Scene, element: Element) {
    let (title, rows) = describe(scene, element);
    ui.strong(title);
    facts(ui, "hovered", &rows);
}

fn describe(scene: &Scene, element: Element) -> (String, Vec<(&'static str, String)>) {
    let network = scene.network();
    match element {
        Element::Neuron(index) => {
            let neuron = network.neuron(index);
            let mut rows =
                vec![("Role", network.role(index).name().to_owned()), ("Threshold", neuron.threshold.to_string())];
            match network.rules() {
                Rules::Nida { .. } => rows.push(("Refractory", counted(neuron.refractory.into(), "tick"))),
                Rules::Risp(_) => rows.push(("Leaks", if neuron.leaky { "yes" } else { "no" }.to_owned())),
                Rules::Unsupported { .. } => {}
            }
            if network.has_positions() {
                rows.push(("Position", neuron.position.to_array().map(|at| (at as f32).to_string()).join(", ")));
            }
            let fires = grouped(scene.activity().fire_counts[index.get()].into());
            rows.push(("Fires", if scene.run().silenced.contains(&index) { "silenced".to_owned() } else { fires }));
            (format!("Neuron {}", neuron_name(network, index)), rows)
        }
        Element::Synapse(index) => {
            let synapse = network.synapse(index);
            let rows = vec![
                ("From", neuron_name(network, synapse.source)),
                ("To", neuron_name(network, synapse.target)),
                ("Weight", synapse.weight.to_string()),
                ("Delay", counted(synapse.delay.into(), "tick")),
                ("Charges sent", grouped(scene.activity().fire_counts[synapse.source.get()].into())),
            ];
            ("Synapse".to_owned(), rows)
        }
    }
}

fn network_facts(scene: &Scene) -> Vec<(&'static str, String)> {
    let (network, count) = (scene.network(), |count: usize| grouped(count as u64));
    vec![
        ("Rules", network.rules().name().to_owned()),
        ("Neurons", count(network.neurons().len())),
        ("Inputs, outputs", format!("{} and {}", count(network.inputs().len()), count(network.outputs().len()))),
        ("Synapses", count(network.synapses().len())),
        ("Positions", if network.has_positions() { "from the file" } else { "laid out by flow" }.to_owned()),
        ("Ticks", grouped(scene.trial().ticks.into())),
        ("Fires", count(scene.trial().log.len())),
    ]
}
