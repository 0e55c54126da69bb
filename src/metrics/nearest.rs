//! The training row nearest to each of some samples, searched for in the whole set on the device.
//!
//! The device ranks all rows by a matrix product, whose terms cancel for near pairs. So the few rows that are within
//! rounding of the best are measured again here, from their differences.

use crate::compile::Goals;
use crate::data::{Dataset, Table};
use crate::device::{Device, Loaded};
use crate::error::Result;
use crate::graph::Graph;

/// One call compares this many samples with one block of the data.
const QUERIES: usize = 32;
const BLOCK_WORDS: usize = 1 << 20;
const MOST_BLOCK_ROWS: usize = 4096;
/// Rows between two reads from the device.
const ROWS_AT_ONCE: usize = 1 << 15;
/// Keeps the products finite.
const LIMIT: f32 = 1e18;

#[derive(Default)]
pub struct Nearest {
    pub rows: Vec<u32>,
    /// Those rows, in the data's own units.
    pub samples: Vec<f32>,
    /// Euclidean, between the samples as the networks see them.
    pub distances: Vec<f32>,
}

/// The search for one sample's row.
struct Query<'a> {
    sample: &'a [f32],
    skipped: Option<usize>,
    /// The most by which rounding can misplace two ranks.
    slack: f32,
    best_rank: f32,
    row: usize,
    squared_distance: f64,
}

impl<'a> Query<'a> {
    fn new(dataset: &Dataset, sample: &'a [f32], skipped: Option<usize>) -> Self {
        // A row's squared norm is at most about `own_size`.
        let norms = (dataset.own_size() as f32).sqrt() + sample.iter().map(|x| x * x).sum::<f32>().sqrt();
        let slack = (dataset.own_size() + 4) as f32 * f32::EPSILON * norms * norms;
        Self { sample, skipped, slack, best_rank: f32::INFINITY, row: 0, squared_distance: f64::INFINITY }
    }

    /// `ranked` gives rows, each with its squared distance but for a constant.
    fn consider(&mut self, dataset: &Dataset, ranked: impl Iterator<Item = (usize, f32)> + Clone) {
        let skipped = self.skipped;
        let ranked = ranked.filter(|&(row, _)| Some(row) != skipped);
        self.best_rank = ranked.clone().fold(self.best_rank, |best, (_, rank)| best.min(rank));
        for (row, rank) in ranked {
            if rank <= self.best_rank + self.slack && self.squared_distance > 0.0 {
                let pairs = dataset.to_training_units(&dataset.row(row)).into_iter().zip(self.sample);
                let squared_distance = pairs.map(|(a, b)| f64::from(a - b).powi(2)).sum();
                if squared_distance < self.squared_distance {
                    (self.row, self.squared_distance) = (row, squared_distance);
                }
            }
        }
    }
}

pub struct Search {
    program: Loaded,
    block_rows: usize,
}

impl Search {
    pub fn new(dataset: &Dataset, table: &Table, device: &mut Device) -> Result<Self> {
        let graph = &Graph::default();
        let block_rows = (BLOCK_WORDS / dataset.size).clamp(1, MOST_BLOCK_ROWS).min(dataset.rows);
        let block = table.gather(dataset, graph.input(0, &[block_rows, 1])).flatten();
        let ranks = block.square().sum([1]) - block.matmul(graph.input(1, &[dataset.size, QUERIES])) * 2.0;
        Ok(Self { program: device.prepare(graph, &Goals::outputs(&[ranks]))?, block_rows })
    }

    /// `samples` are in the units of training. `skipped` is empty, or has a row for each that it may not be matched with.
    pub async fn find(
        &self,
        dataset: &Dataset,
        samples: &[f32],
        skipped: &[usize],
        device: &mut Device,
    ) -> Result<Nearest> {
        let query = |(at, sample)| Query::new(dataset, sample, skipped.get(at).copied());
        let mut queries: Vec<Query> = samples.chunks(dataset.size).enumerate().map(query).collect();
        for group in queries.chunks_mut(QUERIES) {
            self.scan(dataset, group, device).await?;
        }
        Ok(Nearest {
            rows: queries.iter().map(|query| query.row as u32).collect(),
            samples: queries.iter().flat_map(|query| dataset.row(query.row)).collect(),
            distances: queries.iter().map(|query| query.squared_distance.sqrt() as f32).collect(),
        })
    }

    async fn scan(&self, dataset: &Dataset, queries: &mut [Query<'_>], device: &mut Device) -> Result<()> {
        let value = |at: usize| queries.get(at % QUERIES).map_or(0.0, |query| query.sample[at / QUERIES]);
        let columns: Vec<f32> = (0..dataset.size * QUERIES).map(|at| value(at).clamp(-LIMIT, LIMIT)).collect();
        let at_once = ROWS_AT_ONCE.next_multiple_of(self.block_rows);
        for first in (0..dataset.rows).step_by(at_once) {
            let rows = first..dataset.rows.min(first + at_once);
            let mut picks: Vec<f32> = rows.clone().map(|row| f32::from_bits(row as u32)).collect();
            picks.resize(rows.len().next_multiple_of(self.block_rows), 0.0);
            let ranks =
                device.call(&self.program, picks.chunks(self.block_rows).map(|block| vec![block, &columns])).await?;
            for (column, query) in queries.iter_mut().enumerate() {
                query.consider(dataset, rows.clone().zip(ranks[column..].iter().step_by(QUERIES).copied()));
            }
        }
        Ok(())
    }
}
