use glam::Vec3;

use super::{Projection, Scene};
use crate::network::SynapseIndex;

/// A synapse as a cubic Bézier curve in view space. It bows in the plane of the screen, so that it
/// stays apart from its twins at every angle.
///
/// `synapse_curve` in `shaders/common.wgsl` draws the same curve; a test holds the two together.
#[derive(Clone, Copy, Debug)]
pub struct Curve([Vec3; 4]);

impl Curve {
    pub fn of(scene: &Scene, projection: &Projection, index: SynapseIndex) -> Self {
        let (synapse, bend) = (scene.network().synapse(index), scene.geometry().bends[index.get()]);
        let [from, to] = [synapse.source, synapse.target].map(|end| projection.view(scene.geometry().position(end)));
        if synapse.source == synapse.target {
            let handle = bend * scene.radius_of(synapse.source) * 4.0 / 3.0;
            return Self([from, from + Vec3::new(-0.9, 1.0, 0.0) * handle, to + Vec3::new(0.9, 1.0, 0.0) * handle, to]);
        }
        let bow = (to - from).cross(from + to).normalize_or_zero() * (bend * from.distance(to) * 4.0 / 3.0);
        Self([from, from.lerp(to, 1.0 / 3.0) + bow, from.lerp(to, 2.0 / 3.0) + bow, to])
    }

    /// `along` runs from 0 at the source's centre to 1 at the target's.
    pub fn at(&self, along: f32) -> Vec3 {
        let ([a, b, c, d], left) = (self.0, 1.0 - along);
        left * left * (left * a + 3.0 * along * b) + along * along * (3.0 * left * c + along * d)
    }

    /// The ends of `pieces` straight pieces that follow the curve.
    pub fn points(self, pieces: u32) -> impl Iterator<Item = Vec3> + Clone {
        (0..=pieces).map(move |end| self.at(end as f32 / pieces as f32))
    }
}
