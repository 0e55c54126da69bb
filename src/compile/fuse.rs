//! Gathers kept nodes into kernels: an elementwise node joins the epilogue of the kernel that makes its latest input.

use std::collections::BTreeSet;

use super::index::Index;
use super::keep::Decisions;
use super::lower::{Lowering, MustKeep, fold, kernel_size};
use super::program::{Access, Fold, Instruction, Store};
use crate::graph::{Node, NodeId};

/// A kernel under construction. Its tensors are still numbered by node.
#[derive(Clone)]
pub struct Group {
    pub samples: usize,
    pub rows: usize,
    pub columns: usize,
    pub fold: Option<Fold>,
    pub epilogue: Lowering,
    pub stores: Vec<Store>,
    /// The groups that must have finished, beyond those whose results it reads.
    pub waits_for: BTreeSet<usize>,
    /// The length of the longest path of groups to this one, when it was made.
    pub level: usize,
}

/// Each tensor that a formula reads, with where; a lookup can read anywhere.
fn reads(formula: &[Instruction]) -> impl Iterator<Item = (NodeId, Option<&Access>)> {
    formula.iter().filter_map(|instruction| match instruction {
        Instruction::Load { tensor, access } => Some((*tensor, Some(access))),
        Instruction::Lookup { tensor, .. } => Some((*tensor, None)),
        _ => None,
    })
}

/// `collect` would sort them first, which takes kilobytes of the wasm.
fn set_of(numbers: impl Iterator<Item = usize>) -> BTreeSet<usize> {
    let mut set = BTreeSet::new();
    set.extend(numbers);
    set
}

impl Group {
    fn new(decisions: &Decisions, id: NodeId) -> Self {
        let (rows, columns) = kernel_size(decisions, id);
        Self::empty(decisions.nodes[id].shape[0], rows, columns)
    }

    pub fn empty(samples: usize, rows: usize, columns: usize) -> Self {
        let (epilogue, waits_for) = Default::default();
        Self { samples, rows, columns, fold: None, epilogue, stores: Vec::new(), waits_for, level: 0 }
    }

    pub fn identity(&self) -> Index {
        Index::identity(self.rows, self.columns)
    }

    fn fold_reads(&self) -> impl Iterator<Item = (NodeId, Option<&Access>)> {
        self.fold.iter().flat_map(|fold| reads(&fold.formula))
    }

    pub fn reads(&self) -> impl Iterator<Item = (NodeId, Option<&Access>)> {
        self.fold_reads().chain(reads(&self.epilogue.formula))
    }

    /// Whether an element of `tensor` is read for any result but the one at its own position.
    fn reads_elsewhere(&self, tensor: NodeId) -> bool {
        let own = Access::plain(self.identity());
        self.fold_reads().any(|(read, _)| read == tensor)
            || reads(&self.epilogue.formula).any(|(read, access)| read == tensor && access != Some(&own))
    }

    fn add(&mut self, decisions: &Decisions, id: NodeId) -> Result<(), MustKeep> {
        let value = if decisions.is_fold(id) {
            self.fold = Some(fold(decisions, id)?);
            self.epilogue.push(Instruction::Total)
        } else {
            self.epilogue.compute(decisions, id, &self.identity())?
        };
        self.epilogue.define(id, &self.identity(), value);
        Ok(())
    }
}

pub struct Fusion<'a> {
    pub decisions: Decisions<'a>,
    pub groups: Vec<Group>,
    /// The group that computes each kept node.
    pub maker: Vec<Option<usize>>,
    /// Of each tensor: the nodes, and after them the partial results of split folds.
    pub sizes: Vec<usize>,
}

impl<'a> Fusion<'a> {
    pub fn new(decisions: Decisions<'a>) -> Result<Self, MustKeep> {
        let (count, sizes) = (decisions.nodes.len(), decisions.nodes.iter().map(Node::size).collect());
        let mut fusion = Self { decisions, groups: Vec::new(), maker: vec![None; count], sizes };
        for id in 0..count {
            if fusion.decisions.kept[id] && !fusion.decisions.is_given(id) {
                fusion.maker[id] = Some(fusion.place(id)?);
            }
        }
        Ok(fusion)
    }

