//! What the side panel says about a cell.

use egui::Ui;

use crate::app::style;
use crate::danna::{Array, Cell, Kind, Port, Translation};
use crate::text::counted;

pub(super) fn show(ui: &mut Ui, translation: Translation, cell: Option<Cell>) {
    let mut rows = cell.map_or(Vec::new(), |cell| facts(translation, cell));
    rows.push(("Array", translation.array().configuration().to_string()));
    style::facts(ui, "cell", &rows);
    if cell.is_none() {
        ui.weak("Point at a cell for its details, and right-click it to edit it.");
    }
    for fault in translation.faults().iter().filter(|fault| Some(fault.cell) == cell) {
        ui.colored_label(super::panel::fault_ink(ui, fault), format!("Fault: {}", fault.flaw));
    }
}

fn facts(translation: Translation, cell: Cell) -> Vec<(&'static str, String)> {
    let (array, mut rows) = (translation.array(), vec![("Cell", cell.to_string())]);
    let Some(element) = array.get(cell) else { return [rows, vec![("Kind", "empty".into())]].concat() };
    rows.extend(element.name.as_deref().map(|name| ("Name", name.to_owned())));
    rows.extend([("Kind", element.kind.name().to_owned()), ("Role", element.role.name().to_owned())]);
    match element.kind {
        Kind::Neuron { threshold } => rows.push(("Threshold", threshold.to_string())),
        Kind::Synapse { weight, delay, refractory } => rows.extend([
            ("Weight", weight.to_string()),
            ("Delay", counted(delay.into(), "tick")),
            ("Refractory", counted(refractory.into(), "tick")),
        ]),
        Kind::Passthru => {}
    }
    rows.extend(translation.neuron_at(cell).map(|_| ("Neuron id", cell.id().to_string())));
    let inputs = element.inputs.iter().map(|&port| connection(array, cell, port, "from", array.sender(cell, port)));
    let outputs = element.outputs.iter().map(|&port| connection(array, cell, port, "to", array.receiver(cell, port)));
    for (name, lines) in [("Inputs", inputs.collect::<Vec<_>>()), ("Outputs", outputs.collect())] {
        rows.extend(lines.is_empty().then(|| (name, "none".to_owned())));
        rows.extend([name].into_iter().chain(std::iter::repeat("")).zip(lines));
    }
    rows
}

fn connection(array: &Array, cell: Cell, port: Port, way: &str, partner: Option<Cell>) -> String {
    match partner {
        Some(other) => format!("{port} {way} ({}, {})", other.row, other.column),
        None if array.configuration().beyond(cell, port).is_none() => format!("{port} {way} outside"),
        None => format!("{port}, not connected"),
    }
}
