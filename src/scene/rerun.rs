//! Putting another run into a scene while its view stays.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Activity, CommandError, Geometry, Playback, Scene, Shown, Trace, Visibility};
use crate::formats::{ArrayInput, read_stimulus};
use crate::sim::{Run, RunOptions, Simulator, Stimulus};

impl Scene {
    /// Paused at tick 0, with nothing traced.
    pub(super) fn start_trial(&mut self, run: Arc<Run>, number: usize) {
        let selected = self.selection.map(|element| element.name(self.network()));
        let is_new_network = !Arc::ptr_eq(&run.network, &self.run.network);
        let is_new_trial = !Arc::ptr_eq(&run, &self.run) || number != self.trial_number;
        (self.run, self.trial_number, self.trace) = (run, number, None);
        if is_new_network {
            self.geometry = Arc::new(Geometry::new(self.network(), &self.view.folding));
            self.selection = selected.and_then(|name| name.find(self.network()));
            self.refit();
        }
        if is_new_trial {
            self.activity = Arc::new(Activity::new(self.network(), self.trial(), &self.geometry));
            self.shown = Arc::new(Shown::new(self));
        }
        self.playback = Playback::new(self.trial().ticks, self.playback.speed);
        self.suggest_speed();
    }

    /// Keeps the moment, and the path too if its fire still happens.
    pub(super) fn replace_run(&mut self, run: Run) {
        let (before, request) = (self.playback.clone(), self.trace().map(|trace| trace.request));
        let number = self.trial_number.min(run.trials.len() - 1);
        self.start_trial(Arc::new(run), number);
        if let Some(trace) = request.and_then(|request| Trace::new(self, request).ok()) {
            self.show_trace(trace);
        }
        self.playback.resume(&before);
    }

    pub(super) fn reload(&mut self) -> Result<(), CommandError> {
        let run = Self::open((*self.origin).clone())?.run;
        self.before_array_edits = None;
        if run != self.run {
            self.replace_run(Arc::unwrap_or_clone(run));
        }
        Ok(())
    }

    pub(super) fn read_input(&mut self, file: PathBuf) -> Result<(), CommandError> {
        match ArrayInput::read(&file, &self.run.network, self.origin.ticks)? {
            Some(ArrayInput::Activity(run)) => self.play_run(run),
            Some(ArrayInput::Stimulus(stimulus)) => self.play_stimulus(stimulus)?,
            None => self.play_stimulus(read_stimulus(&file, self.network())?)?,
        }
        Arc::make_mut(&mut self.origin).input = Some(file);
        Ok(())
    }

    pub(super) fn play_stimulus(&mut self, stimulus: Stimulus) -> Result<(), CommandError> {
        let silenced = self.run.silenced.iter().map(|&neuron| self.network().neuron(neuron).id).collect();
        let options = RunOptions { ticks: self.origin.ticks, silenced };
        let simulator = Simulator::new(self.run.network.clone()).map_err(CommandError::refused)?;
        self.play_run(simulator.run(stimulus, &options).map_err(CommandError::refused)?);
        Ok(())
    }

    fn play_run(&mut self, run: Run) {
        self.before_array_edits = None;
        // The look that suited a network at rest would hide what its first input does.
        if self.run.fire_count() == 0 && self.view.visibility == Visibility::Full && !self.view.charge_levels {
            (self.view.visibility, self.view.charge_levels) = Self::suited_look(&run);
        }
        self.start_trial(Arc::new(run), 0);
        self.playback.playing = true;
    }
}
