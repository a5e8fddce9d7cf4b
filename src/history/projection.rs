use crate::learn::perceptron::Scaling;

const ITERATIONS: usize = 40;

/// The plane that a space is seen in: its own axes up to two dimensions, and above that its first two
/// principal components.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    /// What each dimension is divided by, before all else.
    units: Vec<f64>,
    origin: Vec<f64>,
    axes: [Vec<f64>; 2],
    /// The share of the variance along each axis, if they are principal components.
    pub shares: Option<[f64; 2]>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(to: &mut [f64], factor: f64, vector: &[f64]) {
    to.iter_mut().zip(vector).for_each(|(sum, part)| *sum += factor * part);
}

fn in_units(point: &[f64], units: &[f64]) -> Vec<f64> {
    point.iter().zip(units).map(|(value, unit)| value / unit).collect()
}

impl Plane {
    /// A component has no sign of its own, so each is turned to grow with `order`. That keeps a picture from
    /// flipping as the points move.
    pub fn of(points: &[&[f64]], order: &[f64]) -> Self {
        let dimensions = points.first().map_or(0, |point| point.len());
        let mut origin = vec![0.0; dimensions];
        if dimensions <= 2 {
            let axes = [0, 1].map(|axis| (0..dimensions).map(|at| f64::from(at == axis)).collect());
            return Self { units: vec![1.0; dimensions], origin, axes, shares: None };
        }
        points.iter().for_each(|point| add(&mut origin, 1.0 / points.len() as f64, point));
        let centred = |point: &&[f64]| Vec::from_iter(point.iter().zip(&origin).map(|(value, mean)| value - mean));
        let mut rest: Vec<_> = points.iter().map(centred).collect();
        let total = rest.iter().map(|point| dot(point, point)).sum::<f64>().max(f64::MIN_POSITIVE);
        let [first, second] = [(); 2].map(|()| {
            let mut axis = strongest_direction(&rest, 1e-12 * total);
            let along: Vec<_> = rest.iter().map(|point| dot(point, &axis)).collect();
            rest.iter_mut().zip(&along).for_each(|(point, along)| add(point, -along, &axis));
            let weighed =
                along.iter().zip(order).enumerate().map(|(nth, (along, order))| along * (order + 1e-3 * nth as f64));
            if weighed.sum::<f64>() < 0.0 {
                axis.iter_mut().for_each(|part| *part = -*part);
            }
            (axis, dot(&along, &along) / total)
        });
        Self { units: vec![1.0; dimensions], origin, shares: Some([first.1, second.1]), axes: [first.0, second.0] }
    }

    /// For dimensions of unlike units, each of which then counts alike.
    pub fn of_standardised(points: &[&[f64]], order: &[f64]) -> Self {
        let units: Vec<_> =
            (0..points[0].len()).map(|at| Scaling::standard(points.iter().map(|point| point[at])).spread).collect();
        let scaled: Vec<_> = points.iter().map(|point| in_units(point, &units)).collect();
        Self { units, ..Self::of(&Vec::from_iter(scaled.iter().map(Vec::as_slice)), order) }
    }

    pub fn dimensions(&self) -> usize {
        self.origin.len()
    }

    pub fn project(&self, point: &[f64]) -> [f64; 2] {
        let point = in_units(point, &self.units);
        self.axes.each_ref().map(|axis| dot(&point, axis) - dot(&self.origin, axis))
    }

    /// The point of the space that lies in the plane at these coordinates.
    pub fn lift(&self, coordinates: [f64; 2]) -> Vec<f64> {
        let mut point = self.origin.clone();
        self.axes.iter().zip(coordinates).for_each(|(axis, along)| add(&mut point, along, axis));
        point.iter().zip(&self.units).map(|(value, unit)| value * unit).collect()
    }
}

/// By power iteration. It is all zeros if the points' variance is not above `negligible`.
fn strongest_direction(points: &[Vec<f64>], negligible: f64) -> Vec<f64> {
    let mut axis: Vec<_> = (1..=points[0].len()).map(|at| (at as f64).sin() + 0.5).collect();
    for _ in 0..ITERATIONS {
        let mut next = vec![0.0; axis.len()];
        points.iter().for_each(|point| add(&mut next, dot(point, &axis), point));
        let length = dot(&next, &next).sqrt();
        axis = next.into_iter().map(|part| if length > negligible { part / length } else { 0.0 }).collect();
    }
    axis
}
