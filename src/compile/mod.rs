//! From a graph to a program: decide what to keep, fuse it into kernels, order them, and plan their memory.

mod fuse;
pub mod index;
mod keep;
mod lower;
mod plan;
mod product;
pub mod program;
mod schedule;
mod split;

use std::collections::BTreeMap;

use fuse::{Fusion, Group};
use keep::{Decisions, underlying};
use lower::MustKeep;
use plan::{Life, plan};
use program::{Chain, Instruction, Kernel, Program, Stage, Step};
pub use schedule::Schedule;
use schedule::Slot;
pub use split::Splitting;

use crate::graph::{Graph, NodeId, Op, Tensor, Unary};
use crate::memory::{Memory, Span, State};

/// What a program delivers. Every node sees the state as it was before the program ran.
#[derive(Default)]
pub struct Goals<'g> {
    outputs: Vec<Tensor<'g>>,
    /// State, its new value, and a u32 position for a value that is only part of it.
    updates: Vec<(Tensor<'g>, Tensor<'g>, Option<Tensor<'g>>)>,
}

/// State and inputs have no kernel that could deliver them.
fn computed(value: Tensor) -> Tensor {
    let source = underlying(&value.graph.nodes(), value.id);
    let is_given = matches!(value.graph.nodes()[source].op, Op::State(_) | Op::Input(_));
    if is_given { value.unary(Unary::Copy) } else { value }
}

impl<'g> Goals<'g> {
    pub fn outputs(outputs: &[Tensor<'g>]) -> Self {
        Self { outputs: outputs.iter().map(|&output| computed(output)).collect(), updates: Vec::new() }
    }

    pub fn update(&mut self, state: &State, value: Tensor<'g>) {
        assert_eq!(state.span.len, value.size(), "update of {}", state.name);
        self.updates.push((value.graph.state(state), computed(value), None));
    }

    pub fn update_at(&mut self, state: &State, position: Tensor<'g>, value: Tensor<'g>) {
        self.updates.push((value.graph.state(state), computed(value), Some(computed(position))));
    }
}

pub fn compile(graph: &Graph, goals: &Goals, schedule: Schedule, memory: &mut Memory) -> Program {
    let nodes = graph.nodes();
    let id = |tensor: Tensor| underlying(&nodes, tensor.id);
    let outputs: Vec<NodeId> = goals.outputs.iter().map(|&output| id(output)).collect();
    let updated = goals.updates.iter().flat_map(|&(_, value, position)| position.into_iter().chain([value]).map(id));
    let mut required: Vec<NodeId> = updated.chain(outputs.iter().copied()).collect();
    let mut fusion = loop {
        match Fusion::new(Decisions::new(&nodes, &required, schedule)) {
            Ok(fusion) => break fusion,
            Err(MustKeep(node)) => {
                assert!(!required.contains(&node), "a node's own coordinates always separate");
                required.push(node);
            }
        }
    };
    for &(state, value, position) in &goals.updates {
        fusion.update(state.id, id(value), position.map(id));
    }
    fusion.store_results(&outputs);
    if let Schedule::Parallel { splitting: Some(splitting), .. } = schedule {
        splitting.apply(&mut fusion);
    }

    let slots = schedule::schedule(&fusion, schedule);
    let spans = place_tensors(&fusion, &slots, &outputs, memory);
    let input = |(&id, &span): (&NodeId, &Span)| {
        if let Op::Input(number) = nodes.get(id)?.op { Some((number, span)) } else { None }
    };
    Program {
        inputs: spans.iter().filter_map(input).collect(),
        outputs: outputs.iter().map(|output| spans[output]).collect(),
        steps: assemble(fusion.groups, &slots, &spans).into_iter().map(Step::Stage).collect(),
    }
}

fn place_tensors(fusion: &Fusion, slots: &[Slot], outputs: &[NodeId], memory: &mut Memory) -> BTreeMap<NodeId, Span> {
    let (mut spans, mut lives) = (BTreeMap::new(), BTreeMap::new());
    for (group, slot) in fusion.groups.iter().zip(slots) {
        for id in group.reads().map(|(id, _)| id).chain(group.stores.iter().map(|store| store.tensor)) {
            if let Some(&Op::State(span)) = fusion.decisions.nodes.get(id).map(|node| &node.op) {
                spans.insert(id, span);
                continue;
            }
            let first = fusion.maker[id].map_or(0, |maker| slots[maker].stage);
            let life = lives.entry(id).or_insert(Life { len: fusion.sizes[id], first, last: first });
            life.last = life.last.max(if outputs.contains(&id) { usize::MAX } else { slot.stage });
        }
    }
    let planned = plan(&lives.values().copied().collect::<Vec<_>>(), memory);
    spans.extend(lives.into_keys().zip(planned));
    spans
}

fn assemble(groups: Vec<Group>, slots: &[Slot], spans: &BTreeMap<NodeId, Span>) -> Vec<Stage> {
    let mut stages = vec![Stage::default(); slots.iter().map(|slot| slot.stage + 1).max().unwrap_or(0)];
    for (group, slot) in groups.into_iter().zip(slots) {
        let (stage, samples) = (&mut stages[slot.stage], group.samples);
        let Some(phase) = slot.phase else {
            stage.kernels.push(link(group, spans));
            continue;
        };
        let chain = stage.chains.iter().position(|chain| chain.samples == samples).unwrap_or_else(|| {
            stage.chains.push(Chain { samples, phases: Vec::new() });
            stage.chains.len() - 1
        });
        let phases = &mut stage.chains[chain].phases;
        phases.resize(phases.len().max(phase + 1), Vec::new());
        phases[phase].push(link(group, spans));
    }
    stages
}

/// Replaces node numbers by places in memory.
fn link(group: Group, spans: &BTreeMap<NodeId, Span>) -> Kernel {
    let Group { rows, columns, mut fold, epilogue, mut stores, .. } = group;
    let (mut epilogue, mut tensors) = (epilogue.formula, Vec::new());
    let instructions = fold.iter_mut().flat_map(|fold| &mut fold.formula).chain(&mut epilogue);
    let read = instructions.filter_map(|instruction| match instruction {
        Instruction::Load { tensor, .. } | Instruction::Lookup { tensor, .. } => Some(tensor),
        _ => None,
    });
    for tensor in read.chain(stores.iter_mut().map(|store| &mut store.tensor)) {
        tensors.push(spans[tensor]);
        *tensor = tensors.len() - 1;
    }
    Kernel { rows, columns, fold, epilogue, stores, tensors }
}
