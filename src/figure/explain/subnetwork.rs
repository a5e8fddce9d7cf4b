//! A causality subnetwork, or two in one picture, seen through a scene's camera.

use super::Page;
use super::input::values;
use crate::analysis::{Group, Participation};
use crate::figure::chart::{LABEL_SIZE, category, key, text_ink};
use crate::figure::drawing::{Align2, Drawing, Ink, Pos2, Rect, Style, Text, elided, pos2, vec2};
use crate::network::{Element, NeuronIndex, SynapseIndex};
use crate::scene::{Command, Curve, Palette, Scene};
use crate::text::{counted, grouped};

const MOST_ELEMENTS: usize = 4000;
const INPUT_WIDTH: f32 = 190.0;
/// Groups whose shares differ by this much get their colours in full.
const FULL_CONTRAST: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub group: Group,
    pub participation: Participation,
}

impl Layer {
    pub fn sentence(&self) -> String {
        let Self { group, participation: Participation { traced, runs, .. } } = self;
        format!(
            "For {group}, the events happen in {} of {}.",
            grouped((*traced).into()),
            counted((*runs).into(), "run")
        )
    }
}

/// Takes one layer or two. Also gives the place of each neuron that is drawn.
pub fn subnetwork(page: Page, scene: &Scene, title: &str, layers: &[Layer]) -> (Drawing, Vec<(NeuronIndex, Pos2)>) {
    let (network, palette) = (scene.network(), &page.palette);
    let share = |element| layers.iter().map(|layer| layer.participation.share(element)).fold(0.0, f64::max);
    let synapses = (0..network.synapses().len() as u32).map(|index| Element::Synapse(SynapseIndex(index)));
    let mut elements: Vec<_> =
        synapses.chain(network.neuron_indices().map(Element::Neuron)).map(|one| (share(one), one)).collect();
    elements.sort_by(|a, b| a.0.total_cmp(&b.0));
    let left_out =
        elements.drain(..elements.len().saturating_sub(MOST_ELEMENTS)).filter(|&(share, _)| share > 0.0).count();
    let omission = (left_out > 0)
        .then(|| format!("The {} that take part least are left out.", counted(left_out as u64, "element")));
    let (mut drawing, area) =
        page.begin(title, &layers.iter().map(Layer::sentence).chain(omission).collect::<Vec<_>>());
    let (mut area, legend) = area.split_top_bottom_at_y(area.bottom() - 14.0);
    if let Some(protocol) = network.protocol().filter(|_| area.width() > 2.5 * INPUT_WIDTH) {
        let column;
        (column, area) = area.split_left_right_at_x(area.left() + INPUT_WIDTH);
        draw_inputs(&mut drawing, palette, column, &protocol.encoder, layers);
    }

    let ink = |element, usual| match layers {
        [first, second] => {
            let lead = (first.participation.share(element) - second.participation.share(element)) / FULL_CONTRAST;
            neutral(palette).towards(category(palette, usize::from(lead < 0.0)), lead.abs().min(1.0) as f32)
        }
        _ => Ink::from(usual),
    };
    let mut framed = scene.clone();
    _ = framed.apply(Command::Frame { aspect: area.aspect_ratio(), for_orbit: false });
    let projection = framed.view().camera.projection(glam::vec2(area.width(), area.height()));
    let on_page = |view| projection.pixel(view).map(|pixel| area.min + vec2(pixel.x, pixel.y));
    let size = (area.height() / 500.0).clamp(0.6, 1.6) * (80.0 / network.neurons().len() as f32).powf(0.3).min(1.3);
    let mut neurons = Vec::new();
    drawing.clipped(area, |drawing| {
        for &(share, element) in &elements {
            match element {
                Element::Synapse(index) => {
                    let pieces = if scene.geometry().bends[index.get()] == 0.0 { 1 } else { 12 };
                    let points = Curve::of(&framed, &projection, index).points(pieces).filter_map(on_page);
                    let colour =
                        ink(element, palette.synapse(network.synapse(index).weight)).faded(0.25 + 0.6 * share as f32);
                    drawing.line(
                        points,
                        0.5 + 3.5 * size * share as f32,
                        if share > 0.0 { colour } else { text_ink(palette, 0.07) },
                    );
                }
                Element::Neuron(neuron) => {
                    neurons.push((neuron, share, projection.view(scene.geometry().position(neuron))))
                }
                Element::Subnetwork(_) => {}
            }
        }
        neurons.sort_by(|a, b| b.2.z.total_cmp(&a.2.z));
        for &(neuron, share, view) in &neurons {
            let (Some(at), role) = (on_page(view), network.role(neuron)) else { continue };
            let fill =
                if share > 0.0 { ink(Element::Neuron(neuron), palette.neuron(role)) } else { text_ink(palette, 0.2) };
            let radius = size * (1.8 + 5.2 * share.sqrt() as f32);
            drawing.circle(at, radius, Style::fill(fill).outlined(1.0, palette.ground));
            if role.output && network.outputs().len() <= 16 {
                drawing.text(Text::new(
                    at + vec2(radius + 5.0, 0.0),
                    Align2::LEFT_CENTER,
                    network.neuron(neuron).label(),
                    12.0,
                    palette.text,
                ));
            }
        }
    });
    key(&mut drawing, palette, legend, entries(palette, layers));
    (drawing, neurons.into_iter().filter_map(|(neuron, _, view)| Some((neuron, on_page(view)?))).collect())
}

