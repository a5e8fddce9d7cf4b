//! A question about many runs, and its answer, which is worked out in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::{Context, Pos2};

use crate::analysis::similarity::{Comparison, Matrix};
use crate::analysis::{EventNames, Group, Hotspot, Importance, Participation, Refusal, Scope, Statistics, Survey};
use crate::app::job::Derived;
use crate::figure::drawing::Drawing;
use crate::figure::explain::{self, Layer, Page};
use crate::formats::findings::Findings;
use crate::network::NeuronIndex;
use crate::network::surgery::Part;
use crate::scene::Scene;

#[derive(Clone, PartialEq)]
pub(super) enum Question {
    Causes { groups: Vec<Group>, events: EventNames, scope: Scope },
    Activity { class: Option<String>, stretches: u32, share: f64 },
    Ranking,
    Similarity { comparison: Comparison, only_runs_on_show: bool },
}

pub(super) enum Answer {
    Causes { title: String, layers: Vec<Layer> },
    Activity(Statistics, Hotspot),
    Ranking(Importance),
    Similarity(&'static str, Matrix),
}

#[derive(Clone)]
struct Asked {
    question: Question,
    scenes: Vec<Scene>,
    cancelled: Arc<AtomicBool>,
}

/// Every new question gets a flag of its own.
impl PartialEq for Asked {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cancelled, &other.cancelled)
    }
}

#[derive(Default)]
pub(super) struct Study {
    asked: Option<Asked>,
    answer: Derived<Asked, Result<Arc<Answer>, Refusal>>,
}

impl Study {
    /// `None` while the work goes on. A new question cancels the work on the last.
    pub fn answer(
        &mut self,
        context: &Context,
        question: Question,
        scenes: &[Scene],
    ) -> Option<Result<Arc<Answer>, Refusal>> {
        let is_same = |(a, b): (&Scene, &Scene)| match (&a.samples().data, &b.samples().data) {
            (Some(own), Some(other)) if !question.is_of_runs_on_show() => {
                Arc::ptr_eq(own, other)
                    && Arc::ptr_eq(&a.run().network, &b.run().network)
                    && a.run().silenced == b.run().silenced
            }
            _ => a.shows_same_trial(b),
        };
        let stands = |asked: &Asked| {
            asked.question == question
                && asked.scenes.len() == scenes.len()
                && asked.scenes.iter().zip(scenes).all(is_same)
        };
        if !self.asked.as_ref().is_some_and(stands) {
            self.cancel();
            self.asked = Some(Asked { question, scenes: scenes.to_vec(), cancelled: Arc::default() });
        }
        self.answer.get(context, self.asked.as_ref()?, |asked| asked.answer().map(Arc::new)).cloned()
    }

    pub fn cancel(&self) {
        self.asked.iter().for_each(|asked| asked.cancelled.store(true, Ordering::Relaxed));
    }

    pub fn forget(&mut self) {
        self.cancel();
        self.asked = None;
    }
}

impl Drop for Study {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Question {
    fn is_of_runs_on_show(&self) -> bool {
        matches!(self, Self::Similarity { only_runs_on_show: true, .. })
    }
}

impl Asked {
    fn survey<'a>(&'a self, scene: &'a Scene) -> Result<Survey<'a>, Refusal> {
        let run = scene.run();
        let survey = match &scene.samples().data {
            _ if self.question.is_of_runs_on_show() => Survey::of_trial(run, scene.trial()),
            Some(data) => Survey::of_samples(&run.network, data, run.silenced_ids())?,
            None => Survey::of_trials(run),
        };
        Ok(survey.until(&self.cancelled))
    }

    fn answer(&self) -> Result<Answer, Refusal> {
        let surveys = self.scenes.iter().map(|scene| self.survey(scene)).collect::<Result<Vec<_>, _>>()?;
        let (survey, network) = (&surveys[0], surveys[0].network());
        Ok(match &self.question {
            Question::Causes { groups, events, scope } => {
                let layer = |group: &Group| {
                    Ok(Layer {
                        participation: Participation::new(survey, group, events, *scope)?,
                        group: group.clone(),
                    })
                };
                let layers = groups.iter().map(layer).collect::<Result<_, Refusal>>()?;
                Answer::Causes { title: scope.describe(&events.describe(network)), layers }
            }
            Question::Activity { class, stretches, share } => {
                let statistics = Statistics::new(survey, *stretches)?;
                let hotspot =
                    statistics.hotspot(network, class.as_deref().or(statistics.detected_class(network)), *share)?;
                Answer::Activity(statistics, hotspot)
            }
            Question::Ranking => Answer::Ranking(Importance::new(survey)?),
            Question::Similarity { comparison, .. } => {
                Answer::Similarity(comparison.title(), comparison.matrix(&surveys)?)
            }
        })
    }
}

impl Answer {
    /// With the places of the neurons in it. A ranking has only its table.
    pub fn picture(&self, page: Page, scene: &Scene) -> Option<(Drawing, Vec<(NeuronIndex, Pos2)>)> {
        match self {
            Self::Causes { title, layers } => Some(explain::subnetwork(page, scene, title, layers)),
            Self::Activity(statistics, hotspot) => {
                Some((explain::activity(page, scene.network(), statistics, hotspot), Vec::new()))
            }
            Self::Similarity(title, matrix) => Some((explain::matrix(page, title, matrix), Vec::new())),
            Self::Ranking(_) => None,
        }
    }

    /// The `whole` table of activity has every stretch of time too.
    pub fn table(&self, scene: &Scene, whole: bool) -> Findings {
        let network = scene.network();
        match self {
            Self::Causes { layers, .. } => Findings::of_participation(
                network,
                &Vec::from_iter(layers.iter().map(|layer| (&layer.group, &layer.participation))),
            ),
            Self::Activity(statistics, _) if whole => Findings::of_statistics(network, statistics),
            Self::Activity(statistics, _) => {
                Findings::of_classes(network, statistics, crate::network::Element::all(network))
            }
            Self::Ranking(importance) => Findings::of_importance(network, importance),
            Self::Similarity(_, matrix) => Findings::of_matrix(matrix),
        }
    }

    pub fn has_part(&self) -> bool {
        matches!(self, Self::Causes { .. } | Self::Activity(..))
    }

    /// `share` is of the synapses of a causality subnetwork.
    pub fn part(&self, scene: &Scene, share: f64) -> Part {
        match self {
            Self::Causes { layers, .. } => layers[0].participation.top(scene.network(), share),
            Self::Activity(_, hotspot) => hotspot.part.clone(),
            _ => Part::empty(scene.network()),
        }
    }
}
