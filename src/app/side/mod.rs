//! The tabs of the side panel.

mod filter;
mod input;
mod inspect;
mod view;

use egui::Ui;

pub(super) use self::filter::Filter;
pub(super) use self::input::{Input, neighbouring_input};
pub(super) use self::inspect::{Inspect, inspect, start_search, toggle_of};
pub(super) use self::view::Look;
use super::style;
use super::tabs::{Desk, Named, Tab, names, open_tab};

pub(super) fn show(ui: &mut Ui, tabs: &mut [Box<dyn Tab>], desk: &mut Desk) {
    let open = desk.stage.panels().side.as_str();
    if let Some(name) = ui.horizontal_wrapped(|ui| style::tabs(ui, &names(tabs, desk.scene), open)).inner {
        desk.set_panels(|panels| panels.side = name.to_owned());
    }
    ui.add_space(4.0);
    if let Some(tab) = open_tab(tabs, open, desk.scene) {
        egui::ScrollArea::vertical().id_salt(tab.name()).auto_shrink(false).show(ui, |ui| tab.show(ui, desk));
    }
}

pub(super) struct Script;

impl Named for Script {
    fn name(&self) -> &'static str {
        "Script"
    }
}

impl Tab for Script {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        desk.requests.extend(desk.director.show(ui, desk.stage));
    }
}
