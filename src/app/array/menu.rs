//! The right-click menu of a cell, which edits its element.

use egui::{Button, DragValue, Role as WidgetRole, TextEdit, Ui, WidgetInfo, vec2};

use crate::app::style;
use crate::danna::{Array, Cell, Compass, Edit, Element, Kind, MAX_DELAY, Port, PortEdit, Role};
use crate::network::MAX_TICKS;

const WIDTH: f32 = 236.0;
const NEW_KINDS: [(Kind, &str); 3] = [
    (Kind::Neuron { threshold: 0.5 }, "Neuron"),
    (Kind::Synapse { weight: 1.0, delay: 1, refractory: 0 }, "Synapse"),
    (Kind::Passthru, "Passthru"),
];

pub(super) struct Menu {
    pub cell: Option<Cell>,
    ring: u32,
    both_ends: bool,
    /// Values that are being dragged or typed. They become one edit when the user lets go.
    kind: Option<Kind>,
    name: Option<String>,
}

impl Default for Menu {
    fn default() -> Self {
        Self { cell: None, ring: 1, both_ends: false, kind: None, name: None }
    }
}

impl Menu {
    /// Called once the menu has closed, with whatever was typed but not confirmed.
    pub fn finish(&mut self) -> Option<Edit> {
        self.kind = None;
        self.cell.zip(self.name.take()).map(|(cell, name)| Edit::Name(cell, name))
    }

    pub fn show(&mut self, ui: &mut Ui, array: &Array, cell: Cell, edits: &mut Vec<Edit>) {
        let element = array.get(cell);
        ui.set_width(WIDTH);
        ui.strong(format!("Row {}, column {}", cell.row, cell.column));
        let kinds = NEW_KINDS.map(|(kind, name)| (Some(kind.name()), name));
        let chosen = style::choice(ui, element.map(|element| element.kind.name()), &kinds).flatten();
        let is_new =
            |kind: &Kind| Some(kind.name()) == chosen && element.is_none_or(|old| old.kind.name() != kind.name());
        edits.extend(NEW_KINDS.map(|(kind, _)| kind).into_iter().find(is_new).map(|kind| Edit::Kind(cell, kind)));
        let Some(element) = element else { return };

        let roles = [(Role::Input, "Input"), (Role::Hidden, "Hidden"), (Role::Output, "Output")];
        edits.extend(style::choice(ui, element.role, &roles).map(|role| Edit::Role(cell, role)));
        egui::Grid::new("parameters").num_columns(2).min_col_width(82.0).spacing([6.0, 4.0]).show(ui, |ui| {
            edits.extend(self.parameters(ui, element.kind).map(|kind| Edit::Kind(cell, kind)));
            edits.extend(self.name(ui, element).map(|name| Edit::Name(cell, name)));
        });
        ui.separator();
        self.ports(ui, array, element, edits);
    }

    fn parameters(&mut self, ui: &mut Ui, current: Kind) -> Option<Kind> {
        let (mut kind, mut is_held) = (self.kind.take().unwrap_or(current), false);
        let mut row = |name: &str, value: DragValue| {
            let label = ui.label(name);
            is_held |= ui.add(value.update_while_editing(false)).labelled_by(label.id).dragged();
            ui.end_row();
        };
        let charge = |value| DragValue::new(value).range(-1000.0..=1000.0).speed(0.01).max_decimals(6);
        match &mut kind {
            Kind::Neuron { threshold } => row("Threshold", charge(threshold)),
            Kind::Synapse { weight, delay, refractory } => {
                row("Weight", charge(weight));
                row("Delay", DragValue::new(delay).range(1..=MAX_DELAY).speed(0.1));
                row("Refractory", DragValue::new(refractory).range(0..=MAX_TICKS).speed(0.1));
            }
            Kind::Passthru => {}
        }
        self.kind = is_held.then_some(kind);
        (!is_held && kind != current).then_some(kind)
    }

    fn name(&mut self, ui: &mut Ui, element: &Element) -> Option<String> {
        let current = element.name.as_deref().unwrap_or_default();
        let mut name = self.name.take().unwrap_or_else(|| current.to_owned());
        let label = ui.label("Name");
        let field = ui.add(TextEdit::singleline(&mut name).desired_width(f32::INFINITY)).labelled_by(label.id);
        ui.end_row();
        self.name = Some(name).filter(|name| name != current);
        self.name.take_if(|_| !field.has_focus())
    }

    fn ports(&mut self, ui: &mut Ui, array: &Array, element: &Element, edits: &mut Vec<Edit>) {
        let rings = array.configuration().rings();
        self.ring = self.ring.min(rings);
        if rings > 3 {
            ui.add(DragValue::new(&mut self.ring).range(1..=rings).speed(0.1).prefix("Ring "));
        } else if rings > 1 {
            let choices = [(1, "Ring 1"), (2, "Ring 2"), (3, "Ring 3")];
            self.ring = style::choice(ui, self.ring, &choices[..rings as usize]).unwrap_or(self.ring);
        }
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 16.0;
            for as_output in [false, true] {
                edits.extend(self.port_pad(ui, element, as_output).map(Edit::Port));
            }
        });
        ui.checkbox(&mut self.both_ends, "Change the facing port too");
    }

    /// Eight buttons, placed as the ports are round the element.
    fn port_pad(&self, ui: &mut Ui, element: &Element, as_output: bool) -> Option<PortEdit> {
        let (name, enabled) = if as_output { ("out", &element.outputs) } else { ("in", &element.inputs) };
        let (pitch, mut edit) = (vec2(37.0, 25.0), None);
        let (_, pad) = ui.allocate_space(3.0 * pitch - vec2(2.0, 2.0));
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter().text(pad.center(), egui::Align2::CENTER_CENTER, name, font, ui.visuals().weak_text_color());
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(pad).id_salt(name));
        ui.spacing_mut().button_padding.x = 1.0;
        for towards in Compass::ALL {
            let (port, (down, right)) = (Port { ring: self.ring, towards }, towards.step());
            let place = egui::Rect::from_center_size(
                pad.center() + pitch * vec2(right as f32, down as f32),
                pitch - vec2(2.0, 2.0),
            );
            let is_on = enabled.contains(&port);
            let button =
                ui.put(place, Button::new(egui::RichText::new(format!("{towards:?}")).small()).selected(is_on));
            button.widget_info(|| WidgetInfo::selected(WidgetRole::CheckBox, true, is_on, format!("{name} {port}")));
            if button.clicked() {
                edit = self.cell.map(|cell| PortEdit {
                    cell,
                    port,
                    as_output,
                    enabled: !is_on,
                    both_ends: self.both_ends,
                });
            }
        }
        edit
    }
}
