//! Scores of images, and of points in many dimensions, on fixed features that need no training.

use std::ops::Range;

use super::{Gaussian, Manifold, Scores, real_samples, shuffled_rows};
use crate::compile::Goals;
use crate::data::{Dataset, Kind};
use crate::device::{Device, Loaded};
use crate::error::Result;
use crate::graph::{Graph, Key, Tensor};

// These five define the features: with any other values, scores cannot be compared with earlier ones.
const FEATURES: usize = 64;
const KEY: u32 = 0;
/// Of the first convolution, and of every later one.
const CHANNELS: [usize; 2] = [16, 32];
/// Without a bias, the absolute value would not tell a picture from its negative.
const BIAS: f32 = 0.6;
/// Convolutions halve the picture twice, and then until no side is longer than this.
const LAST_SIDE: usize = 8;

const BATCH_WORDS: usize = 1 << 18;
const MOST_BATCH_ROWS: usize = 128;
const BATCHES_AT_ONCE: usize = 16;
/// Features are standardised on this many real samples, however many are judged.
const STANDARD_ROWS: usize = 1000;
/// A feature that hardly varies in the data counts as if it had this share of the mean variance.
const LEAST_VARIANCE_SHARE: f64 = 0.01;
const LEAST_VARIANCE: f64 = 1e-4;
/// Far outside the data, and near enough that squares stay finite.
const POINT_LIMIT: f32 = 1e6;

/// Random weights that keep the variance of their input.
fn weights<'g>(key: Key<'g>, shape: &[usize]) -> Tensor<'g> {
    let inputs: usize = shape[..shape.len() - 1].iter().product();
    (key.uniform(shape) * 2.0 - 1.0) * (3.0 / inputs as f32).sqrt()
}

/// [n, h, w, c] or [n, dim] → [n, at most `FEATURES`]
fn features(samples: Tensor, kind: Kind) -> Tensor {
    let key = Key(samples.graph.integer(KEY));
    let limit = if kind == Kind::Images { 1.0 } else { POINT_LIMIT };
    let (mut x, mut layer) = (samples.max(-limit).min(limit), 0);
    while kind == Kind::Images && (layer < 2 || x.shape()[1].max(x.shape()[2]) > LAST_SIDE) {
        let channels = CHANNELS[layer.min(1)];
        x = x.conv(weights(key.branch(layer as u32 + 2), &[3, 3, x.shape()[3], channels]), 2);
        if layer == 0 {
            x = x + (key.branch(1).uniform(&[channels]) * 2.0 - 1.0) * BIAS;
        }
        (x, layer) = (x.rectify(-1.0), layer + 1);
    }
    match x.flatten() {
        flat if flat.shape()[1] <= FEATURES => flat,
        flat => flat.matmul(weights(key.branch(0), &[flat.shape()[1], FEATURES])),
    }
}

/// Computes features on a device.
#[derive(Clone)]
pub struct Extractor {
    program: Loaded,
    rows: usize,
    size: usize,
    dim: usize,
}

impl Extractor {
    pub fn new(dataset: &Dataset, device: &mut Device) -> Result<Self> {
        let (graph, size) = (&Graph::default(), dataset.size);
        let rows = (BATCH_WORDS / size).clamp(1, MOST_BATCH_ROWS);
        let output = features(graph.input(0, &[&[rows], &dataset.data.shape()[..]].concat()), dataset.data.kind());
        Ok(Self { program: device.prepare(graph, &Goals::outputs(&[output]))?, rows, size, dim: output.shape()[1] })
    }

    /// Of samples in the units of training.
    pub async fn extract(&self, samples: &[f32], device: &mut Device) -> Result<Vec<f32>> {
        // Past a short last batch lies whatever was there before, and those rows are dropped.
        let batches = samples.chunks(self.rows * self.size).map(|batch| vec![batch]);
        let mut features = device.call(&self.program, batches).await?;
        features.truncate(samples.len() / self.size * self.dim);
        Ok(features)
    }
}

/// What the scores need to know of one sample.
struct Cloud {
    gaussian: Gaussian,
    manifold: Manifold,
}

impl Cloud {
    /// `standard` holds each feature's mean and standard deviation.
    fn new(features: &[f32], standard: &[(f32, f32)]) -> Self {
        let values: Vec<f32> = features
            .iter()
            .zip(standard.iter().cycle())
            .map(|(value, (mean, spread))| (value - mean) / spread)
            .collect();
        Self { gaussian: Gaussian::fit(&values, standard.len()), manifold: Manifold::new(&values, standard.len()) }
    }

    /// The Fréchet distance, precision and recall.
    fn against(&self, real: &Self) -> [f64; 3] {
        [
            real.gaussian.frechet(&self.gaussian),
            real.manifold.covers(&self.manifold),
            self.manifold.covers(&real.manifold),
        ]
    }
}

fn standard_of(features: &[f32], dim: usize) -> Vec<(f32, f32)> {
    let fit = Gaussian::fit(features, dim);
    let mean_variance = (0..dim).map(|at| fit.variance(at)).sum::<f64>() / dim as f64;
    let least = (LEAST_VARIANCE_SHARE * mean_variance).max(LEAST_VARIANCE);
    (0..dim).map(|at| (fit.mean(at) as f32, fit.variance(at).max(least).sqrt() as f32)).collect()
}

/// Scores the features of samples of one size against the data.
pub struct FeatureJudge {
    standard: Vec<(f32, f32)>,
    reference: Cloud,
    floors: Scores,
}

impl FeatureJudge {
    pub async fn new(dataset: &Dataset, rows: usize, extractor: &Extractor, device: &mut Device) -> Result<Self> {
        let ([reference, second], mut features) = (real_samples(dataset, rows), Vec::new());
        for group in shuffled_rows(dataset, second.end.max(STANDARD_ROWS)).chunks(extractor.rows * BATCHES_AT_ONCE) {
            let samples: Vec<f32> = group.iter().flat_map(|&row| dataset.row(row)).collect();
            features.extend(extractor.extract(&dataset.to_training_units(&samples), device).await?);
        }
        let of = |rows: Range<usize>| &features[rows.start * extractor.dim..rows.end * extractor.dim];
        let standard = standard_of(of(0..STANDARD_ROWS.min(dataset.rows)), extractor.dim);
        let (reference, mut floors) = (Cloud::new(of(reference), &standard), Scores::new());
        if !second.is_empty() {
            let of_truth = Cloud::new(of(second), &standard).against(&reference);
            floors.extend(["frechet_floor", "precision_floor", "recall_floor"].into_iter().zip(of_truth));
        }
        Ok(Self { standard, reference, floors })
    }

    pub fn score(&self, features: &[f32]) -> Scores {
        let (values, mut scores) = (Cloud::new(features, &self.standard).against(&self.reference), self.floors.clone());
        scores.extend(["frechet", "precision", "recall"].into_iter().zip(values));
        scores
    }
}
