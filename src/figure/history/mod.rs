//! The linked views of a training history. Each is drawn from a [`Study`], whichever learner it is of.

mod diagram;
mod draftsman;
mod error;
mod genealogy;
mod hinton;
mod inheritance;
mod landscape;
mod relief;
mod scatter;
mod space;
mod texture;

use super::chart::{self, Axes, Scale, number, text_ink};
use super::drawing::{Align2, Drawing, Ink, Pos2, Rect, Style, Text, elided, text_width, vec2};
use crate::history::{Parameter, Study, Target};
use crate::scene::{Palette, PaletteName};
use crate::task::Misfit;

const MARGIN: f32 = 10.0;
const KEY_HEIGHT: f32 = 18.0;
/// How far from a small target the pointer may be.
const REACH: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum View {
    /// Error or fitness over time
    Error,
    /// The family tree, and what an individual took from its parents
    Genealogy,
    /// Each unit's weights as squares
    Hinton,
    /// The samples in input, hidden and output space
    Scatter,
    /// The error over two parameters
    Landscape,
    /// The paths of pairs of parameters
    Draftsman,
    /// A glyph for each unit, over time
    Texture,
    /// The network, with its weights and activations
    Diagram,
}

/// How the views are drawn, apart from what they share.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub palette: PaletteName,
    /// The generations in sight in the genealogy.
    pub span: usize,
    /// The standard deviation of a sample's perturbations, as a share of each input's range.
    pub noise: f64,
    /// The landscape runs from minus this to this, and otherwise round the path.
    pub range: Option<f64>,
    /// The yaw and pitch of the landscape's surface, in degrees.
    pub turn: [f32; 2],
    /// Of the units, when they do not all fit. From 0.
    pub page: usize,
    /// Shows error in the draftsman's display by width, and not by colour.
    pub by_width: bool,
    /// Shows the glyphs of one moment, and not a strip.
    pub movie: bool,
    /// A glyph's circle is its activity, and not its bias.
    pub activity: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    None,
    Name,
    /// With the run, the time and the score, for a picture that stands alone.
    Full,
}

/// A drawn view, and what lies where in it.
pub struct Plate {
    pub drawing: Drawing,
    spots: Vec<(Rect, Target)>,
    /// Axes along which generations run.
    timeline: Option<Axes>,
    /// Where a drag turns a surface.
    pub relief: Option<Rect>,
    /// The pages that the units take.
    pub pages: usize,
}

/// A plate in the making.
struct Sheet<'a> {
    study: &'a Study,
    options: &'a Options,
    palette: Palette,
    plate: Plate,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            palette: PaletteName::Print,
            span: 40,
            noise: 0.05,
            range: None,
            turn: [-35.0, 32.0],
            page: 0,
            by_width: false,
            movie: false,
            activity: false,
        }
    }
}

impl View {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Genealogy => "Genealogy",
            Self::Hinton => "Hinton",
            Self::Scatter => "Scatter",
            Self::Landscape => "Landscape",
            Self::Draftsman => "Draftsman",
            Self::Texture => "Texture",
            Self::Diagram => "Diagram",
        }
    }

    /// In points.
    pub fn usual_size(self) -> [f32; 2] {
        match self {
            Self::Error => [960.0, 400.0],
            Self::Scatter => [960.0, 380.0],
            Self::Landscape => [960.0, 460.0],
            _ => [960.0, 600.0],
        }
    }

    pub fn draw(self, study: &Study, options: &Options, page: Rect, heading: Heading) -> Result<Plate, Misfit> {
        let palette = options.palette.colours();
        let plate = Plate {
            drawing: Drawing::new(page, palette.ground),
            spots: Vec::new(),
            timeline: None,
            relief: None,
            pages: 1,
        };
        let mut sheet = Sheet { study, options, palette, plate };
        let area = sheet.head(self, page.shrink(MARGIN), heading);
        let (area, key) = area.split_top_bottom_at_y(area.bottom() - KEY_HEIGHT);
        let entries = match self {
            Self::Error => Ok(error::draw(&mut sheet, area)),
            Self::Genealogy => genealogy::draw(&mut sheet, area),
            Self::Hinton => hinton::draw(&mut sheet, area),
            Self::Scatter => scatter::draw(&mut sheet, area),
            Self::Landscape => landscape::draw(&mut sheet, area),
            Self::Draftsman => draftsman::draw(&mut sheet, area),
            Self::Texture => texture::draw(&mut sheet, area),
            Self::Diagram => diagram::draw(&mut sheet, area),
        };
        chart::key(&mut sheet.plate.drawing, &palette, key.translate(vec2(0.0, 4.0)), entries?);
        Ok(sheet.plate)
    }
}

impl Plate {
    /// The nearest of the smallest things there, or else the time.
    pub fn target_at(&self, study: &Study, position: Pos2) -> Option<Target> {
        let near = self.spots.iter().filter(|(rect, _)| rect.contains(position));
        let order = |(rect, _): &&(Rect, Target)| {
            (rect.area().round() as u32, (100.0 * rect.center().distance(position)) as u32)
        };
        near.min_by_key(order).map(|spot| spot.1).or_else(|| {
            self.timeline.filter(|axes| axes.rect.expand(REACH).contains(position))?;
            self.step_at(study, position).map(Target::Step)
        })
    }

