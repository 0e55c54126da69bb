//! Matrix products and convolutions, a cache-sized panel at a time.

use std::ops::Range;

use wide::f32x4;

use super::pack::{PANEL_DEPTH, Square, Table, each_of_four};
use crate::compile::index::{COLUMN, Index, PLANE, ROW};
use crate::compile::program::{Fold, Instruction};
use crate::memory::Span;

/// A panel of this many rows stays in the second-level cache.
const PANEL_ROWS: usize = 64;

/// The register tile: four rows by one or two quads of columns.
#[inline(always)]
fn multiply<const QUADS: usize>(rows: &[Square], columns: [&[Square]; QUADS]) -> [[f32x4; 4]; 2] {
    let (mut left, mut right) = ([f32x4::ZERO; 4], [f32x4::ZERO; 4]);
    // One step a turn: given more, V8 does all their loads first and runs out of registers.
    for ((rows, &first), &last) in
        rows.as_flattened().iter().zip(columns[0].as_flattened()).zip(columns[QUADS - 1].as_flattened())
    {
        each_of_four!(i => {
            let row = f32x4::from(each_of_four!(_lane => rows[i]));
            left[i] += row * f32x4::from(first);
            if QUADS > 1 {
                right[i] += row * f32x4::from(last);
            }
        });
    }
    [left, right]
}

#[inline(always)]
fn add_to(total: &mut [f32; 4], sum: f32x4, is_first: bool) {
    *total = (if is_first { sum } else { sum + f32x4::from(*total) }).to_array();
}

#[derive(Default)]
pub struct Panels([Vec<Square>; 2]);

struct Unfolding {
    /// Where the product's own rows start among the totals, and their length.
    start: usize,
    stride: usize,
    /// For each of those rows, where each of its `pieces` belongs.
    pieces: usize,
    targets: Vec<u32>,
}

impl Unfolding {
    fn run(&self, totals: &mut [f32], columns: usize) {
        let (results, rows) = totals.split_at_mut(self.start);
        for column in 0..columns {
            for (row, targets) in rows.chunks(self.stride).zip(self.targets.chunks(self.pieces)) {
                for (piece, &target) in targets.iter().enumerate() {
                    results[target as usize + column] = row[piece * columns + column];
                }
            }
        }
    }
}

pub struct Product {
    /// Every term reads its two tensors through the same tables.
    terms: Vec<[Span; 2]>,
    tables: [Table; 2],
    /// For each plane and four rows, where their totals start. Rows that do not exist go to a spare one.
    targets: Vec<Vec<[u32; 4]>>,
    /// Where a row holds several of the result's, which are then moved to their places.
    unfolding: Option<Unfolding>,
    /// The totals' row length and size.
    pub stride: usize,
    pub words: usize,
}

impl Product {
    pub fn new(fold: &Fold, tensors: &[Span], [result_rows, columns]: [usize; 2], panels: &mut Panels) -> Self {
        let factor = |number: usize| match &fold.formula[number] {
            Instruction::Load { tensor, access } => (tensors[*tensor], access),
            _ => unreachable!("factors are loads"),
        };
        let tables =
            [(0, ROW), (1, COLUMN)].map(|(side, axis)| Table::new(factor(fold.factors[0][side]).1, axis, fold.extents));
        let [planes, rows, own_columns, _] = fold.extents;
        let (own_stride, pieces) = (own_columns.next_multiple_of(4), own_columns / columns);
        let place = |plane: usize, row: usize, column: usize| {
            let at = |index: &Index| {
                (index.offset + index.part(PLANE, plane) + index.part(ROW, row) + index.part(COLUMN, column)) as usize
            };
            let exists = row < rows && fold.result_row.bounds.iter().all(|(coordinate, limit)| at(coordinate) < *limit);
            if exists { at(&fold.result_row.index) } else { result_rows }
        };
        let unfolding = (pieces > 1).then(|| Unfolding {
            start: columns * (result_rows + 1),
            stride: own_stride,
            pieces,
            targets: (0..rows * pieces)
                .map(|at| (columns * place(0, at / pieces, at % pieces * columns)) as u32)
                .collect(),
        });
        let (stride, words) = match &unfolding {
            Some(own) => (columns, own.start + own_stride * rows.next_multiple_of(4)),
            None => (own_stride, own_stride * (result_rows + 1)),
        };
        let target = |plane: usize, row: usize| match &unfolding {
            Some(own) => (own.start + own_stride * row) as u32,
            None => (own_stride * place(plane, row, 0)) as u32,
        };
        let targets = |plane| (0..rows).step_by(4).map(|row| std::array::from_fn(|i| target(plane, row + i))).collect();
        let product = Self {
            terms: fold.factors.iter().map(|factors| factors.map(|number| factor(number).0)).collect(),
            targets: (0..planes).map(targets).collect(),
            unfolding,
            tables,
            stride,
            words,
        };
        for (panel, quads) in panels.0.iter_mut().zip([PANEL_ROWS / 4, own_stride / 4]) {
            panel.resize(panel.len().max(quads * product.slab() * product.terms.len()), [[0.0; 4]; 4]);
        }
        product
    }

