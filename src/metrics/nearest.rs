//! The training row nearest to each of some samples, searched for in the whole set on the device.

use crate::compile::Goals;
use crate::data::{Dataset, Table};
use crate::device::{Device, Loaded};
use crate::error::Result;
use crate::graph::{Graph, Reduction, SHORT_AXIS, Tensor};

/// One call compares this many samples with one block of the data.
const QUERIES: usize = 32;
const BLOCK_WORDS: usize = 1 << 20;
const MOST_BLOCK_ROWS: usize = 4096;
/// Further than any row.
const FAR: f32 = 1e30;
/// Keeps squared distances well short of that.
const LIMIT: f32 = 1e9;

#[derive(Default)]
pub struct Nearest {
    pub rows: Vec<u32>,
    /// Those rows, in the data's own units.
    pub samples: Vec<f32>,
    /// Euclidean, between the samples as the networks see them.
    pub distances: Vec<f32>,
}

pub struct Search {
    program: Loaded,
    block_rows: usize,
}

/// [n, size] and [size, m] → [n, m]: minus the squared distance, but for a constant in each column.
fn closeness<'g>(block: Tensor<'g>, queries: Tensor<'g>) -> Tensor<'g> {
    let (rows, size) = (block.rows(), queries.rows());
    if size <= SHORT_AXIS {
        // Points in few dimensions lie so close that the product's terms would cancel.
        return -(block.reshape(&[rows, size, 1]) - queries).square().sum([1]).reshape(&[rows, QUERIES]);
    }
    block.matmul(queries) * 2.0 - block.square().sum([1])
}

impl Search {
    pub fn new(dataset: &Dataset, table: &Table, device: &mut Device) -> Result<Self> {
        let graph = &Graph::default();
        let block_rows = (BLOCK_WORDS / dataset.size).clamp(1, MOST_BLOCK_ROWS).min(dataset.rows);
        let (picks, queries, skipped) =
            (graph.input(0, &[block_rows, 1]), graph.input(1, &[dataset.size, QUERIES]), graph.input(2, &[1, QUERIES]));
        let places = graph.positions(&[block_rows, 1]).to_float();
        let is_skipped = graph.scalar(0.5).greater((places - skipped).square());
        let close = closeness(table.gather(dataset, picks).flatten(), queries) - is_skipped * FAR;
        let best = close.reduce(Reduction::Max, [0]);
        // The first place that is not worse than the best. A device may round two uses of one formula differently.
        let is_worse = (best - best.rectify(-1.0) * 1e-6).greater(close);
        let place = -(-places - is_worse * block_rows as f32).reduce(Reduction::Max, [0]);
        Ok(Self { program: device.prepare(graph, &Goals::outputs(&[best, place]))?, block_rows })
    }

    /// `samples` are in the units of training. `skipped` is empty, or has a row for each that it may not be matched with.
    pub async fn find(
        &self,
        dataset: &Dataset,
        samples: &[f32],
        skipped: &[usize],
        device: &mut Device,
    ) -> Result<Nearest> {
        // The last block overlaps the one before, so that all are full.
        let starts: Vec<usize> =
            (0..dataset.rows).step_by(self.block_rows).map(|start| start.min(dataset.rows - self.block_rows)).collect();
        let picks: Vec<f32> = (0..dataset.rows as u32).map(f32::from_bits).collect();
        let mut nearest = Nearest::default();
        for (number, group) in samples.chunks(QUERIES * dataset.size).enumerate() {
            let value = |at: usize| group.get(at % QUERIES * dataset.size + at / QUERIES).copied().unwrap_or(0.0);
            let queries: Vec<f32> = (0..dataset.size * QUERIES).map(|at| value(at).clamp(-LIMIT, LIMIT)).collect();
            let skipped_in = |&start: &usize| -> [f32; QUERIES] {
                std::array::from_fn(|query| {
                    skipped.get(number * QUERIES + query).map_or(-1.0, |&row| (row as i64 - start as i64) as f32)
                })
            };
            let places: Vec<_> = starts.iter().map(skipped_in).collect();
            let calls = starts
                .iter()
                .zip(&places)
                .map(|(&start, skipped)| vec![&picks[start..start + self.block_rows], &queries[..], &skipped[..]]);
            let found = device.call(&self.program, calls).await?;
            for (query, sample) in group.chunks(dataset.size).enumerate() {
                let best_of = |block: usize| found[2 * QUERIES * block + query];
                let block =
                    (0..starts.len()).fold(0, |best, block| if best_of(block) > best_of(best) { block } else { best });
                let place = found[2 * QUERIES * block + QUERIES + query] as usize;
                nearest.push(dataset, starts[block] + place % self.block_rows, sample);
            }
        }
        Ok(nearest)
    }
}

impl Nearest {
    fn push(&mut self, dataset: &Dataset, row: usize, sample: &[f32]) {
        let own = dataset.row(row);
        let squares = dataset.to_training_units(&own).into_iter().zip(sample).map(|(a, b)| f64::from(a - b).powi(2));
        self.distances.push(squares.sum::<f64>().sqrt() as f32);
        self.rows.push(row as u32);
        self.samples.extend(own);
    }
}