    fn place(&mut self, id: NodeId) -> Result<usize, MustKeep> {
        let mut alone = Group::new(&self.decisions, id);
        alone.add(&self.decisions, id)?;
        let sources = self.sources(&alone);
        let latest = sources.iter().map(|&source| self.groups[source].level).max();
        for &host in sources.iter().rev().filter(|_| alone.fold.is_none()) {
            let group = &self.groups[host];
            if Some(group.level) == latest && group.rows * group.columns == alone.rows * alone.columns {
                let mut joined = group.clone();
                // An element read from the host at another position is still a load, and so a dependency on itself.
                if joined.add(&self.decisions, id).is_ok() && !self.any_follows(self.sources(&joined), host) {
                    self.groups[host] = joined;
                    return Ok(host);
                }
            }
        }
        alone.level = latest.map_or(0, |level| level + 1);
        self.groups.push(alone);
        Ok(self.groups.len() - 1)
    }

    /// The groups that must finish before this one starts.
    pub fn sources(&self, group: &Group) -> BTreeSet<usize> {
        set_of(group.reads().filter_map(|(tensor, _)| self.maker[tensor]).chain(group.waits_for.iter().copied()))
    }

    /// Whether one of `groups` is `earlier` or comes after it.
    fn any_follows(&self, mut groups: BTreeSet<usize>, earlier: usize) -> bool {
        let mut pending: Vec<usize> = groups.iter().copied().collect();
        while let Some(group) = pending.pop() {
            pending.extend(self.sources(&self.groups[group]).into_iter().filter(|&source| groups.insert(source)));
        }
        groups.contains(&earlier)
    }

    fn readers(&self, tensor: NodeId) -> impl Iterator<Item = usize> {
        (0..self.groups.len()).filter(move |&group| self.groups[group].reads().any(|(read, _)| read == tensor))
    }

    fn store(&mut self, group: usize, tensor: NodeId, value: NodeId, offset: Option<NodeId>) {
        let group = &mut self.groups[group];
        let identity = group.identity();
        let mut fetch = |id: NodeId, index: &Index| {
            group.epilogue.value(&self.decisions, id, index).unwrap_or_else(|_| unreachable!("a kept node is one load"))
        };
        let (value, offset) = (fetch(value, &identity), offset.map(|offset| fetch(offset, &Index::default())));
        group.stores.push(Store { tensor, value, offset });
    }

    /// Writes `value` over `state` once everything has read the old value. The kernel that computes the value does so
    /// itself, unless that would overwrite something still needed.
    pub fn update(&mut self, state: NodeId, value: NodeId, offset: Option<NodeId>) {
        let mut writer = self.maker[value].expect("updates are kept");
        let earlier = set_of(self.readers(state).chain(offset.and_then(|offset| self.maker[offset])));
        let others = set_of(earlier.iter().copied().filter(|&group| group != writer));
        if self.groups[writer].reads_elsewhere(state) || self.any_follows(others.clone(), writer) {
            self.groups.push(Group { waits_for: earlier, ..Group::new(&self.decisions, value) });
            writer = self.groups.len() - 1;
        } else {
            self.groups[writer].waits_for.extend(others);
        }
        self.store(writer, state, value, offset);
    }

    /// Stores the nodes that leave their kernel. The rest never reach memory.
    pub fn store_results(&mut self, outputs: &[NodeId]) {
        let mut leaving = set_of(outputs.iter().copied());
        for group in &self.groups {
            leaving.extend(group.reads().map(|(id, _)| id));
        }
        for id in leaving {
            if let Some(maker) = self.maker[id] {
                self.store(maker, id, id, None);
            }
        }
    }
}
