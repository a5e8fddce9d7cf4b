use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Camera, PaletteName};

pub const GHOST_OPACITY: f32 = 0.2;
pub const SCALES: RangeInclusive<f32> = 0.01..=4.0;

/// The state in which elements start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Invisible,
    /// 20% opaque
    Ghost,
    Full,
}

impl Visibility {
    pub fn opacity(self) -> f32 {
        match self {
            Self::Invisible => 0.0,
            Self::Ghost => GHOST_OPACITY,
            Self::Full => 1.0,
        }
    }
}

/// How a run is shown, apart from the moment.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    pub visibility: Visibility,
    /// A neuron becomes fully visible when it first fires, and a synapse when it first carries charge.
    pub visible_upon_activity: bool,
    pub charge_points: bool,
    /// The size of the glyphs against the network's space.
    pub scale: f32,
    pub palette: PaletteName,
    pub labels: bool,
    pub legend: bool,
}

impl View {
    pub(super) fn new(camera: Camera, visibility: Visibility) -> Self {
        Self {
            camera,
            visibility,
            visible_upon_activity: true,
            charge_points: true,
            scale: 1.0,
            palette: PaletteName::Dark,
            labels: true,
            legend: true,
        }
    }
}
