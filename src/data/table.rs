//! A data set on the device, in as many parts as WebGPU's limit on one binding calls for, and batches gathered from it.

use std::ops::Range;

use super::samples::GREY_SCALE;
use super::{Dataset, Values};
use crate::device::Device;
use crate::graph::{Integer, Tensor};
use crate::memory::{BANK_WORDS, Memory, State};

pub struct Table {
    /// Each with the rows that it holds.
    parts: Vec<(Range<usize>, State)>,
}

impl Table {
    pub fn declare(dataset: &Dataset, memory: &mut Memory) -> Self {
        let part_rows = BANK_WORDS / dataset.row_words();
        let part = |first: usize| {
            let rows = first..dataset.rows.min(first + part_rows);
            (rows.clone(), memory.declare(format!("data.{}", first / part_rows), &[rows.len() * dataset.row_words()]))
        };
        Self { parts: (0..dataset.rows).step_by(part_rows).map(part).collect() }
    }

    pub fn upload(&self, dataset: &Dataset, device: &mut Device) {
        let (size, row_words) = (dataset.own_size(), dataset.row_words());
        for (rows, part) in &self.parts {
            let within = rows.start * size..rows.end * size;
            let words = match &dataset.samples.values {
                Values::Numbers(numbers) => dataset.to_training_units(&numbers[within]),
                Values::Pixels(bytes) | Values::Text { tokens: bytes, .. } => {
                    let mut words = vec![0.0; part.span.len];
                    for (target, row) in words.chunks_mut(row_words).zip(bytes[within].chunks(size)) {
                        bytemuck::cast_slice_mut(target)[..size].copy_from_slice(row);
                    }
                    words
                }
            };
            device.write(part.span, &words);
        }
    }

    /// [n, 1] u32 row numbers → [n, ...] samples in the units of training.
    pub fn gather<'g>(&self, dataset: &Dataset, picks: Tensor<'g>) -> Tensor<'g> {
        let (graph, count, values) = (picks.graph, picks.rows(), &dataset.samples.values);
        let (columns, row_words) = (graph.positions(&[1, dataset.own_size()]), dataset.row_words() as u32);
        let from_part = |(rows, part): &(Range<usize>, State)| {
            let row = picks.integer(Integer::Add, (rows.start as u32).wrapping_neg());
            let (starts, table) = (row.integer(Integer::Mul, row_words), graph.state(part));
            if let Values::Numbers(_) = values {
                return (row, table.lookup(starts.integer(Integer::Add, columns)));
            }
            let words = table.lookup(starts.integer(Integer::Add, columns.integer(Integer::ShiftRight, 2u32)));
            let shifts = columns.integer(Integer::And, 3u32).integer(Integer::Mul, 8u32);
            (row, words.integer(Integer::ShiftRight, shifts).integer(Integer::And, 255u32).to_float())
        };
        // Lookups are clamped to their part, and the last part that does not start past a row is the one that has it.
        let picked =
            self.parts[1..].iter().map(from_part).fold(from_part(&self.parts[0]).1, |earlier, (row, later)| {
                let is_earlier = row.integer(Integer::ShiftRight, 31u32).to_float();
                earlier * is_earlier + later * (1.0 - is_earlier)
            });
        let samples = match values {
            Values::Numbers(_) => picked,
            Values::Pixels(_) => picked / GREY_SCALE - 1.0,
            Values::Text { .. } => {
                let symbols = graph.positions(&[dataset.size / dataset.own_size()]).to_float();
                graph.scalar(0.5).greater((picked.reshape(&[count, dataset.own_size(), 1]) - symbols).square())
            }
        };
        samples.reshape(&[&[count], &dataset.data.shape()[..]].concat())
    }
}
