use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Camera, ElementName, PaletteName};
use crate::network::Tick;

pub const GHOST_OPACITIES: RangeInclusive<f32> = 0.02..=0.8;
pub const SCALES: RangeInclusive<f32> = 0.01..=4.0;
pub const SLAB_THICKNESSES: RangeInclusive<f32> = 0.005..=1.0;

/// The state in which elements start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Invisible,
    /// 20% opaque, unless set otherwise
    Ghost,
    Full,
}

/// What activity does to the starting state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// Keep the starting state
    Keep,
    /// Keep it, and hide whatever is never active
    HideIdle,
    /// Become visible upon activity
    Reveal,
    /// Become visible upon activity, and fade after some ticks without
    Fade,
}

/// Which synapses are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Signs {
    Both,
    Excitatory,
    Inhibitory,
}

/// The neurons that fire more than so many times from one tick to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Busy {
    pub more_than: u32,
    #[serde(default)]
    pub from: Tick,
    #[serde(default = "last_tick")]
    pub to: Tick,
}

fn last_tick() -> Tick {
    crate::network::MAX_TICKS
}

/// An element that the user has shown or hidden, whatever the rule and the filters say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Toggle {
    pub element: ElementName,
    pub visible: bool,
    #[serde(default)]
    pub neighbours: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SlabAxis {
    /// Along the line of sight, so that it turns with the camera.
    Depth,
    X,
    Y,
    Z,
}

/// Only what lies between two parallel planes is shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Slab {
    pub axis: SlabAxis,
    /// From 0 at one side of the network to 1 at the other.
    pub at: f32,
    /// As a share of the network.
    pub thickness: f32,
}

impl Default for Slab {
    fn default() -> Self {
        Self { axis: SlabAxis::Depth, at: 0.5, thickness: 0.2 }
    }
}

/// A slab in the geometry's space.
#[derive(Clone, Copy, Debug)]
pub struct SlabPlanes {
    pub normal: Vec3,
    pub middle: f32,
    pub half_thickness: f32,
}

impl SlabPlanes {
    pub fn holds(&self, point: Vec3) -> bool {
        (point.dot(self.normal) - self.middle).abs() <= self.half_thickness
    }
}

/// What hides elements for the whole of a trial.
#[derive(Clone, Debug, PartialEq)]
pub struct Filters {
    pub busy: Option<Busy>,
    pub signs: Signs,
    /// Later ones override earlier ones.
    pub toggles: Arc<Vec<Toggle>>,
}

/// Which subnetworks are placeholders, and which has the view to itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folding {
    /// `None` folds those that are too small to read in place.
    pub all: Option<bool>,
    pub exceptions: Arc<BTreeMap<String, bool>>,
    pub entered: Option<String>,
}

/// How a run is shown, apart from the moment. It names elements by id, so runs side by side can share it.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    /// Until the camera is moved, it is fitted again whenever the frame or the network changes shape.
    pub is_fitted: bool,
    pub visibility: Visibility,
    pub ghost_opacity: f32,
    pub rule: Rule,
    /// The ticks without activity after which [`Rule::Fade`] fades an element.
    pub fade_after: Tick,
    /// Shows only the neurons that fired within so many ticks.
    pub recent: Option<Tick>,
    pub filters: Filters,
    pub slab: Option<Slab>,
    pub folding: Folding,
    pub charge_points: bool,
    /// A neuron's saturation shows its charge against its threshold.
    pub charge_levels: bool,
    /// The size of the glyphs against the network's space.
    pub scale: f32,
    pub palette: PaletteName,
    pub labels: bool,
    pub legend: bool,
    pub notes: Arc<BTreeMap<ElementName, String>>,
}

impl View {
    pub(super) fn new(camera: Camera, visibility: Visibility, charge_levels: bool) -> Self {
        Self {
            camera,
            is_fitted: true,
            visibility,
            ghost_opacity: 0.2,
            rule: Rule::Reveal,
            fade_after: 20,
            recent: None,
            filters: Filters { busy: None, signs: Signs::Both, toggles: Arc::default() },
            slab: None,
            folding: Folding::default(),
            charge_points: true,
            charge_levels,
            scale: 1.0,
            palette: PaletteName::Dark,
            labels: true,
            legend: true,
            notes: Arc::default(),
        }
    }

    /// How opaque an element looks while nothing reveals it. What starts full can only fade to a ghost.
    pub fn resting_opacity(&self) -> f32 {
        match self.visibility {
            Visibility::Invisible => 0.0,
            Visibility::Full if self.rule != Rule::Fade => 1.0,
            Visibility::Full | Visibility::Ghost => self.ghost_opacity,
        }
    }

    pub fn reveals(&self) -> bool {
        matches!(self.rule, Rule::Reveal | Rule::Fade)
    }

    /// Takes the sides of the box that holds the network.
    pub fn slab_planes(&self, extent: Vec3) -> Option<SlabPlanes> {
        let slab = self.slab?;
        let normal = match slab.axis {
            SlabAxis::Depth => self.camera.orientation * Vec3::NEG_Z,
            SlabAxis::X => Vec3::X,
            SlabAxis::Y => Vec3::Y,
            SlabAxis::Z => Vec3::Z,
        };
        let across = normal.abs().dot(extent).clamp(0.01, 2.0);
        // The margin keeps the outermost neurons in a slab of the whole thickness.
        Some(SlabPlanes { normal, middle: (slab.at - 0.5) * across, half_thickness: 0.51 * slab.thickness * across })
    }
}
