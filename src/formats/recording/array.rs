//! A DANNA array within a recording.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::v1::Failure;
use crate::danna::{Cell, RecordedActivity, Translation};
use crate::formats::danna::{self, ArrayFile, Parts};
use crate::network::{MAX_TICKS, Tick};
use crate::sim::Run;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredArray {
    /// The text of an array file, which has a version of its own.
    file: String,
    /// The tick, row and column of each event that was recorded elsewhere.
    activity: Option<Vec<(Tick, u32, u32)>>,
}

impl StoredArray {
    pub fn of(run: &Run) -> Option<Self> {
        let rows = |activity: &Arc<RecordedActivity>| {
            activity.events().iter().map(|&(tick, cell)| (tick, cell.row, cell.column)).collect()
        };
        let file = danna::text(Translation::of(&run.network)?.array(), Parts::Both);
        Some(Self { file, activity: run.cell_activity.as_ref().map(rows) })
    }

    pub fn complete(self, run: &mut Run) -> Result<(), Failure> {
        let array = ArrayFile::parse(&self.file, "")?.load(None)?;
        let (size, network) = (array.configuration(), array.translate());
        if network.neurons() != run.network.neurons() || network.synapses() != run.network.synapses() {
            return Err("its array does not match its network".into());
        }
        run.network = Arc::new(network);
        if let Some(rows) = self.activity {
            let events: Vec<_> = rows.into_iter().map(|(tick, row, column)| (tick, Cell::new(row, column))).collect();
            if events.iter().any(|&(tick, cell)| tick >= MAX_TICKS || !size.contains(cell)) {
                return Err("its activity does not fit its array".into());
            }
            run.cell_activity = Some(Arc::new(RecordedActivity::new(events)));
        }
        Ok(())
    }
}
