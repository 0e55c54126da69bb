//! Spreads folds with few results and a long depth, such as weight gradients and batch statistics, over the device:
//! one kernel folds parts of the depth side by side, and a second folds the parts and does the epilogue.

use super::fuse::{Fusion, Group};
use super::index::{DEPTH, Index, PLANE, ROW};
use super::lower::Lowering;
use super::program::{Access, Fold, Instruction, Store};

/// When a fold is split.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Splitting {
    /// A shallower fold is not worth a second kernel.
    pub least_depth: usize,
    pub least_part: usize,
    /// How many partial results keep the device busy.
    pub results: usize,
}

/// The fold with each part of its depth as a plane, if every index can be written that way.
fn in_parts(fold: &Fold, parts: usize) -> Option<Fold> {
    let [_, rows, columns, depth] = fold.extents;
    let mut formula = fold.formula.clone();
    for instruction in &mut formula {
        let indices: Vec<&mut Index> = match instruction {
            Instruction::Position(index) => vec![index],
            Instruction::Load { access: Access { index, bounds }, .. } => {
                bounds.iter_mut().map(|(coordinate, _)| coordinate).chain([index]).collect()
            }
            _ => continue,
        };
        for index in indices {
            *index = index.carried(DEPTH, depth / parts, PLANE)?;
        }
    }
    let result_row = Access::plain(Index::ravel(&[Index::axis(PLANE, parts), Index::axis(ROW, rows)], &[parts, rows]));
    Some(Fold { formula, result_row, extents: [parts, rows, columns, depth / parts], ..fold.clone() })
}

impl Splitting {
    fn split(&self, fold: &Fold) -> Option<Fold> {
        let [planes, rows, columns, depth] = fold.extents;
        let terms = depth * fold.terms.len();
        // A thread keeps a whole tile of a product's results.
        let wanted = if fold.factors.is_empty() { self.results / 8 } else { self.results };
        let most = (wanted / (rows * columns)).min(terms / self.least_part);
        let can_split = planes == 1 && fold.result_row.bounds.is_empty() && terms >= self.least_depth;
        (2..=most).rev().filter(|parts| can_split && depth % parts == 0).find_map(|parts| in_parts(fold, parts))
    }

    pub fn apply(&self, fusion: &mut Fusion) {
        for number in 0..fusion.groups.len() {
            let Some(fold) = fusion.groups[number].fold.as_ref().and_then(|fold| self.split(fold)) else { continue };
            let ([parts, rows, columns, _], reduction) = (fold.extents, fold.reduction);
            let tensor = fusion.sizes.len();
            fusion.sizes.push(parts * rows * columns);
            fusion.maker.push(Some(fusion.groups.len()));

            let index =
                Index::axis(DEPTH, parts).times((rows * columns) as isize).plus(&Index::identity(rows, columns));
            fusion.groups[number].fold = Some(Fold {
                reduction,
                formula: vec![Instruction::Load { tensor, access: Access::plain(index) }],
                terms: vec![0],
                factors: Vec::new(),
                result_row: Access::plain(Index::axis(ROW, rows)),
                extents: [1, rows, columns, parts],
            });
            let mut epilogue = Lowering::default();
            let stores = vec![Store { tensor, value: epilogue.push(Instruction::Total), offset: None }];
            let first = Group { fold: Some(fold), epilogue, stores, ..Group::empty(1, parts * rows, columns) };
            fusion.groups.push(first);
        }
    }
}
