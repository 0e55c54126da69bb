//! Turns nodes into scalar formulas, inlining everything that is not kept.

use std::collections::HashMap;

use super::index::{DEPTH, Index, ROW};
use super::keep::{Decisions, underlying};
use super::product::{product, result_size};
use super::program::{Access, Fold, Formula, Instruction};
use crate::graph::{Binary, NodeId, Op, Reduction};

/// This node's coordinates cannot be written as sums of digits here. Once it is kept, they need not be.
pub struct MustKeep(pub NodeId);

/// A formula under construction. Its tensors are still numbered by node.
#[derive(Clone, Default)]
pub struct Lowering {
    pub formula: Formula,
    numbers: HashMap<Instruction, usize>,
    values: HashMap<(NodeId, Index), usize>,
}

/// The rows and columns of the kernel that a node heads. Rows run through whole samples.
pub fn kernel_size(decisions: &Decisions, id: NodeId) -> (usize, usize) {
    let node = &decisions.nodes[id];
    if let Some(Op::Product(conv, role)) = decisions.products[id].first().map(|&first| &decisions.nodes[first].op) {
        return result_size(conv, *role);
    }
    let columns = node.shape[1..].iter().copied().rfind(|&size| size > 1).unwrap_or(1);
    (node.size() / columns, columns)
}

/// Merges neighbouring axes that are both repeated or both not, so that fewer coordinates need separating.
fn merge_axes(small: &[usize], large: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let mut axes: Vec<(usize, usize)> = small.iter().copied().zip(large.iter().copied()).filter(|a| a.1 > 1).collect();
    axes.dedup_by(|next, merged| {
        let alike = (next.0 == 1) == (merged.0 == 1);
        if alike {
            *merged = (merged.0 * next.0, merged.1 * next.1);
        }
        alike
    });
    axes.into_iter().unzip()
}

/// The position in a reduction's input, for result `index` and position `along` the folded axes.
fn folded_position(decisions: &Decisions, id: NodeId, index: &Index, along: &Index) -> Result<Index, MustKeep> {
    let node = &decisions.nodes[id];
    let (small, large) = merge_axes(&node.shape, &decisions.nodes[node.inputs[0]].shape);
    let folded: Vec<usize> = large.iter().zip(&small).map(|(large, small)| large / small).collect();
    let (outer, inner) = index.coordinates(&small).zip(along.coordinates(&folded)).ok_or(MustKeep(id))?;
    Ok(Index::ravel(&outer, &large).plus(&Index::ravel(&inner, &large)))
}

impl Lowering {
    pub fn push(&mut self, instruction: Instruction) -> usize {
        *self.numbers.entry(instruction).or_insert_with_key(|instruction| {
            self.formula.push(instruction.clone());
            self.formula.len() - 1
        })
    }

    /// Records that this formula already has the element of a kept node, which is then not loaded.
    pub fn define(&mut self, id: NodeId, index: &Index, value: usize) {
        self.values.insert((id, index.clone()), value);
    }

    /// The element of node `id` at `index`.
    pub fn value(&mut self, decisions: &Decisions, id: NodeId, index: &Index) -> Result<usize, MustKeep> {
        let id = underlying(decisions.nodes, id);
        if let Some(&value) = self.values.get(&(id, index.clone())) {
            return Ok(value);
        }
        let value = if decisions.kept[id] || decisions.is_given(id) {
            self.push(Instruction::Load { tensor: id, access: Access::plain(index.clone()) })
        } else {
            self.compute(decisions, id, index)?
        };
        self.define(id, index, value);
        Ok(value)
    }

    /// Like `value`, but from the node's inputs even if it is kept.
    pub fn compute(&mut self, decisions: &Decisions, id: NodeId, index: &Index) -> Result<usize, MustKeep> {
        let node = &decisions.nodes[id];
        let input_shape = || &decisions.nodes[node.inputs[0]].shape;
        let table = || underlying(decisions.nodes, node.inputs[0]);
        let mut input = |slot: usize| self.value(decisions, node.inputs[slot], index);
        let instruction = match &node.op {
            Op::Constant(bits) => Instruction::Constant(*bits),
            Op::Position => Instruction::Position(index.clone()),
            Op::Unary(op) => Instruction::Unary(*op, input(0)?),
            Op::Binary(op) => Instruction::Binary(*op, input(0)?, input(1)?),
            Op::Lookup => Instruction::Lookup { tensor: table(), position: input(1)? },
            Op::Window(offsets) => {
                let coordinates = index.coordinates(&node.shape).ok_or(MustKeep(id))?;
                let moved: Vec<Index> = coordinates.iter().zip(offsets).map(|(at, &by)| at.shifted(by)).collect();
                Instruction::Load { tensor: table(), access: Access::within(&moved, input_shape()) }
            }
            Op::Broadcast => {
                let (small, large) = merge_axes(input_shape(), &node.shape);
                let mut coordinates = index.coordinates(&large).ok_or(MustKeep(id))?;
                coordinates
                    .iter_mut()
                    .zip(&small)
                    .filter(|(_, size)| **size == 1)
                    .for_each(|(at, _)| *at = Index::default());
                return self.value(decisions, node.inputs[0], &Index::ravel(&coordinates, &small));
            }
            Op::Reduce(reduction) => {
                let term = |lowering: &mut Self, step: usize| {
                    let position = folded_position(decisions, id, index, &Index::constant(step as isize))?;
                    lowering.value(decisions, node.inputs[0], &position)
                };
                return (1..decisions.depth(id)).try_fold(term(self, 0)?, |so_far, step| {
                    let next = term(self, step)?;
                    Ok(self.push(Instruction::Binary(reduction.step(), so_far, next)))
                });
            }
            Op::State(_) | Op::Input(_) | Op::Reshape | Op::Detach | Op::Product(..) => {
                unreachable!("{:?} is loaded or folded", node.op)
            }
        };
        Ok(self.push(instruction))
    }
}

/// The fold that computes a long reduction or a sum of products.
pub fn fold(decisions: &Decisions, id: NodeId) -> Result<Fold, MustKeep> {
    let (nodes, mut lowering) = (decisions.nodes, Lowering::default());
    if let Op::Reduce(reduction) = nodes[id].op {
        let ((rows, columns), depth) = (kernel_size(decisions, id), decisions.depth(id));
        let position = folded_position(decisions, id, &Index::identity(rows, columns), &Index::axis(DEPTH, depth))?;
        let terms = vec![lowering.value(decisions, nodes[id].inputs[0], &position)?];
        let (result_row, extents) = (Access::plain(Index::axis(ROW, rows)), [1, rows, columns, depth]);
        return Ok(Fold { reduction, formula: lowering.formula, terms, factors: Vec::new(), result_row, extents });
    }
    let Op::Product(conv, role) = &nodes[decisions.products[id][0]].op else { unreachable!("a fold of products") };
    let layout = product(conv, *role, decisions.schedule);
    let (mut terms, mut factors) = (Vec::new(), Vec::new());
    for &member in &decisions.products[id] {
        let [a, b] = [0, 1].map(|slot| {
            let tensor = underlying(nodes, nodes[member].inputs[slot]);
            lowering.push(Instruction::Load { tensor, access: layout.operands[slot].clone() })
        });
        terms.push(lowering.push(Instruction::Binary(Binary::Mul, a, b)));
        factors.push([a, b]);
    }
    let (result_row, extents) = (layout.result_row, layout.extents);
    Ok(Fold { reduction: Reduction::Sum, formula: lowering.formula, terms, factors, result_row, extents })
}
