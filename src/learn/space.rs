use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

use crate::network::MAX_TICKS;

const MAX_POINTS_PER_SIDE: f64 = 1e6;

/// The box that a network grows in. Neurons sit on distinct points of a grid, which keeps them apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Space {
    /// The box runs from the origin to here.
    pub size: DVec3,
    /// The spacing of the grid.
    pub granularity: f64,
    /// Distance per tick.
    pub velocity: f64,
}

impl Space {
    /// `on_a_face` is the larger of the numbers of inputs and outputs.
    pub(super) fn check(&self, on_a_face: usize) -> Result<(), String> {
        let Self { size, granularity, velocity } = *self;
        let is_usable = |value: f64| (1e-6..=1e9).contains(&value);
        if !(is_usable(granularity)
            && is_usable(velocity)
            && size.to_array().into_iter().all(|side| side == 0.0 || is_usable(side)))
        {
            Err("the box's sides, the granularity and the velocity must be from 0.000001 to 1e9".into())
        } else if size.max_element() / granularity > MAX_POINTS_PER_SIDE {
            Err(format!("a side of the box is over {MAX_POINTS_PER_SIDE} times the granularity"))
        } else if size.length() / velocity >= f64::from(MAX_TICKS) {
            Err(format!("at a velocity of {velocity}, crossing the box takes over {MAX_TICKS} ticks"))
        } else if self.last().x == 0
            || ((self.last() + 1).as_i64vec3().with_x(1).element_product() as usize) < on_a_face
        {
            Err(format!(
                "at a granularity of {granularity} the box has no room for {on_a_face} neurons on each of two faces"
            ))
        } else {
            Ok(())
        }
    }

    /// The grid point in the far corner.
    pub(super) fn last(&self) -> IVec3 {
        (self.size / self.granularity + 1e-9).floor().as_ivec3()
    }

    pub(super) fn position(&self, point: IVec3) -> DVec3 {
        // Rounding keeps 3 × 0.1 from being written as 0.30000000000000004.
        (point.as_dvec3() * self.granularity * 1e9).round() / 1e9
    }

    pub(super) fn point(&self, position: DVec3) -> IVec3 {
        (position / self.granularity).round().as_ivec3()
    }

    /// Evenly spread places on the face at `x`: one line from the top down, or as few lines as have room.
    pub(super) fn face(&self, x: i32, count: usize) -> impl Iterator<Item = DVec3> {
        let points = (self.last() + 1).as_i64vec3();
        let lines = count.div_ceil(points.y as usize);
        let per_line = count.div_ceil(lines.max(1));
        let spread = |nth: usize, of: usize, points: i64| ((2 * nth as i64 + 1) * points / (2 * of as i64)) as i32;
        (0..count).map(move |nth| {
            let y = self.last().y - spread(nth % per_line, per_line, points.y);
            self.position(IVec3::new(x, y, spread(nth / per_line, lines, points.z)))
        })
    }
}
