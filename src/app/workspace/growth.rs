//! The workspace's 3D pane: the NIDA network on show, which grows and rewires as the clock runs.

use egui::Ui;

use super::{Wish, Workspace};
use crate::app::Viewer;
use crate::app::tabs::Desk;
use crate::history::{Parameter, Study, Target};
use crate::scene::{Ancestry, Command, CommandError, Element, Scene, Stage};

pub(super) struct Growth {
    /// Holds the camera until the first network is on show, and for a new fit.
    room: Stage,
    stage: Stage,
    /// The two individuals that the stage lies between, and how far.
    moment: Option<([u64; 2], f64)>,
}

impl Growth {
    fn new(study: &Study) -> Result<Self, CommandError> {
        let room = Stage::from(Ancestry::room(study)?);
        Ok(Self { stage: room.clone(), room, moment: None })
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        let Command::Frame { aspect, .. } = command else { return self.stage.apply(command) };
        let refit = [
            Command::Place(self.stage.scene().view().camera),
            Command::Frame { aspect, for_orbit: true },
            Command::Fit,
        ];
        refit.into_iter().try_for_each(|command| self.room.apply(command))?;
        (self.stage, self.moment) = (self.room.clone(), None);
        Ok(())
    }

    fn show_moment(&mut self, study: &Study, fraction: f64) -> Result<(), CommandError> {
        let step = study.focus().step;
        let pair = [step, (step + 1).min(study.history().last_step())].map(|step| study.shown_at(step));
        let moment = (pair, if pair[0] == pair[1] { 0.0 } else { fraction });
        if self.moment.replace(moment) != Some(moment) {
            self.stage = Ancestry::between(study, self.stage.scene(), pair, moment.1)?;
        }
        Ok(())
    }
}

impl Workspace {
    fn pick_selected(&mut self, scene: &Scene) {
        let id = |neuron| scene.network().neuron(neuron).id;
        match scene.selection() {
            Some(Element::Neuron(neuron)) => self.pick(Target::Unit(id(neuron))),
            Some(Element::Synapse(index)) => {
                let synapse = scene.network().synapse(index);
                self.pick(Target::Parameter(Parameter::Weight(id(synapse.source), id(synapse.target))));
            }
            _ => self.refocus(|focus| focus.unit = None),
        }
    }
}

impl Viewer {
    pub(super) fn show_growth(&mut self, ui: &mut Ui, study: &Study) {
        if let Err(error) = self.try_growth(ui, study) {
            self.workspace.pane = Default::default();
            self.workspace.wishes.push(Wish::Notice(error.to_string()));
        }
    }

    fn try_growth(&mut self, ui: &mut Ui, study: &Study) -> Result<(), CommandError> {
        let mut growth = self.workspace.growth.take().map_or_else(|| Growth::new(study), Ok)?;
        let (response, commands) = self.at_own_desk(&growth.stage, |viewport, desk| viewport.read_input(ui, desk));
        let is_picking = commands.iter().any(|command| matches!(command, Command::Select(_)));
        commands
            .into_iter()
            .chain([Command::Palette(self.workspace.options.palette)])
            .try_for_each(|command| growth.apply(command))?;
        if is_picking {
            self.workspace.pick_selected(growth.stage.scene());
        }
        growth.show_moment(study, self.workspace.clock.fraction())?;
        let scene = growth.stage.scene();
        let unit = study.focus().unit.and_then(|unit| scene.network().find(unit));
        growth.apply(scene.select(unit.map(Element::Neuron)))?;
        self.at_own_desk(&growth.stage, |viewport, desk| viewport.paint(ui, &response, desk));
        self.workspace.growth = Some(growth);
        Ok(())
    }

    /// Lends the viewport to a stage that is not the session's. Also gives the commands that are meant for it.
    fn at_own_desk<R>(
        &mut self,
        stage: &Stage,
        show: impl FnOnce(&mut crate::app::Viewport, &mut Desk) -> R,
    ) -> (R, Vec<Command>) {
        self.at_desk(|panels, desk| {
            let (commands, requests) = Default::default();
            let mut own = Desk {
                stage,
                scene: stage.scene(),
                work: None,
                director: desk.director,
                array: desk.array,
                commands,
                requests,
            };
            (show(panels.viewport, &mut own), own.commands)
        })
    }
}
