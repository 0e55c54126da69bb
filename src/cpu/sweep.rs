//! Runs a formula over its axes, a cache-sized block at a time. Each instruction does a whole block, and is skipped
//! while the axes that it depends on stand still.

use super::block::{Block, Reader, fill};
use super::lanes::{self, LANES, Lanes, Operand};
use crate::compile::index::{COLUMN, DEPTH, Index, ROW};
use crate::compile::program::{Access, Instruction, axes_used, loads};
use crate::graph::{Binary, Unary};
use crate::memory::Span;

const BLOCK: usize = 512;
/// Runs are filled a whole vector at a time, so they may overshoot.
const REGISTER: usize = BLOCK + LANES;

#[derive(Clone, Copy)]
enum Place {
    Register,
    /// A load of neighbouring elements is not copied.
    Bank(usize, usize),
}

#[derive(Default)]
pub struct Machine {
    /// Each has a vector's worth of slack at its end.
    pub banks: Vec<Vec<f32>>,
    registers: Vec<f32>,
    places: Vec<Place>,
}

impl Machine {
    pub fn make_room(&mut self, sweep: &Sweep) {
        let instructions = self.places.len().max(sweep.is_uniform.len());
        self.places.resize(instructions, Place::Register);
        self.registers.resize(instructions * REGISTER, 0.0);
    }

    /// An instruction's values in the current block.
    pub fn values(&self, instruction: usize) -> &[f32] {
        match self.places[instruction] {
            Place::Register => &self.registers[instruction * REGISTER..],
            Place::Bank(bank, start) => &self.banks[bank][start..],
        }
    }

    /// Those values, and a bank to write them to.
    pub fn values_for(&mut self, instruction: usize, len: usize, bank: usize) -> (&[f32], &mut [f32]) {
        let register = &mut self.registers[instruction * REGISTER..][..len];
        if let Place::Bank(source, start) = self.places[instruction] {
            register.copy_from_slice(&self.banks[source][start..][..len]);
        }
        (register, &mut self.banks[bank])
    }
}

enum Action {
    Constant(f32),
    Position(Index),
    Load(Span, Reader),
    Lookup(Span, usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    /// `a · b + c`, with both roundings, in one pass over the block.
    MultiplyAdd([usize; 3]),
}

struct Pass {
    /// The instruction whose values it makes.
    number: usize,
    axes: u8,
    action: Action,
}

pub struct Sweep {
    passes: Vec<Pass>,
    extents: [usize; 4],
    pub inner: usize,
    outer: usize,
    /// The axes from the outermost loop in, and how far each axis moves in a turn.
    loops: [usize; 3],
    steps: [usize; 4],
    /// Whether one vector stands for an instruction's whole block.
    is_uniform: Vec<bool>,
}

/// Roughly the cycles an element that it costs to read, if vectors run along `axis`.
fn cost_of_inner(formula: &[Instruction], extents: [usize; 4], axis: usize) -> f32 {
    let run_overhead = 8.0 / extents[axis].min(BLOCK) as f32;
    let cost = |(_, access): (usize, &Access)| {
        let is_reread = [ROW, COLUMN, DEPTH].iter().any(|&other| other != axis && access.uses(other));
        match access.index.even_stride(axis, extents[axis]) {
            _ if !is_reread => 0.0,
            Some(0 | 1) => run_overhead,
            Some(_) => run_overhead + 1.0,
            None => run_overhead + 10.0,
        }
    };
    let scatters = axis == ROW && extents[COLUMN] > 1 && extents[DEPTH] == 1;
    loads(formula).map(cost).sum::<f32>() + run_overhead * if axis == DEPTH { 3.0 } else { 1.0 } + f32::from(scatters)
}

impl Sweep {
    /// The instructions in `results` are read a whole block at a time.
    pub fn new(formula: &[Instruction], tensors: &[Span], extents: [usize; 4], results: &[usize]) -> Self {
        let cost = |axis: &usize| cost_of_inner(formula, extents, *axis);
        let inner = [COLUMN, DEPTH, ROW].into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(COLUMN);
        let others = [inner % 3 + 1, (inner + 1) % 3 + 1];
        // The shortest axis changes fastest, so that what it does not affect is reused.
        let [outer, single] = if extents[others[0]] >= extents[others[1]] { others } else { [others[1], others[0]] };
        let mut steps = [1; 4];
        steps[inner] =
            extents[inner].div_ceil(extents[inner].div_ceil(BLOCK)).next_multiple_of(LANES).min(extents[inner]);
        steps[outer] = (BLOCK / steps[inner]).min(extents[outer]);
        let loops = if inner == COLUMN { [outer, inner, single] } else { [inner, outer, single] };

        let (used, varying) = (axes_used(formula), 1 << inner | u8::from(steps[outer] > 1) << outer);
        let mut is_uniform: Vec<bool> = used.iter().map(|axes| axes & varying == 0).collect();
        results.iter().for_each(|&result| is_uniform[result] = false);
        let mut sweep = Self { passes: Vec::new(), extents, inner, outer, loops, steps, is_uniform };
        for (number, instruction) in formula.iter().enumerate() {
            let action = match *instruction {
                Instruction::Constant(bits) => Action::Constant(f32::from_bits(bits)),
                Instruction::Position(ref index) => Action::Position(index.clone()),
                Instruction::Load { tensor, ref access } => {
                    Action::Load(tensors[tensor], Reader::new(access.clone(), inner, outer, extents))
                }
                Instruction::Lookup { tensor, position } => Action::Lookup(tensors[tensor], position),
                Instruction::Unary(op, a) => Action::Unary(op, a),
                Instruction::Binary(op, a, b) => {
                    let is_only_for_this = |operand: &usize| {
                        let uses = formula.iter().flat_map(Instruction::operands).chain(results.iter().copied());
                        op == Binary::Add
                            && used[*operand] == used[number]
                            && uses.filter(|used| used == operand).count() == 1
                    };
                    let mut candidates = [(b, a), (a, b)].into_iter().filter(|(product, _)| is_only_for_this(product));
                    candidates
                        .find_map(|(product, addend)| sweep.absorb(product, addend))
                        .unwrap_or(Action::Binary(op, a, b))
                }
                Instruction::Total => unreachable!("the total is a load from the fold's results"),
            };
            sweep.passes.push(Pass { number, axes: used[number], action });
        }
        sweep
    }

