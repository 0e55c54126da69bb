//! One kernel on the CPU: its fold into the bank of totals, then its epilogue over them.

use wide::f32x8;

use super::block::Block;
use super::lanes::LANES;
use super::product::{Panels, Product};
use super::sweep::{Machine, Sweep};
use crate::compile::index::{COLUMN, DEPTH, Index, ROW};
use crate::compile::program::{Access, Instruction, Kernel, Store};
use crate::graph::Reduction;
use crate::memory::Span;

/// The machine's first bank. The program's banks follow it.
pub const TOTALS: usize = 0;

pub fn relocated(span: Span) -> Span {
    Span { bank: span.bank + 1, ..span }
}

enum Folding {
    Product(Product),
    Reduce { sweep: Sweep, reduction: Reduction, term: usize },
}

pub struct LoadedKernel {
    folding: Option<Folding>,
    /// What a step along each axis adds to a position among the totals, and among the results.
    total_strides: [usize; 4],
    result_strides: [usize; 4],
    total_words: usize,
    epilogue: Sweep,
    stores: Vec<(Span, Store)>,
}

fn position(strides: [usize; 4], block: &Block) -> usize {
    strides[ROW] * block.origin[ROW] + strides[COLUMN] * block.origin[COLUMN]
}

impl LoadedKernel {
    pub fn new(kernel: &Kernel, machine: &mut Machine, panels: &mut Panels) -> Self {
        let (rows, columns) = (kernel.rows, kernel.columns);
        let mut tensors: Vec<Span> = kernel.tensors.iter().copied().map(relocated).collect();
        let result_strides = [0, columns, 1, 0];
        let (mut total_strides, mut total_words) = (result_strides, rows * columns);
        let folding = kernel.fold.as_ref().map(|fold| {
            if fold.factors.is_empty() {
                let sweep = Sweep::new(&fold.formula, &tensors, fold.extents, &fold.terms);
                if sweep.inner == ROW {
                    total_strides = [0, 1, rows, 0];
                }
                machine.make_room(&sweep);
                return Folding::Reduce { sweep, reduction: fold.reduction, term: fold.terms[0] };
            }
            let product = Product::new(fold, &tensors, [rows, columns], panels);
            (total_strides[ROW], total_words) = (product.stride, product.words);
            Folding::Product(product)
        });
        let along = |axis: usize, size: usize| Index::axis(axis, size).times(total_strides[axis] as isize);
        let total = Instruction::Load {
            tensor: tensors.len(),
            access: Access::plain(along(ROW, rows).plus(&along(COLUMN, columns))),
        };
        tensors.push(Span { bank: TOTALS, offset: 0, len: total_words });
        let formula: Vec<Instruction> =
            kernel.epilogue.iter().map(|i| if *i == Instruction::Total { total.clone() } else { i.clone() }).collect();
        let stores: Vec<(Span, Store)> =
            kernel.stores.iter().map(|store| (tensors[store.tensor], store.clone())).collect();
        let results: Vec<usize> = kernel.stores.iter().map(|store| store.value).collect();
        let epilogue = Sweep::new(&formula, &tensors, [1, rows, columns, 1], &results);
        machine.make_room(&epilogue);
        if folding.is_some() {
            let totals = &mut machine.banks[TOTALS];
            totals.resize(totals.len().max(total_words + super::SLACK), 0.0);
        }
        Self { folding, total_strides, result_strides, total_words, epilogue, stores }
    }

    pub fn run(&self, machine: &mut Machine, panels: &mut Panels) {
        match &self.folding {
            None => {}
            Some(Folding::Product(product)) => {
                let mut totals = std::mem::take(&mut machine.banks[TOTALS]);
                product.run(&machine.banks, &mut totals, panels);
                machine.banks[TOTALS] = totals;
            }
            Some(Folding::Reduce { sweep, reduction, term }) => {
                let mut totals = std::mem::take(&mut machine.banks[TOTALS]);
                totals[..self.total_words].fill(reduction.start());
                sweep.run(machine, |machine, block| match reduction {
                    Reduction::Sum => {
                        self.fold_block(block, machine.values(*term), &mut totals, |a, b| a + b, |a, b| a + b)
                    }
                    Reduction::Max => self.fold_block(block, machine.values(*term), &mut totals, f32::max, f32x8::max),
                });
                machine.banks[TOTALS] = totals;
            }
        }
        self.epilogue.run(machine, |machine, block| self.store_block(machine, block));
    }

    #[inline(always)]
    fn fold_block(
        &self,
        block: &Block,
        values: &[f32],
        totals: &mut [f32],
        combine: impl Fn(f32, f32) -> f32 + Copy,
        combine_lanes: impl Fn(f32x8, f32x8) -> f32x8,
    ) {
        let first = position(self.total_strides, block);
        for (run, values) in values.chunks(block.run).take(block.runs).enumerate() {
            let totals = &mut totals[first + run * self.total_strides[block.outer]..];
            if block.inner == DEPTH {
                let (vectors, rest) = values.as_chunks();
                let lanes = vectors.iter().map(|&lanes| f32x8::from(lanes)).reduce(&combine_lanes).map(f32x8::to_array);
                let whole = lanes.map_or(totals[0], |lanes| lanes.into_iter().fold(totals[0], combine));
                totals[0] = rest.iter().copied().fold(whole, combine);
            } else {
                let ((totals, last_totals), (vectors, rest)) =
                    (totals[..values.len()].as_chunks_mut::<LANES>(), values.as_chunks::<LANES>());
                for (total, &lanes) in totals.iter_mut().zip(vectors) {
                    *total = combine_lanes(f32x8::from(*total), f32x8::from(lanes)).to_array();
                }
                last_totals.iter_mut().zip(rest).for_each(|(total, &value)| *total = combine(*total, value));
            }
        }
    }

    fn store_block(&self, machine: &mut Machine, block: &Block) {
        let (along, between) = (self.result_strides[block.inner], self.result_strides[block.outer]);
        for (span, store) in &self.stores {
            let offset = store.offset.map_or(0, |offset| machine.values(offset)[0].to_bits() as usize);
            let (values, bank) = machine.values_for(store.value, block.len(), span.bank);
            let target = &mut bank[span.offset + offset + position(self.result_strides, block)..];
            if along == 1 && (between == block.run || block.runs == 1) {
                target[..values.len()].copy_from_slice(values);
                continue;
            }
            for (run, values) in values.chunks(block.run).enumerate() {
                match along {
                    1 => target[run * between..][..values.len()].copy_from_slice(values),
                    _ => values.iter().enumerate().for_each(|(i, &value)| target[run * between + i * along] = value),
                }
            }
        }
    }
}
