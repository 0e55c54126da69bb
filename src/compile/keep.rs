//! Decides which nodes are computed once and kept, and which are recomputed inside each kernel that needs them.

use super::schedule::Schedule;
use crate::graph::{Binary, Node, NodeId, Op, SHORT_AXIS};
use crate::memory::BANK_WORDS;

/// A node this many times larger than everything it is made from, such as the differences of all pairs of points,
/// is quicker to recompute than to store and load.
const EXPANSION: usize = 16;
/// But not through a chain of more operations than this, or each layer of a long network would redo all before it.
const LONGEST_CHAIN: usize = 64;
/// Below this size, keeping a node costs next to nothing.
const SMALL_SIZE: usize = 4096;
/// Operands past this size tend to lie in banks of their own, of which a shader can bind only eight, so their products
/// are not summed in one fold.
const LARGE_SIZE: usize = BANK_WORDS / 4;
/// The most work, in simple operations an element, that is done again to save a store and a load.
const CHEAP_WORK: usize = 6;
const LOAD_WORK: usize = 3;
const FUNCTION_WORK: usize = 8;

pub struct Decisions<'a> {
    pub nodes: &'a [Node],
    pub schedule: Schedule,
    pub kept: Vec<bool>,
    /// For each kept node that is a sum of like products: those products, which one fold computes together.
    pub products: Vec<Vec<NodeId>>,
}

/// The node whose elements `id` shares.
pub fn underlying(nodes: &[Node], mut id: NodeId) -> NodeId {
    while matches!(nodes[id].op, Op::Reshape | Op::Detach) {
        id = nodes[id].inputs[0];
    }
    id
}

impl<'a> Decisions<'a> {
    /// `required` holds the nodes that the program must deliver.
    pub fn new(nodes: &'a [Node], required: &[NodeId], schedule: Schedule) -> Self {
        let mut decisions =
            Self { nodes, schedule, kept: vec![false; nodes.len()], products: vec![Vec::new(); nodes.len()] };
        required.iter().for_each(|&id| decisions.kept[underlying(nodes, id)] = true);
        let users = decisions.users();
        decisions.keep_folds(&users);
        decisions.keep_shared(&users);
        decisions
    }

    pub fn is_given(&self, id: NodeId) -> bool {
        matches!(self.nodes[id].op, Op::State(_) | Op::Input(_))
    }

    pub fn is_fold(&self, id: NodeId) -> bool {
        let node = &self.nodes[id];
        let is_long_reduction = matches!(node.op, Op::Reduce(_)) && self.depth(id) > SHORT_AXIS;
        is_long_reduction || !self.products[id].is_empty()
    }

    /// How many elements a reduction folds into each result.
    pub fn depth(&self, id: NodeId) -> usize {
        let (node, source) = (&self.nodes[id], &self.nodes[self.nodes[id].inputs[0]]);
        source.shape.iter().zip(&node.shape).map(|(from, to)| from / to).product()
    }

    fn inputs(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let nodes = self.nodes;
        nodes[id].inputs.iter().map(move |&input| underlying(nodes, input))
    }

    /// The live nodes that read each node.
    fn users(&self) -> Vec<Vec<NodeId>> {
        let mut users = vec![Vec::new(); self.nodes.len()];
        for id in (0..self.nodes.len()).rev() {
            if self.kept[id] || !users[id].is_empty() {
                self.inputs(id).for_each(|input| users[input].push(id));
            }
        }
        users
    }

    /// Keeps folds, and the operands that are read at random.
    fn keep_folds(&mut self, users: &[Vec<NodeId>]) {
        let live: Vec<NodeId> = (0..users.len()).filter(|&id| self.kept[id] || !users[id].is_empty()).collect();
        for &id in &live {
            match self.nodes[id].op {
                Op::Product(..) => self.inputs(id).for_each(|operand| self.kept[operand] = true),
                Op::Window(_) | Op::Lookup => self.inputs(id).take(1).for_each(|table| self.kept[table] = true),
                _ => {}
            }
        }
        for &id in &live {
            match self.nodes[id].op {
                Op::Product(..) => self.products[id] = vec![id],
                Op::Binary(Binary::Add) => {
                    let sides: Vec<NodeId> = self.inputs(id).collect();
                    let kind = |side: NodeId| {
                        let is_private = users[side].len() == 1 && !self.kept[side];
                        let is_small =
                            |&product: &NodeId| self.inputs(product).all(|id| self.nodes[id].size() <= LARGE_SIZE);
                        let first = self.products[side].first().copied();
                        first.filter(|product| is_private && is_small(product)).map(|product| &self.nodes[product].op)
                    };
                    if kind(sides[0]).is_some() && kind(sides[0]) == kind(sides[1]) {
                        self.products[id] =
                            sides.iter().flat_map(|&side| std::mem::take(&mut self.products[side])).collect();
                    }
                }
                _ => {}
            }
        }
        for id in live {
            self.kept[id] |= self.is_fold(id);
        }
    }

    /// Keeps the elementwise nodes that would otherwise be computed many times over.
    fn keep_shared(&mut self, users: &[Vec<NodeId>]) {
        // The one kept or shared node that all of a node's uses lead to; or the node itself.
        let mut home: Vec<NodeId> = (0..users.len()).collect();
        for id in (0..users.len()).rev().filter(|&id| !self.kept[id]) {
            if let Some(&first) = users[id].first().filter(|&&first| users[id].iter().all(|&u| home[u] == home[first]))
            {
                home[id] = home[first];
            }
        }
        // The work to recompute an element, and the size of the largest stored tensor that it comes from.
        let mut costs = vec![(0usize, 0usize); users.len()];
        let mut chains = vec![0usize; users.len()];
        for id in (0..users.len()).filter(|&id| !users[id].is_empty()) {
            let (node, size) = (&self.nodes[id], self.nodes[id].size());
            let below = self.inputs(id).fold(0usize, |sum, input| sum.saturating_add(costs[input].0));
            let source = self.inputs(id).map(|input| costs[input].1).max().unwrap_or(0);
            let (work, source) = match node.op {
                Op::Constant(_) => (0, 0),
                Op::Position => (0, size),
                Op::Broadcast => (below.saturating_sub(LOAD_WORK - 1), source),
                Op::Unary(_) => (below.saturating_add(FUNCTION_WORK), source),
                Op::Reduce(_) => (below.saturating_add(1).saturating_mul(self.depth(id)), source),
                _ => (below.saturating_add(1), source),
            };
            let chain = 1 + self.inputs(id).map(|input| chains[input]).max().unwrap_or(0);
            let is_repeated = users[id].iter().any(|&user| self.nodes[user].op == Op::Broadcast);
            let is_worth_keeping = match node.op {
                Op::Constant(_) | Op::Position | Op::Broadcast | Op::Window(_) => false,
                // A kernel of their own for random keys would hold back everything that draws from them.
                Op::Binary(Binary::Integer(_)) if size == 1 => false,
                _ if chain > LONGEST_CHAIN && size <= BANK_WORDS => true,
                _ if size > SMALL_SIZE && size / EXPANSION > source => false,
                _ => is_repeated || (home[id] == id && work > CHEAP_WORK),
            };
            self.kept[id] |= is_worth_keeping;
            chains[id] = if self.kept[id] { 0 } else { chain };
            costs[id] = if self.kept[id] || self.is_given(id) { (LOAD_WORK, size) } else { (work, source) };
        }
    }
}
