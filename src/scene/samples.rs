//! What a network with a task can be shown: the samples of a data set, a drawing, and its fellows in an ensemble.

use std::sync::Arc;

use glam::Vec2;
use image::{GrayImage, Luma};

use super::{CommandError, Scene};
use crate::formats::data;
use crate::network::Network;
use crate::sim::{Sample, Stimulus};
use crate::task::{DataSet, Encoded, Ensemble, Misfit, Values, answer_of, cart_pole, picture, stimulus};

/// The side of the picture that a drawing becomes, before it is fitted to the encoder.
const CANVAS_PX: u32 = 140;
/// The pen's radius against the drawing's size, as in MNIST's digits.
const PEN: f32 = 0.075;
const MOST_POINTS: usize = 20_000;

/// Lines through points, from (0, 0) at the top left to (1, 1).
pub type Strokes = Vec<Vec<Vec2>>;

#[derive(Clone, Default)]
pub struct Samples {
    pub data: Option<Arc<DataSet>>,
    pub ensemble: Option<Arc<Ensemble>>,
    /// If it is what the network reads now.
    pub drawing: Option<Arc<Strokes>>,
}

pub(super) fn built_in_data(network: &Network) -> Option<Arc<DataSet>> {
    let data = data::built_in(network.protocol()?.name.as_deref()?)?;
    Encoded::for_network(network, &data).is_ok().then(|| Arc::new(data))
}

impl Scene {
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// What the network reads in this trial.
    pub fn sample(&self) -> Option<&Sample> {
        self.trial().stimulus.sample()
    }

    /// The width and height of the image that the network reads in this trial.
    pub fn image_size(&self) -> Option<[u32; 2]> {
        self.sample().and(self.network().protocol()?.encoder.image_size())
    }

    /// Whether the network steers its own input, so that a sample is the start of an episode.
    pub fn is_episode(&self) -> bool {
        let name = self.network().protocol().and_then(|protocol| protocol.name.as_deref());
        name == Some(cart_pole::NAME) && self.origin.input.is_none()
    }

    /// The network's answer in words, and whether it is right, if the sample has a label.
    pub fn verdict(&self) -> Option<(String, Option<bool>)> {
        let (protocol, sample) = (self.network().protocol()?, self.sample()?);
        let answer = answer_of(self.network(), self.trial());
        Some((protocol.verdict(answer), sample.label.as_ref().map(|label| protocol.is_right(answer, label))))
    }

    /// The class that each member of the ensemble votes for in this trial. This scene's own has its edits.
    pub fn ballots(&self) -> Option<Vec<Vec<Option<u32>>>> {
        let (ensemble, encoder) = (self.samples.ensemble.as_ref()?, &self.network().protocol()?.encoder);
        let name = |place: usize| encoder.features().get(place).map(|feature| feature.name.to_lowercase());
        let columns = (0..encoder.values()).map(|place| name(place).unwrap_or_default()).collect();
        let one =
            DataSet::unlabelled(Values::Table { columns, cells: self.sample()?.values.clone(), label_column: None });
        let mut ballots = ensemble.ballots(&one).ok()?;
        let own = answer_of(self.network(), self.trial())
            .and_then(|output| self.network().protocol()?.classes.get(output as usize));
        ballots[self.origin.member.unwrap_or(0)][0] =
            ensemble.classes().iter().position(|class| Some(class) == own).map(|at| at as u32);
        Some(ballots)
    }

    pub(super) fn read_sample(&mut self, number: usize) -> Result<(), CommandError> {
        match self.samples.data.clone() {
            Some(data) => {
                let sample = Encoded::for_network(self.network(), &data).and_then(|encoded| encoded.sample(number));
                self.play_sample(sample)?;
            }
            None => self.read_input(self.origin.input.clone(), self.origin.labels.clone(), Some(number))?,
        }
        Arc::make_mut(&mut self.origin).sample = Some(number);
        Ok(())
    }

    pub(super) fn draw(&mut self, strokes: Strokes) -> Result<(), CommandError> {
        if strokes.iter().flatten().count() > MOST_POINTS {
            return Err(CommandError::refused(format_args!("the drawing is beyond the limit of {MOST_POINTS} points")));
        }
        let protocol = self.network().protocol().ok_or_else(|| CommandError::refused(Misfit::no_task()))?;
        let pixel = 1.0 / protocol.encoder.image_size().map_or(1, |[width, _]| width) as f32;
        self.play_sample(picture::sample(protocol, &inked(&strokes, pixel)))?;
        self.samples.drawing = Some(Arc::new(strokes));
        Ok(())
    }

    fn play_sample(&mut self, sample: Result<Sample, Misfit>) -> Result<(), CommandError> {
        let trial = sample.and_then(|sample| stimulus(self.network(), sample)).map_err(CommandError::refused)?;
        self.play_stimulus(Stimulus::new(vec![trial]))
    }

    pub(super) fn open_member(&mut self, number: usize) -> Result<(), CommandError> {
        let members =
            self.samples.ensemble.as_ref().ok_or_else(|| CommandError::refused("this is not an ensemble"))?.members();
        let missing = || {
            CommandError::refused(format_args!("there is no member {number}; they run from 0 to {}", members.len() - 1))
        };
        let network = members.get(number).ok_or_else(missing)?.network.clone();
        let mut next = self.clone();
        (next.selection, next.edits, next.removed) = (None, Arc::default(), Arc::default());
        Arc::make_mut(&mut next.origin).member = Some(number);
        // Members have encoders and neurons of their own, so the sample is encoded afresh.
        let run = match self.sample() {
            Some(sample) => {
                let trial = stimulus(&network, sample.clone()).map_err(CommandError::refused)?;
                super::rerun::simulate(network, Stimulus::new(vec![trial]), &self.origin.options())?
            }
            None => next.origin.request().open_on(network)?.run,
        };
        next.play_run(run);
        *self = next;
        Ok(())
    }
}

/// `pixel` is the size of one of the encoder's, which the pen must at least fill.
fn inked(strokes: &Strokes, pixel: f32) -> GrayImage {
    let points = || strokes.iter().flatten().map(|point| point.clamp(Vec2::ZERO, Vec2::ONE));
    let extent = points().fold(Vec2::ZERO, Vec2::max) - points().fold(Vec2::ONE, Vec2::min);
    let (radius, side) = ((PEN * extent.max_element()).max(0.5 * pixel) * CANVAS_PX as f32, CANVAS_PX as f32);
    let mut ink = GrayImage::new(CANVAS_PX, CANVAS_PX);
    for stroke in strokes {
        for (nth, to) in stroke.iter().enumerate() {
            let [from, to] =
                [stroke[nth.saturating_sub(1)], *to].map(|point| point.clamp(Vec2::ZERO, Vec2::ONE) * side);
            let (low, high) =
                ((from.min(to) - radius).as_uvec2(), (from.max(to) + radius + 1.0).min(Vec2::splat(side)).as_uvec2());
            for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                let centre = Vec2::new(x as f32, y as f32) + 0.5;
                let along = ((centre - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
                let cover = (radius + 0.5 - centre.distance(from.lerp(to, along))).clamp(0.0, 1.0);
                ink[(x, y)] = Luma([ink[(x, y)][0].max((255.0 * cover) as u8)]);
            }
        }
    }
    ink
}
