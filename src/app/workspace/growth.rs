//! The workspace's 3D pane: the NIDA network on show, which grows and rewires as the clock runs.

use egui::Ui;

use super::Wish;
use crate::app::Viewer;
use crate::app::tabs::Desk;
use crate::history::Study;
use crate::scene::{Ancestry, Command, CommandError, Stage};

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
        if matches!(command, Command::Frame { .. }) {
            self.room.apply(command)?;
            (self.stage, self.moment) = (self.room.clone(), None);
            return Ok(());
        }
        self.stage.apply(command)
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
        commands
            .into_iter()
            .chain([Command::Palette(self.workspace.options.palette)])
            .try_for_each(|command| growth.apply(command))?;
        growth.show_moment(study, self.workspace.clock.fraction())?;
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
