//! An array's activity as a table of `tick,row,column`.

use super::Problem;
use super::json::Whole;
use super::source::decode;
use super::table::Table;
use crate::danna::{Cell, Configuration, RecordedActivity};
use crate::network::MAX_TICKS;
use crate::sim::PulseError;

const COLUMNS: [&str; 3] = ["tick", "row", "column"];

/// Whether a file has this table's header.
pub(super) fn is_activity(bytes: &[u8]) -> bool {
    decode(bytes).is_ok_and(|text| Table::open(&text, COLUMNS).is_ok())
}

pub fn parse(bytes: &[u8], configuration: Configuration) -> Result<RecordedActivity, Problem> {
    let text = decode(bytes)?;
    let (mut table, [ticks, rows, columns]) = Table::open(&text, COLUMNS)?;
    if table.column("neuron")?.is_some() {
        return Err(table.header_problem("with \"neuron\" as well as \"row\" and \"column\", this could be a stimulus or recorded activity; remove one or the other"));
    }
    let mut events = Vec::new();
    while let Some(line) = table.next_row()? {
        let (tick, row, column) = (line.count(ticks)?, line.count(rows)?, line.count(columns)?);
        let whole_tick = Whole::from_float(tick).filter(|tick| tick.0 < MAX_TICKS);
        let Whole(tick) = whole_tick.ok_or_else(|| line.problem(PulseError::Tick(tick)))?;
        let cell =
            Whole::from_float(row).zip(Whole::from_float(column)).map(|(row, column)| Cell::new(row.0, column.0));
        let cell = cell.ok_or_else(|| {
            line.problem(format_args!("row {row}, column {column}: rows and columns are whole numbers from 0"))
        })?;
        configuration.check(cell).map_err(|error| line.problem(error))?;
        events.push((tick, cell));
    }
    Ok(RecordedActivity::new(events))
}
