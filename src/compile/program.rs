//! A compiled program: plain data that either back end runs.

use super::index::{COLUMN, DEPTH, Index, PLANE, ROW};
use crate::graph::{Binary, Reduction, Unary};
use crate::memory::Span;

/// A position that exists only while each of some coordinates lies in `0..limit`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub index: Index,
    pub bounds: Vec<(Index, usize)>,
}

impl Access {
    pub fn plain(index: Index) -> Self {
        Self { index, bounds: Vec::new() }
    }

    /// `coordinates` in a row-major array of `shape`, bounded along the axes that they can leave.
    pub fn within(coordinates: &[Index], shape: &[usize]) -> Self {
        let can_leave = |(coordinate, size): &(Index, usize)| {
            let (least, greatest) = coordinate.range();
            least < 0 || greatest >= *size as isize
        };
        let bounds = coordinates.iter().cloned().zip(shape.iter().copied()).filter(can_leave).collect();
        Self { index: Index::ravel(coordinates, shape), bounds }
    }

    pub fn uses(&self, axis: usize) -> bool {
        self.index.uses(axis) || self.bounds.iter().any(|(coordinate, _)| coordinate.uses(axis))
    }
}

/// One value of a formula. Operands are the numbers of earlier instructions; tensors are numbers in `Kernel::tensors`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Constant(u32),
    Position(Index),
    /// Zero out of bounds.
    Load {
        tensor: usize,
        access: Access,
    },
    Lookup {
        tensor: usize,
        position: usize,
    },
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    /// The result of the kernel's fold.
    Total,
}

impl Instruction {
    pub fn operands(&self) -> impl Iterator<Item = usize> + use<> {
        let operands = match *self {
            Self::Lookup { position: a, .. } | Self::Unary(_, a) => [Some(a), None],
            Self::Binary(_, a, b) => [Some(a), Some(b)],
            _ => [None, None],
        };
        operands.into_iter().flatten()
    }
}

pub type Formula = Vec<Instruction>;

/// For each instruction, a bit for each axis that its value changes along.
pub fn axes_used(formula: &[Instruction]) -> Vec<u8> {
    let bits = |uses: &dyn Fn(usize) -> bool| (0..4).map(|axis| u8::from(uses(axis)) << axis).sum();
    let mut used: Vec<u8> = Vec::new();
    for instruction in formula {
        used.push(match instruction {
            Instruction::Constant(_) => 0,
            Instruction::Position(index) => bits(&|axis| index.uses(axis)),
            Instruction::Load { access, .. } => bits(&|axis| access.uses(axis)),
            Instruction::Lookup { position: a, .. } | Instruction::Unary(_, a) => used[*a],
            Instruction::Binary(_, a, b) => used[*a] | used[*b],
            Instruction::Total => 1 << ROW | 1 << COLUMN,
        });
    }
    used
}

pub fn loads(formula: &[Instruction]) -> impl Iterator<Item = (usize, &Access)> {
    formula.iter().filter_map(|instruction| match instruction {
        Instruction::Load { tensor, access } => Some((*tensor, access)),
        _ => None,
    })
}

/// A reduction along `DEPTH`.
#[derive(Clone, Debug)]
pub struct Fold {
    pub reduction: Reduction,
    pub formula: Formula,
    /// The values that each step of the depth folds in.
    pub terms: Vec<usize>,
    /// For a sum of matrix products or convolutions, each term's two loads: one by row and one by column.
    pub factors: Vec<[usize; 2]>,
    /// The result's row for each plane and row of the fold. In a serial schedule a product's row may hold several of the
    /// result's side by side, and then it depends on the column too.
    pub result_row: Access,
    /// Planes, rows, columns and depth.
    pub extents: [usize; 4],
}

#[derive(Clone, Debug)]
pub struct Store {
    pub tensor: usize,
    pub value: usize,
    /// A u32 value that is added to the element's position.
    pub offset: Option<usize>,
}

/// An optional fold, then an elementwise epilogue over a rows × columns result.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub rows: usize,
    pub columns: usize,
    pub fold: Option<Fold>,
    pub epilogue: Formula,
    pub stores: Vec<Store>,
    pub tensors: Vec<Span>,
}

impl Kernel {
    pub fn extents(&self) -> [usize; 4] {
        self.fold.as_ref().map_or([1, self.rows, self.columns, 1], |fold| fold.extents)
    }

    /// Each arithmetic instruction counts once for each distinct value that it takes.
    pub fn flops(&self) -> f64 {
        let count = |extents: [usize; 4], axes: u8| -> f64 {
            (0..4).filter(|axis| axes >> axis & 1 == 1).map(|axis| extents[axis] as f64).product()
        };
        let arithmetic = |formula: &Formula, extents: [usize; 4]| -> f64 {
            let used = formula.iter().zip(axes_used(formula));
            let used =
                used.filter(|(instruction, _)| matches!(instruction, Instruction::Unary(..) | Instruction::Binary(..)));
            used.map(|(_, axes)| count(extents, axes)).sum()
        };
        let folding =
            |fold: &Fold| arithmetic(&fold.formula, fold.extents) + fold.terms.len() as f64 * count(fold.extents, 15);
        self.fold.as_ref().map_or(0.0, folding) + arithmetic(&self.epilogue, [1, self.rows, self.columns, 1])
    }

    pub fn name(&self) -> String {
        let (extents, size) = (self.extents(), format!("{}×{}", self.rows, self.columns));
        match &self.fold {
            None => format!("map {size}"),
            Some(fold) if fold.factors.is_empty() => format!("reduce {size}×{}", extents[DEPTH]),
            Some(fold) => {
                let kind = if extents[PLANE] > 1 { "product in planes" } else { "product" };
                format!("{kind} {size}×{}", extents[DEPTH] * fold.factors.len())
            }
        }
    }
}

/// Kernels over the same samples, in which each sample needs only that sample's results from earlier phases. One
/// workgroup can therefore carry a few samples through all of them.
#[derive(Clone, Debug)]
pub struct Chain {
    pub samples: usize,
    pub phases: Vec<Vec<Kernel>>,
}

/// Kernels and chains that do not depend on each other.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub kernels: Vec<Kernel>,
    pub chains: Vec<Chain>,
}

impl Stage {
    /// In an order in which they can run.
    pub fn all_kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.kernels.iter().chain(self.chains.iter().flat_map(|chain| chain.phases.iter().flatten()))
    }
}

#[derive(Clone, Debug)]
pub enum Step {
    Stage(Stage),
    /// A small iterative solver, which a GPU runs in one dispatch. It stops early once the word `until` is not zero.
    Repeat {
        times: usize,
        until: Option<Span>,
        body: Vec<Step>,
    },
}

impl Step {
    /// With every loop run to its end.
    pub fn flops(&self) -> f64 {
        match self {
            Self::Stage(stage) => stage.all_kernels().map(Kernel::flops).sum(),
            Self::Repeat { times, body, .. } => *times as f64 * body.iter().map(Self::flops).sum::<f64>(),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Stage(stage) => stage.all_kernels().map(Kernel::name).collect::<Vec<_>>().join(", "),
            Self::Repeat { times, body, .. } => {
                format!("{times} × ({})", body.iter().map(Self::name).collect::<Vec<_>>().join("; "))
            }
        }
    }
}

/// Inputs and outputs are in scratch memory: write them just before a run, and read them just after.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub steps: Vec<Step>,
    /// By input number. An input that no kernel reads has no place.
    pub inputs: Vec<(usize, Span)>,
    pub outputs: Vec<Span>,
}
