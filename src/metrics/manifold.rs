//! Precision and recall after Kynkäänniemi et al.: a sample's manifold is the union of a ball around each of its points
//! that reaches the point's third nearest neighbour.

use wide::f32x4;

const NEIGHBOURS: usize = 3;
/// Only the first so many points count: all pairs take time in the square of this.
const MOST_POINTS: usize = 1000;

pub struct Manifold {
    points: Vec<Vec<f32x4>>,
    /// Squared, like the distances.
    radii: Vec<f32>,
}

#[inline(always)]
fn distance(a: &[f32x4], b: &[f32x4]) -> f32 {
    let mut sum = f32x4::ZERO;
    for (&a, &b) in a.iter().zip(b) {
        sum += (a - b) * (a - b);
    }
    let [a, b, c, d] = sum.to_array();
    a + b + c + d
}

fn keep_least(least: &mut [f32; NEIGHBOURS], mut distance: f32) {
    if distance < least[NEIGHBOURS - 1] {
        least.iter_mut().for_each(|kept| (*kept, distance) = (kept.min(distance), kept.max(distance)));
    }
}

impl Manifold {
    pub fn new(values: &[f32], dim: usize) -> Self {
        let lanes = |some: &[f32]| f32x4::from(std::array::from_fn(|lane| some.get(lane).copied().unwrap_or(0.0)));
        let points: Vec<Vec<f32x4>> =
            values.chunks(dim).take(MOST_POINTS).map(|point| point.chunks(4).map(lanes).collect()).collect();
        let mut nearest = vec![[f32::INFINITY; NEIGHBOURS]; points.len()];
        for (i, a) in points.iter().enumerate() {
            for (j, b) in points[..i].iter().enumerate() {
                let apart = distance(a, b);
                keep_least(&mut nearest[i], apart);
                keep_least(&mut nearest[j], apart);
            }
        }
        let radius = |least: [f32; NEIGHBOURS]| least.into_iter().rfind(|apart| apart.is_finite()).unwrap_or(0.0);
        Self { points, radii: nearest.into_iter().map(radius).collect() }
    }

    /// The share of the other's points that lie on this manifold.
    pub fn covers(&self, other: &Self) -> f64 {
        let is_inside = |point: &&Vec<f32x4>| {
            self.points.iter().zip(&self.radii).any(|(centre, &radius)| distance(point, centre) <= radius)
        };
        other.points.iter().filter(is_inside).count() as f64 / other.points.len() as f64
    }
}