fn neutral(palette: &Palette) -> Ink {
    Ink::from(palette.ground).towards(palette.text, 0.45)
}

fn entries(palette: &Palette, layers: &[Layer]) -> Vec<(Ink, String)> {
    let colours = match layers {
        [first, second] => vec![
            (category(palette, 0).into(), format!("more in {}", first.group)),
            (neutral(palette), "alike".into()),
            (category(palette, 1).into(), format!("more in {}", second.group)),
        ],
        _ => [
            (palette.input, "input"),
            (palette.hidden, "hidden"),
            (palette.output, "output"),
            (palette.excitatory, "excitatory"),
            (palette.inhibitory, "inhibitory"),
        ]
        .map(|(colour, name)| (colour.into(), name.to_owned()))
        .into(),
    };
    [colours, vec![(Ink::NONE, "size and width: how often it is on the path".into())]].concat()
}

/// For each layer, how often each value's pulse is on the path.
fn draw_inputs(
    drawing: &mut Drawing,
    palette: &Palette,
    column: Rect,
    encoder: &crate::network::Encoder,
    layers: &[Layer],
) {
    let share =
        |layer: &Layer, at: usize| layer.participation.values[at] as f32 / layer.participation.traced.max(1) as f32;
    let most =
        layers.iter().flat_map(|layer| (0..encoder.values()).map(move |at| share(layer, at))).fold(0.01, f32::max);
    let height = (column.height() / layers.len() as f32).min(INPUT_WIDTH + 20.0);
    for (nth, layer) in layers.iter().enumerate() {
        let top = column.top() + height * nth as f32;
        let heading =
            elided(&format!("{}: inputs, up to {:.0}%", layer.group, 100.0 * most), LABEL_SIZE, column.width());
        drawing.text(Text::new(
            pos2(column.left(), top),
            Align2::LEFT_TOP,
            heading,
            LABEL_SIZE,
            text_ink(palette, 0.85),
        ));
        let full = if layers.len() > 1 { category(palette, nth) } else { palette.output };
        let ink = |at| Ink::from(palette.ground).towards(palette.text, 0.05).towards(full, share(layer, at) / most);
        let place = Rect::from_min_size(pos2(column.left(), top + 18.0), vec2(height - 30.0, height - 30.0));
        values(drawing, palette, place, encoder, ink);
    }
}