    /// Moves a product into the pass that adds to it.
    fn absorb(&mut self, product: usize, addend: usize) -> Option<Action> {
        let at = self.passes.iter().position(|pass| pass.number == product && !self.is_uniform[product])?;
        let Action::Binary(Binary::Mul, a, b) = self.passes[at].action else { return None };
        self.passes.remove(at);
        Some(Action::MultiplyAdd(if self.is_uniform[a] { [b, a, addend] } else { [a, b, addend] }))
    }

    #[inline(always)]
    fn size_along(&self, axis: usize, block: &Block) -> usize {
        self.steps[axis].min(self.extents[axis] - block.origin[axis])
    }

    #[inline(always)]
    fn vectors(&self, instruction: usize, block: &Block) -> usize {
        if self.is_uniform[instruction] { 1 } else { block.len().div_ceil(LANES) }
    }

    pub fn run(&self, machine: &mut Machine, mut finish: impl FnMut(&mut Machine, &Block)) {
        let mut block = Block { origin: [0; 4], inner: self.inner, outer: self.outer, run: 0, runs: 0 };
        let mut moved = 0;
        loop {
            let shape = (self.size_along(self.inner, &block), self.size_along(self.outer, &block));
            let is_reshaped = shape != (block.run, block.runs);
            (block.run, block.runs) = shape;
            for pass in self.passes.iter().filter(|pass| is_reshaped || pass.axes & moved != 0) {
                self.evaluate(machine, pass, &block);
            }
            finish(machine, &block);
            moved = 0;
            let advance = |&axis: &usize| {
                let next = Some(block.origin[axis] + self.steps[axis]).filter(|&next| next < self.extents[axis]);
                moved |= u8::from(next.unwrap_or(0) != block.origin[axis]) << axis;
                block.origin[axis] = next.unwrap_or(0);
                next.is_some()
            };
            if !self.loops.iter().rev().any(advance) {
                return;
            }
        }
    }

    fn evaluate(&self, machine: &mut Machine, Pass { number, action, .. }: &Pass, block: &Block) {
        let Machine { banks, registers, places } = machine;
        let (earlier, rest) = registers.split_at_mut(number * REGISTER);
        let out = &mut rest[..REGISTER];
        let read = |source: usize| -> &[Lanes] {
            let values = match places[source] {
                Place::Register => &earlier[source * REGISTER..],
                Place::Bank(bank, start) => &banks[bank][start..],
            };
            &values.as_chunks().0[..self.vectors(source, block)]
        };
        let operand = |source: usize| {
            if self.is_uniform[source] { Operand::Uniform(read(source)[0]) } else { Operand::Block(read(source)) }
        };
        let (mut place, mut is_one_vector) = (Place::Register, false);
        match *action {
            Action::Constant(value) => fill(out, self.vectors(*number, block) * LANES, value),
            Action::Position(ref index) => block.each_element(out, |at| f32::from_bits(at.start(index) as u32)),
            Action::Load(Span { bank, offset, .. }, ref reader) => {
                let start = offset.wrapping_add_signed(block.start(&reader.access.index));
                if self.is_uniform[*number] {
                    fill(out, LANES, if block.starts_inside(&reader.access) { banks[bank][start] } else { 0.0 });
                } else if reader.is_contiguous(block) {
                    place = Place::Bank(bank, start);
                } else {
                    reader.gather(out, &banks[bank][offset..], block);
                }
            }
            Action::Lookup(Span { bank, offset, len }, positions) => {
                let (table, positions_read) = (&banks[bank][offset..][..len], read(positions).as_flattened());
                out.iter_mut()
                    .zip(positions_read)
                    .for_each(|(out, at)| *out = table[(at.to_bits() as usize).min(len - 1)]);
                is_one_vector = self.is_uniform[positions];
            }
            Action::Unary(op, a) => {
                lanes::unary(op, out.as_chunks_mut().0, read(a));
                is_one_vector = self.is_uniform[a];
            }
            Action::Binary(op, a, b) => {
                lanes::binary(op, out.as_chunks_mut().0, operand(a), operand(b));
                is_one_vector = self.is_uniform[a] && self.is_uniform[b];
            }
            Action::MultiplyAdd([a, b, c]) => {
                lanes::multiply_add(out.as_chunks_mut().0, read(a), operand(b), operand(c))
            }
        }
        if is_one_vector && !self.is_uniform[*number] {
            let value = out[0];
            fill(out, block.len(), value);
        }
        places[*number] = place;
    }
}
