//! The fields that make up a question about many runs.

use egui::{TextEdit, Ui};

use crate::analysis::similarity::{Comparison, Kind};
use crate::analysis::{Causes, EventName, Scope};
use crate::app::explain::path::CAUSES;
use crate::app::explain::study::Question;
use crate::app::style::{number, switch, tabs};
use crate::app::tabs::Desk;
use crate::scene::Scene;

const KINDS: [&str; 4] = ["Causes", "Activity", "Ranking", "Similarity"];
const MEASURES: [(Kind, &str); 4] =
    [(Kind::Output, "Output"), (Kind::Structure, "Structure"), (Kind::Parameters, "Parameters"), (Kind::Flow, "Flow")];
const GROUPS: &str = "all, or some of label=X, label!=X, right, wrong, answered and silent, with commas between";

pub(super) struct Form {
    kind: &'static str,
    group: String,
    against: String,
    events: String,
    causes: Causes,
    class: String,
    stretches: u32,
    percent: f64,
    comparison: Comparison,
    paths: String,
    only_runs_on_show: bool,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            kind: KINDS[0],
            group: String::new(),
            against: String::new(),
            events: String::new(),
            causes: Causes::All,
            class: String::new(),
            stretches: 10,
            percent: 5.0,
            comparison: Comparison::default(),
            paths: String::new(),
            only_runs_on_show: false,
        }
    }
}

impl Form {
    pub fn share(&self) -> f64 {
        self.percent / 100.0
    }

    pub fn show_kinds(&mut self, ui: &mut Ui) {
        self.kind = tabs(ui, &KINDS, self.kind).unwrap_or(self.kind);
    }

    /// Gives the question and the runs that it is about, or what is wrong with a field.
    pub fn show<'a>(&mut self, ui: &mut Ui, desk: &Desk<'a>) -> Result<(Question, &'a [Scene]), &'static str> {
        let (scene, all) = (desk.scene, desk.stage.scenes());
        let question = match self.kind {
            "Causes" => self.causes(ui, scene),
            "Activity" => {
                let class = field(
                    ui,
                    ("Class", "The label whose most active substructure to find"),
                    &mut self.class,
                    "its own",
                    70.0,
                );
                let class = class.map(str::to_owned);
                self.stretches = number(ui, "Stretches of time", self.stretches, 1..=100).unwrap_or(self.stretches);
                self.show_percent(ui);
                Ok(Question::Activity { class, stretches: self.stretches, share: self.share() })
            }
            "Ranking" => {
                ui.weak("The accuracy that is lost when a neuron is silenced or a synapse is cut, and the answers spoilt and mended.");
                Ok(Question::Ranking)
            }
            _ => return self.similarity(ui, all.len()).map(|question| (question, all)),
        };
        question.map(|question| (question, std::slice::from_ref(scene)))
    }

    fn show_percent(&mut self, ui: &mut Ui) {
        self.percent = number(ui, "Top %", self.percent, 1.0..=100.0).unwrap_or(self.percent);
    }

    fn causes(&mut self, ui: &mut Ui, scene: &Scene) -> Result<Question, &'static str> {
        let (has_labels, network) =
            (scene.samples().data.as_ref().is_some_and(|data| !data.classes().is_empty()), scene.network());
        let usual = match network.protocol().map(|protocol| &protocol.classes[..]) {
            Some([only]) if has_labels => format!("label={only}"),
            _ => "all".to_owned(),
        };
        let deciding = EventName::deciding(network).to_string();
        let group = field(ui, ("Group", GROUPS), &mut self.group, &usual, 110.0).unwrap_or(&usual).parse();
        let against = field(ui, ("Against", GROUPS), &mut self.against, "no other", 110.0).map(str::parse);
        let events = field(ui, ("Events", "What to trace in each run"), &mut self.events, &deciding, 100.0)
            .unwrap_or(&deciding)
            .parse();
        pick(ui, &mut self.causes, &CAUSES);
        self.show_percent(ui);
        let groups = [group].into_iter().chain(against).collect::<Result<_, _>>()?;
        Ok(Question::Causes { groups, events: events?, scope: Scope { causes: self.causes, ..Scope::default() } })
    }

    fn similarity(&mut self, ui: &mut Ui, runs: usize) -> Result<Question, &'static str> {
        pick(ui, &mut self.comparison.kind, &MEASURES);
        let Comparison { kind, tolerance, .. } = &mut self.comparison;
        if matches!(kind, Kind::Output | Kind::Flow) {
            *tolerance = number(ui, "Tolerance in ticks", *tolerance, 1.0..=1e6).unwrap_or(*tolerance);
        }
        let words = ("Paths", "Neuron ids for each network, as 3>17>28=3>9>28, with spaces between such sets");
        let paths =
            (*kind == Kind::Flow).then(|| field(ui, words, &mut self.paths, "inputs to outputs", 150.0)).flatten();
        if runs > 1 {
            self.only_runs_on_show =
                switch(ui, self.only_runs_on_show, "Only the runs on show").unwrap_or(self.only_runs_on_show);
        } else {
            ui.weak("Across classes. Open networks beside this one to compare those.");
        }
        let paths = paths.unwrap_or_default().split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        Ok(Question::Similarity {
            comparison: Comparison { paths, ..self.comparison.clone() },
            only_runs_on_show: self.only_runs_on_show && runs > 1,
        })
    }
}

/// Gives its text, unless that is blank.
fn field<'a>(ui: &mut Ui, (name, help): (&str, &str), text: &'a mut String, hint: &str, width: f32) -> Option<&'a str> {
    let label = ui.weak(name);
    ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(width)).labelled_by(label.id).on_hover_text(help);
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn pick<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, options: &[(T, &str)]) {
    options.iter().for_each(|&(value, name)| drop(ui.selectable_value(chosen, value, name)));
}
