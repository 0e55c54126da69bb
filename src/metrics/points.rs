//! How well generated points match the data, in one or two dimensions.

use std::f64::consts::PI;

use super::Scores;
use crate::data::{Dataset, Mixture};
use crate::random::{Purpose, Random};

const CELLS: usize = 32;
const DIRECTIONS: usize = 32;
/// A sample belongs to a mode within this many standard deviations.
const MODE_RADIUS: f64 = 3.0;

/// What the distances need to know of one sample.
pub struct Summary {
    /// The share in each cell of [-1, 1]^dim, and last the share outside.
    shares: Vec<f64>,
    /// The sorted projections on each direction.
    slices: Vec<Vec<f32>>,
}

impl Summary {
    pub fn new(points: &[f32], dim: usize) -> Self {
        let mut shares = vec![0.0; CELLS.pow(dim as u32) + 1];
        let outside = shares.len() - 1;
        for point in points.chunks(dim) {
            let cell = |cell: usize, x: &f32| {
                (-1.0..1.0).contains(x).then(|| cell * CELLS + ((f64::from(*x) + 1.0) * (CELLS / 2) as f64) as usize)
            };
            shares[point.iter().try_fold(0, cell).unwrap_or(outside)] += dim as f64 / points.len() as f64;
        }
        let slice = |direction: usize| {
            let angle = PI * direction as f64 / DIRECTIONS as f64;
            let along = [angle.cos() as f32, angle.sin() as f32];
            let project = |point: &[f32]| point.iter().zip(along).map(|(x, weight)| x * weight).sum::<f32>();
            // Integers sort twice as fast, and this map of the bits keeps the order and is its own inverse.
            let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
            let mut keys: Vec<i32> = points.chunks(dim).map(|point| ordered(project(point).to_bits() as i32)).collect();
            keys.sort_unstable();
            keys.into_iter().map(|key| f32::from_bits(ordered(key) as u32)).collect()
        };
        Self { shares, slices: (0..if dim == 1 { 1 } else { DIRECTIONS }).map(slice).collect() }
    }

    pub fn total_variation(&self, other: &Self) -> f64 {
        self.shares.iter().zip(&other.shares).map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0
    }

    /// Between samples of one size.
    pub fn sliced_wasserstein(&self, other: &Self) -> f64 {
        let pairs = self.slices.iter().zip(&other.slices).flat_map(|(a, b)| a.iter().zip(b));
        pairs.map(|(a, b)| f64::from((a - b).abs())).sum::<f64>() / (self.slices.len() * self.slices[0].len()) as f64
    }
}

/// How many modes have at least a quarter of their fair share of the points, and the share of points at any mode.
pub fn coverage(points: &[f32], dim: usize, mixture: &Mixture) -> (usize, f64) {
    let mut counts = vec![0usize; mixture.centres.len()];
    for point in points.chunks(dim) {
        let squared_distance =
            |centre: &[f64; 2]| point.iter().zip(centre).map(|(&x, c)| (f64::from(x) - c).powi(2)).sum::<f64>();
        if let Some(mode) =
            mixture.centres.iter().position(|c| squared_distance(c) <= (MODE_RADIUS * mixture.sigma).powi(2))
        {
            counts[mode] += 1;
        }
    }
    let rows = points.len() / dim;
    (
        counts.iter().filter(|&&count| 4 * count * counts.len() >= rows).count(),
        counts.iter().sum::<usize>() as f64 / rows as f64,
    )
}

/// Scores samples of one size against the data.
pub struct Judge {
    dim: usize,
    reference: Summary,
    modes: Option<Mixture>,
    floors: Scores,
}

impl Judge {
    pub fn can_judge(dataset: &Dataset) -> bool {
        matches!(dataset.data.shape()[..], [1 | 2])
    }

    pub fn new(dataset: &Dataset, rows: usize, seed: u32) -> Self {
        let draw = |purpose: Purpose| dataset.draw(rows, &mut Random::new(seed, purpose));
        let (dim, modes) = (dataset.size, dataset.data.modes());
        let mut judge =
            Self { dim, reference: Summary::new(&draw(Purpose::Reference), dim), modes, floors: Scores::new() };
        let of_truth = judge.score(&draw(Purpose::Floor));
        let floors = [("tv", "tv_floor"), ("sliced_w1", "sliced_w1_floor"), ("quality", "quality_floor")];
        judge.floors.extend(floors.into_iter().filter_map(|(score, floor)| Some((floor, *of_truth.get(score)?))));
        judge
    }

    pub fn score(&self, points: &[f32]) -> Scores {
        let (summary, mut scores) = (Summary::new(points, self.dim), self.floors.clone());
        scores.extend([
            ("tv", summary.total_variation(&self.reference)),
            ("sliced_w1", summary.sliced_wasserstein(&self.reference)),
        ]);
        if let Some(mixture) = &self.modes {
            let (modes, quality) = coverage(points, self.dim, mixture);
            scores.extend([
                ("modes", modes as f64),
                ("modes_total", mixture.centres.len() as f64),
                ("quality", quality),
            ]);
        }
        scores
    }
}