    /// However far the position is from the time axis, as in a drag.
    pub fn step_at(&self, study: &Study, position: Pos2) -> Option<usize> {
        self.timeline.map(|axes| study.history().step_at(axes.x_at(position).round()))
    }

    pub fn place_of(&self, target: Target) -> Option<Rect> {
        self.spots.iter().find(|spot| spot.1 == target).map(|spot| spot.0)
    }
}

/// The swatches and remarks under a view.
type Key = Vec<(Ink, String)>;

fn remark(text: impl Into<String>) -> (Ink, String) {
    (Ink::NONE, text.into())
}

impl Sheet<'_> {
    /// Gives the area that is left.
    fn head(&mut self, view: View, area: Rect, heading: Heading) -> Rect {
        if heading == Heading::None {
            return area;
        }
        let (study, recipe) = (self.study, self.study.subject().recipe());
        let name = if view == View::Error && recipe.is_nida() { "Fitness" } else { view.name() };
        self.write(area.left_top(), Align2::LEFT_TOP, name, 14.0, 1.0);
        if heading == Heading::Full {
            let (shown, left) = (study.shown(), area.left_top() + vec2(text_width(name, 14.0) + 14.0, 2.0));
            let who = if recipe.is_evolution() { format!("individual {shown}, ") } else { String::new() };
            let (time, score) = (study.time_words(study.focus().step), number(study.history().individual(shown).score));
            let words = format!("{}  ·  {time}  ·  {who}{} {score}", recipe.title(), recipe.score_name());
            self.write(left, Align2::LEFT_TOP, &elided(&words, 12.0, area.right() - left.x), 12.0, 0.75);
        }
        area.with_min_y(area.top() + if heading == Heading::Full { 28.0 } else { 22.0 })
    }

    fn drawing(&mut self) -> &mut Drawing {
        &mut self.plate.drawing
    }

    fn ink(&self, strength: f32) -> Ink {
        text_ink(&self.palette, strength)
    }

    /// The ground, a fraction of the way to a colour. Unlike a faded ink, it hides what is behind it.
    fn tint(&self, colour: impl Into<Ink>, fraction: f32) -> Ink {
        Ink::from(self.palette.ground).towards(colour, fraction)
    }

    /// The colour of whatever is picked.
    fn accent(&self) -> Ink {
        if self.palette.is_light() { [214, 30, 110] } else { [255, 76, 154] }.into()
    }

    fn write(&mut self, at: Pos2, anchor: Align2, text: &str, size: f32, strength: f32) {
        let ink = self.ink(strength);
        self.drawing().text(Text::new(at, anchor, text, size, ink));
    }

    fn line(&mut self, points: impl IntoIterator<Item = Pos2>, width: f32, ink: impl Into<Ink>) {
        self.plate.drawing.line(points, width, ink);
    }

    fn axes(&mut self, axes: &Axes, titles: [&str; 2]) {
        axes.draw(&mut self.plate.drawing, &self.palette, titles);
    }

    fn spot(&mut self, rect: Rect, target: Target) {
        self.plate.spots.push((rect, target));
    }

    fn spot_at(&mut self, centre: Pos2, target: Target) {
        self.spot(Rect::from_center_size(centre, vec2(2.0, 2.0) * REACH), target);
    }

    /// Where the current moment is on a path.
    fn mark_now(&mut self, at: Pos2) {
        let style = Style::fill(self.accent()).outlined(1.5, self.palette.ground);
        self.drawing().circle(at, 4.5, style);
    }

    /// Runs from the worst of some scores to the best, so that brighter is always better.
    fn merit_scale(&self, scores: impl IntoIterator<Item = f64> + Clone) -> Scale {
        if self.study.subject().recipe().is_nida() {
            Scale::covering(scores)
        } else {
            Scale::suiting(scores).reversed()
        }
    }

    fn colour_bar(&mut self, area: Rect, scale: Scale, title: &str) {
        chart::colour_bar(&mut self.plate.drawing, &self.palette, area, scale, title);
    }

    /// The size of the largest parameter now or at the end, so that growth shows.
    fn largest_parameter(&self) -> f64 {
        let (study, subject) = (self.study, self.study.subject());
        let largest = |id: u64| {
            let genome = study.history().genome(id);
            let values =
                subject.parameters(&genome).into_iter().filter_map(|parameter: Parameter| parameter.of(&genome));
            values.map(f64::abs).fold(1e-9, f64::max)
        };
        largest(study.shown()).max(largest(study.outcome()))
    }

    fn sign_key(&self) -> Key {
        vec![(self.palette.excitatory.into(), "positive".into()), (self.palette.inhibitory.into(), "negative".into())]
    }

    /// The items on the chosen page, and a remark if there are other pages.
    fn page_of<'t, T>(&mut self, items: &'t [T], room: usize) -> (&'t [T], Key) {
        let room = room.max(1);
        self.plate.pages = items.len().div_ceil(room).max(1);
        let (page, pages) = (self.options.page.min(self.plate.pages - 1), self.plate.pages);
        let shown = items.chunks(room).nth(page).unwrap_or_default();
        (shown, Vec::from_iter((pages > 1).then(|| remark(format!("page {} of {pages}", page + 1)))))
    }

    fn sample_words(&self) -> String {
        let sample = self.study.focus().sample;
        format!("sample {sample} ({})", self.study.subject().samples().label(sample))
    }
}
