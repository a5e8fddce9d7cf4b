//! Which synapses are large enough on screen for impostors, and where the others are splatted.

use glam::{UVec2, Vec2};

use crate::scene::{Projection, Scene};

/// Networks up to this size cost less as impostors than the pass that resolves splats.
const FEW_SYNAPSES: usize = 3000;
/// The neuron radii on screen between which synapses cross-fade from splats to impostors.
const CROSS_FADE_PX: (f32, f32) = (6.5, 7.5);
const EVERY_DEPTH: (f32, f32) = (1e6, 2e6);

/// Forcing one way of drawing is for checking each against the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DetailMode {
    #[default]
    BySize,
    Impostors,
    Splats,
}

pub(super) struct Detail {
    /// Synapses whose middles are nearer than this are impostors alone.
    pub bold_near: f32,
    /// Those beyond this are splats alone.
    pub bold_far: f32,
    /// The corner and size of the pixels that splats can reach. The size is zero if there are none.
    pub ink_area: (UVec2, UVec2),
}

impl Detail {
    pub fn new(scene: &Scene, projection: &Projection, mode: DetailMode) -> Self {
        let depth_for = |radius_px| scene.neuron_radius() * projection.focal_px / radius_px;
        let (bold_near, bold_far) = match mode {
            DetailMode::Impostors => EVERY_DEPTH,
            DetailMode::BySize if scene.network().synapses().len() <= FEW_SYNAPSES => EVERY_DEPTH,
            DetailMode::BySize => (depth_for(CROSS_FADE_PX.1), depth_for(CROSS_FADE_PX.0)),
            DetailMode::Splats => (-EVERY_DEPTH.1, -EVERY_DEPTH.0),
        };
        Self { bold_near, bold_far, ink_area: ink_area(scene, projection, bold_near) }
    }
}

fn ink_area(scene: &Scene, projection: &Projection, bold_near: f32) -> (UVec2, UVec2) {
    let geometry = scene.geometry();
    let (mut low, mut high, mut deepest) = (Vec2::INFINITY, Vec2::NEG_INFINITY, f32::NEG_INFINITY);
    for cluster in &geometry.clusters {
        let centre = projection.view(cluster.centre);
        // A synapse lies between two clusters, give or take its bow.
        let radius = cluster.radius + geometry.widest_bend * cluster.reach + geometry.overhang * scene.neuron_radius();
        deepest = deepest.max(centre.z + cluster.radius);
        for (across, deeper) in [(-radius, -radius), (-radius, radius), (radius, -radius), (radius, radius)] {
            match projection.pixel(centre + Vec2::splat(across).extend(deeper)) {
                Some(pixel) => (low, high) = (low.min(pixel), high.max(pixel)),
                None => (low, high) = (Vec2::NEG_INFINITY, Vec2::INFINITY),
            }
        }
    }
    let (low, high) = ((low - 2.0).max(Vec2::ZERO).as_uvec2(), (high + 2.0).min(projection.size_px).as_uvec2());
    if deepest > bold_near && low.cmplt(high).all() { (low, high - low) } else { Default::default() }
}
