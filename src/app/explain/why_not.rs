use std::ops::RangeInclusive;

use egui::Ui;

use super::{event_button, save_button};
use crate::analysis::{Event, EventName, EventNames, Refusal, WhyNot};
use crate::app::errand::Errand;
use crate::app::job::{Derived, Trial};
use crate::app::style::number;
use crate::app::tabs::Desk;
use crate::figure::explain::{Page, why_not};
use crate::network::{Element, NeuronIndex, Tick};
use crate::scene::Command;

const MOST_LISTED: usize = 12;
const MOST_TRACED: usize = 200;

type Question = (Trial, NeuronIndex, RangeInclusive<Tick>);

#[derive(Default)]
pub(super) struct Section {
    from: Option<Tick>,
    to: Option<Tick>,
    found: Derived<Question, Result<WhyNot, Refusal>>,
}

impl Section {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (scene, network) = (desk.scene, desk.scene.network());
        let (output, usual) = WhyNot::usual_subject(network, scene.trial());
        let selected = scene
            .selection()
            .and_then(|element| if let Element::Neuron(neuron) = element { Some(neuron) } else { None });
        let Some(neuron) = selected.or(output) else { return drop(ui.weak("Select a neuron.")) };
        ui.label(format!("Why does {} not fire?", network.neuron(neuron).mention()));
        let ticks = self.from.unwrap_or(*usual.start())..=self.to.unwrap_or(*usual.end());
        ui.horizontal(|ui| {
            self.from = number(ui, "From tick", *ticks.start(), 0..=scene.trial().ticks).or(self.from);
            self.to = number(ui, "to tick", *ticks.end(), 0..=scene.trial().ticks).or(self.to);
        });
        let ask =
            |(Trial(scene), neuron, ticks): &Question| WhyNot::new(scene.run(), scene.trial(), *neuron, ticks.clone());
        let found = match self.found.get(ui.ctx(), &(Trial(scene.clone()), neuron, ticks), ask) {
            None => return drop(ui.spinner()),
            Some(Err(refusal)) => return drop(ui.weak(refusal.to_string())),
            Some(Ok(found)) => found,
        };
        ui.label(found.sentences(network).join(" "));
        ui.horizontal_wrapped(|ui| {
            found
                .culprits()
                .iter()
                .take(MOST_LISTED)
                .for_each(|&arrival| event_button(ui, desk, Event::Arrival(arrival)));
            (found.culprits().len() > MOST_LISTED)
                .then(|| ui.weak(format!("and {} earlier", found.culprits().len() - MOST_LISTED)));
        });
        ui.horizontal_wrapped(|ui| {
            if (2..=MOST_TRACED).contains(&found.culprits().len()) && ui.button("Trace them all").clicked() {
                let names = found.culprits().iter().map(|&arrival| EventName::of(Event::Arrival(arrival), network));
                desk.send([Command::Trace(scene.request_for_events(EventNames(names.collect())))]);
            }
            if let Some((step, _)) = found.closest.filter(|_| ui.button("Go to the closest").clicked()) {
                desk.send([
                    scene.select(Some(Element::Neuron(neuron))),
                    Command::Pause,
                    Command::Seek { tick: step.tick.into() },
                ]);
                desk.set_panels(|panels| panels.chart = "Charge".to_owned());
            }
            save_button(ui, desk, "Save the chart…", || {
                let drawing = why_not(Page::of_size(860.0, 400.0, scene.view().palette.colours()), network, found);
                Errand::new("Save the chart as .svg, .pdf or .png", "why-not.svg", move |file| Ok(drawing.save(file)?))
            });
        });
    }
}
