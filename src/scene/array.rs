//! What a scene does when its network is a DANNA array's.

use std::sync::Arc;

use super::{CommandError, Panels, Scene};
use crate::danna::{Edit, Translation};
use crate::formats::recorded_run;
use crate::network::Network;
use crate::sim::{Pulse, Run, RunOptions, Simulator, Stimulus, TrialStimulus};

/// The names of the window's view and side tab for arrays.
pub const ARRAY_VIEW: &str = "Grid";
pub const ARRAY_TAB: &str = "Array";

impl Scene {
    pub fn translation(&self) -> Option<Translation<'_>> {
        Translation::of(self.network())
    }

    /// An array opens on its grid, which its network joins if there is a run to watch.
    pub(super) fn suited_panels(&self) -> Option<Panels> {
        let (side, centre) = (ARRAY_TAB.to_owned(), ARRAY_VIEW.to_owned());
        self.translation().map(|_| Panels { side, centre, beside: self.run.fire_count() > 0, ..Panels::default() })
    }

    /// The run of the edited array.
    pub(super) fn array_edited(&mut self, edit: Edit) -> Result<Run, CommandError> {
        let translation =
            self.translation().ok_or_else(|| CommandError::refused("this network is not a DANNA array"))?;
        let network = Arc::new(translation.array().edited(edit).map_err(CommandError::refused)?.translate());
        if let Some(activity) = &self.run.cell_activity {
            let size = Translation::of(&network).map(|edited| edited.array().configuration());
            activity
                .events()
                .iter()
                .try_for_each(|&(_, cell)| size.map_or(Ok(()), |size| size.check(cell)))
                .map_err(|error| CommandError::refused(format_args!("the recorded activity would not fit: {error}")))?;
            return Ok(recorded_run(&network, (**activity).clone(), Some(self.trial().ticks)));
        }
        // An input that one edit takes away gets its pulses back when another restores it.
        let first = self.before_array_edits.get_or_insert_with(|| self.run.clone());
        run_like(first, network)
    }

    pub(super) fn pulse_inputs(&mut self) -> Result<(), CommandError> {
        let pulses = self.network().inputs().iter().map(|&neuron| Pulse { tick: 0, neuron, value: 1.0 });
        self.play_stimulus(Stimulus::from_pulses(pulses.collect()))?;
        Arc::make_mut(&mut self.origin).input = None;
        Ok(())
    }
}

/// Runs a network as an earlier one was run, as far as it has the same inputs and silenced neurons.
fn run_like(earlier: &Run, network: Arc<Network>) -> Result<Run, CommandError> {
    let id = |neuron| earlier.network.neuron(neuron).id;
    let moved = |pulse: &Pulse| Pulse::new(&network, pulse.tick.into(), id(pulse.neuron), pulse.value).ok();
    let trial =
        |trial: TrialStimulus| TrialStimulus::new(trial.pulses().iter().filter_map(moved).collect(), trial.ticks());
    let stimulus = Stimulus::new(earlier.stimulus().into_trials().into_iter().map(trial).collect());
    let silenced = earlier.silenced.iter().map(|&neuron| id(neuron)).filter(|&id| network.find(id).is_some());
    let options = RunOptions { ticks: None, silenced: silenced.collect() };
    Simulator::new(network).and_then(|simulator| simulator.run(stimulus, &options)).map_err(CommandError::refused)
}
