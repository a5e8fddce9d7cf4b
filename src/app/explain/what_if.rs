use egui::Ui;

use crate::analysis::{Difference, Removal, first_difference};
use crate::app::job::{Derived, Trial};
use crate::app::tabs::Desk;
use crate::network::{Element, NeuronIndex, Tick};
use crate::scene::{Command, MOST_RUNS, Scene};

#[derive(Default)]
pub(super) struct Section {
    /// Among all events, and among the fires.
    differences: Derived<[Trial; 2], [Option<Difference>; 2]>,
}

impl Section {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (scene, stage) = (desk.scene, desk.stage);
        match scene.selection() {
            Some(element) => drop(ui.horizontal_wrapped(|ui| offer(ui, desk, element))),
            None => drop(ui.weak("Select a neuron, a synapse or an input to run again without it.")),
        }
        let (first, second) = (stage.current().saturating_sub(1), stage.current().max(1));
        let Some(pair) = stage.scenes().get(first..=second) else { return };
        let compare = |pair: &[Trial; 2]| {
            [false, true].map(|only_fires| {
                first_difference(pair.each_ref().map(|Trial(scene)| (scene.network(), scene.trial())), only_fires)
            })
        };
        let Some(differences) = self.differences.get(ui.ctx(), &[0, 1].map(|at| Trial(pair[at].clone())), compare)
        else {
            return drop(ui.spinner());
        };
        for (noun, difference) in ["event", "fire"].into_iter().zip(differences) {
            let Some(Difference { tick, event, is_in_first }) = difference else {
                ui.label(format!("No {noun} differs between runs {} and {}.", first + 1, second + 1));
                continue;
            };
            let run = if *is_in_first { first } else { second };
            ui.label(format!("The first {noun} that differs is {event}, which only run {} has.", run + 1));
            if ui.button(format!("Go to that {noun}")).clicked() {
                let owner = &stage.scenes()[run];
                let neuron =
                    event.find(owner.network(), owner.trial()).ok().map(|found| found[0].place(owner.network()).0);
                desk.send([
                    Command::Run(run + 1),
                    owner.select(neuron.map(Element::Neuron)),
                    Command::Pause,
                    Command::Seek { tick: (*tick).into() },
                ]);
            }
        }
    }
}

fn offer(ui: &mut Ui, desk: &mut Desk, element: Element) {
    let scene = desk.scene;
    let name = element.name(scene.network());
    let verb = if matches!(element, Element::Synapse(_)) { "Cut" } else { "Silence" };
    let mut choices = vec![(format!("{verb} {name}"), Removal::Element(name))];
    if let Element::Neuron(neuron) = element {
        let id = scene.network().neuron(neuron).id;
        choices.extend(
            pulses_near(scene, neuron)
                .map(|tick| (format!("Drop its pulse at {tick}"), Removal::Pulse { neuron: id, tick })),
        );
    }
    for (label, removal) in choices {
        if ui.button(label).on_hover_text("Run again without it, side by side").clicked() {
            // A run that already lacks something is the one to change further.
            desk.send((scene.removed().is_empty() && desk.stage.scenes().len() < MOST_RUNS).then_some(Command::AddRun));
            desk.send([Command::Without(removal)]);
        }
    }
}

/// A neuron's latest pulse and its next.
fn pulses_near(scene: &Scene, neuron: NeuronIndex) -> impl Iterator<Item = Tick> {
    let pulses = if scene.network().role(neuron).input { scene.trial().pulses() } else { &[] };
    let (past, coming) =
        pulses.split_at(pulses.partition_point(|pulse| f64::from(pulse.tick) <= scene.playback().time()));
    let nearest =
        [past.iter().rfind(|pulse| pulse.neuron == neuron), coming.iter().find(|pulse| pulse.neuron == neuron)];
    nearest.into_iter().flatten().map(|pulse| pulse.tick)
}