    /// How many fours of the depth each term brings to one panel.
    fn slab(&self) -> usize {
        let depth = self.tables[0].size().1;
        depth.div_ceil(depth.div_ceil((PANEL_DEPTH / 4 / self.terms.len()).max(1)))
    }

    pub fn run(&self, banks: &[Vec<f32>], totals: &mut [f32], Panels([row_panel, column_panel]): &mut Panels) {
        let ((row_quads, depth), column_quads) = (self.tables[0].size(), self.tables[1].size().0);
        for (plane, targets) in self.targets.iter().enumerate() {
            for start in (0..depth).step_by(self.slab()) {
                let slab = start..depth.min(start + self.slab());
                let len = slab.len() * self.terms.len();
                let pack = |side: usize, quads: Range<usize>, panel: &mut [Square]| {
                    for (quad, panel) in quads.zip(panel.chunks_mut(len)) {
                        for (term, out) in self.terms.iter().zip(panel.chunks_mut(slab.len())) {
                            self.tables[side].pack(
                                out,
                                &banks[term[side].bank][term[side].offset..],
                                plane,
                                quad,
                                slab.clone(),
                            );
                        }
                    }
                };
                for first_row in (0..row_quads).step_by(PANEL_ROWS / 4) {
                    let rows = first_row..row_quads.min(first_row + PANEL_ROWS / 4);
                    pack(0, rows.clone(), row_panel);
                    for first in (0..column_quads).step_by(2) {
                        let quads = first..column_quads.min(first + 2);
                        // Packed columns are kept only if more rows will need them.
                        let kept_at = if row_quads > PANEL_ROWS / 4 { first * len } else { 0 };
                        let columns = &mut column_panel[kept_at..][..quads.len() * len];
                        if first_row == 0 {
                            pack(1, quads.clone(), columns);
                        }
                        let (totals, targets) = (&mut totals[4 * first..], &targets[rows.clone()]);
                        match columns.split_at(len) {
                            (left, []) => accumulate(totals, targets, row_panel, [left], start == 0),
                            (left, right) => accumulate(totals, targets, row_panel, [left, right], start == 0),
                        }
                    }
                }
            }
        }
        if let Some(unfolding) = &self.unfolding {
            unfolding.run(totals, self.stride);
        }
    }
}

/// Plain x86-64 has no load that fills a vector. With AVX the same operations give the same bits, much sooner.
#[inline(never)]
fn accumulate<const QUADS: usize>(
    totals: &mut [f32],
    targets: &[[u32; 4]],
    rows: &[Square],
    columns: [&[Square]; QUADS],
    is_first: bool,
) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx") {
        #[target_feature(enable = "avx")]
        fn with_avx(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has just been found to have AVX.
        return unsafe {
            with_avx(
                #[inline(always)]
                || accumulate_tiles(totals, targets, rows, columns, is_first),
            )
        };
    }
    accumulate_tiles(totals, targets, rows, columns, is_first);
}

#[inline(always)]
fn accumulate_tiles<const QUADS: usize>(
    totals: &mut [f32],
    targets: &[[u32; 4]],
    rows: &[Square],
    columns: [&[Square]; QUADS],
    is_first: bool,
) {
    for (targets, rows) in targets.iter().zip(rows.chunks_exact(columns[0].len())) {
        let sums = multiply(rows, columns);
        each_of_four!(i => {
            let totals: &mut [[f32; 4]] = totals[targets[i] as usize..][..4 * QUADS].as_chunks_mut().0;
            add_to(&mut totals[0], sums[0][i], is_first);
            if QUADS > 1 {
                add_to(&mut totals[1], sums[1][i], is_first);
            }
        });
    }
}
