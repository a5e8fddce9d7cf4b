//! What lights a grid at one moment: activity, a traced path, the selection and the pointer.

use std::collections::{BTreeSet, HashSet};

use crate::danna::{Array, Cell, Kind, Stage, Translation};
use crate::network::{SynapseIndex, Tick};
use crate::scene::{Emphasis, Scene, Trace};

/// How brightly a synapse glows while it holds an event, against the moment at which it passes it on.
const HOLDING: f32 = 0.4;

/// How far the paths from a hovered cell are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    None,
    NextNeurons,
    Everything,
}

pub struct Marks {
    columns: u32,
    cells: usize,
    clock: Option<f64>,
    /// For each cell, row by row; empty if there is none.
    glow: Vec<f32>,
    traced: Vec<Emphasis>,
    hovered: Option<Cell>,
    reached: HashSet<Cell>,
    selected: BTreeSet<Cell>,
}

impl Marks {
    pub fn none(translation: Translation) -> Self {
        let size = translation.array().configuration();
        Self {
            columns: size.columns(),
            cells: (size.rows() * size.columns()) as usize,
            clock: None,
            glow: Vec::new(),
            traced: Vec::new(),
            hovered: None,
            reached: HashSet::new(),
            selected: BTreeSet::new(),
        }
    }

    /// The moment and the traced path of a scene whose network is the translation's.
    pub fn of(scene: &Scene, translation: Translation) -> Self {
        Self::none(translation).tracing(scene, translation).playing(scene, translation)
    }

    pub fn tracing(mut self, scene: &Scene, translation: Translation) -> Self {
        if let Some(trace) = scene.trace() {
            self.traced = vec![Emphasis::OffPath; self.cells];
            self.light_path(translation, trace);
        }
        self
    }

    /// After [`Self::tracing`], only the path's own activity shows.
    pub fn playing(mut self, scene: &Scene, translation: Translation) -> Self {
        if scene.trial().ticks > 0 {
            (self.clock, self.glow) = (Some(scene.playback().reading()), vec![0.0; self.cells]);
            self.light_activity(scene, translation);
        }
        self
    }

    pub fn hovering(self, array: &Array, hovered: Option<Cell>, reach: Reach) -> Self {
        let mut reached = HashSet::new();
        let mut open = Vec::from_iter(hovered.filter(|_| reach != Reach::None));
        while let Some(cell) = open.pop() {
            let new = array.receivers(cell).map(|(_, next)| next).filter(|&next| reached.insert(next));
            let is_neuron = |cell| array.get(cell).is_some_and(|element| matches!(element.kind, Kind::Neuron { .. }));
            open.extend(new.filter(|&next| reach == Reach::Everything || !is_neuron(next)));
        }
        Self { hovered, reached, ..self }
    }

    pub fn selecting(self, selected: BTreeSet<Cell>) -> Self {
        Self { selected, ..self }
    }

    pub fn clock(&self) -> Option<f64> {
        self.clock
    }

    /// From 0 to 1.
    pub fn glow(&self, cell: Cell) -> f32 {
        self.glow.get(self.place(cell)).copied().unwrap_or(0.0)
    }

    pub fn has_trace(&self) -> bool {
        !self.traced.is_empty()
    }

    pub fn traced(&self, cell: Cell) -> Emphasis {
        self.traced.get(self.place(cell)).copied().unwrap_or_default()
    }

    pub fn hovered(&self) -> Option<Cell> {
        self.hovered
    }

    /// Whether a path from the hovered cell leads here.
    pub fn is_reached(&self, cell: Cell) -> bool {
        self.reached.contains(&cell)
    }

    pub fn selected(&self) -> &BTreeSet<Cell> {
        &self.selected
    }

    fn place(&self, cell: Cell) -> usize {
        (cell.row * self.columns + cell.column) as usize
    }

    fn light_path(&mut self, translation: Translation, trace: &Trace) {
        let neurons = translation.network().neuron_indices().map(|neuron| translation.cell_of(neuron));
        let synapses = (0..).map(SynapseIndex).zip(&trace.synapses).filter(|(_, on)| **on != Emphasis::OffPath);
        let routes = synapses.flat_map(|(synapse, on)| translation.route(synapse).map(move |cell| (cell, on)));
        for (cell, &emphasis) in neurons.zip(&trace.neurons).chain(routes) {
            let place = self.place(cell);
            self.traced[place] = self.traced[place].max(emphasis);
        }
    }

    fn light_activity(&mut self, scene: &Scene, translation: Translation) {
        let time = scene.playback().time();
        let (rise, fall) = (scene.activity().rise(), 1.5 * scene.activity().afterglow);
        let flash = |tick: Tick| {
            let since = (time - f64::from(tick)) as f32;
            emath::easing::sin_in_out((1.0 - if since < 0.0 { -since / rise } else { since / fall }).max(0.0))
        };
        let recent =
            |back: Tick| ((time - f64::from(fall)) as Tick).saturating_sub(back)..(time + f64::from(rise)) as Tick + 1;
        let mut light = |cell: Cell, level: f32| {
            let place = self.place(cell);
            if self.traced.get(place) != Some(&Emphasis::OffPath) {
                self.glow[place] = self.glow[place].max(level);
            }
        };

        if let Some(recorded) = &scene.run().cell_activity {
            return recorded.events_in(recent(0)).iter().for_each(|&(tick, cell)| light(cell, flash(tick)));
        }
        let (span, log) =
            (recent(translation.longest_stage()), scene.trace().map_or(&scene.trial().log, |trace| &trace.bold.fires));
        log.fires_in(recent(0)).for_each(|fire| light(translation.cell_of(fire.neuron), flash(fire.tick)));
        let mut carry = |sent: Tick, stage: &Stage| {
            let (enters, leaves) = (sent + stage.enters, sent + stage.leaves);
            let held = if time < f64::from(enters) { flash(enters) } else { f32::from(time < f64::from(leaves)) };
            light(stage.cell, flash(leaves).max(HOLDING * held));
        };
        if let Some(trace) = scene.trace() {
            for (sent, synapses) in trace.bold.sent.iter().filter(|(sent, _)| span.contains(sent)) {
                let cells = synapses.clone().flat_map(|index| translation.route(SynapseIndex(index)));
                cells.filter_map(|cell| translation.stage_at(cell)).for_each(|stage| carry(*sent, stage));
            }
        } else {
            for fire in log.fires_in(span) {
                translation
                    .stages_from(translation.cell_of(fire.neuron))
                    .iter()
                    .for_each(|stage| carry(fire.tick, stage));
            }
        }
    }
}

/// For each cell, the ticks at which it fires or passes an event on in the scene's trial.
pub fn events_of(scene: &Scene, translation: Translation, cells: &BTreeSet<Cell>) -> Vec<(Cell, Vec<Tick>)> {
    let mut events: Vec<_> = cells.iter().map(|&cell| (cell, Vec::new())).collect();
    let mut note = |cell: Cell, tick: Tick| {
        if let Some(at) =
            events.binary_search_by_key(&cell, |&(cell, _)| cell).ok().filter(|_| tick < scene.trial().ticks)
        {
            events[at].1.push(tick);
        }
    };
    if let Some(recorded) = &scene.run().cell_activity {
        recorded.events().iter().for_each(|&(tick, cell)| note(cell, tick));
        return events;
    }
    for fire in scene.trial().log.fires() {
        let origin = translation.cell_of(fire.neuron);
        note(origin, fire.tick);
        translation.stages_from(origin).iter().for_each(|stage| note(stage.cell, fire.tick + stage.leaves));
    }
    events
}
