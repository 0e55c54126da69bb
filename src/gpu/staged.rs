//! A large product as a WGSL function that goes through workgroup memory.

use super::expression::Writer;
use super::kernel::{Function, Source, clamped, point, total};
use super::template::fill;
use super::tiling::SCRATCH_QUADS;
use crate::compile::index::{COLUMN, DEPTH, ROW};
use crate::compile::program::{Fold, Instruction};

/// How the slab of one operand lies in workgroup memory: a line for each step of the depth, four numbers to a cell.
/// The threads' first cells come first, then their second, so that neighbouring threads read neighbouring cells.
struct Slab {
    /// 0 for the operand that goes by row, and 1 for the one that goes by column.
    side: usize,
    threads: usize,
    cells_a_thread: usize,
    base: usize,
}

impl Slab {
    fn name(&self) -> &'static str {
        ["row", "column"][self.side]
    }

    fn cells(&self) -> usize {
        self.threads * self.cells_a_thread
    }

    /// One spare cell puts the lines in different banks of the memory.
    fn pitch(&self) -> usize {
        self.cells() + 1
    }
}

/// The parts of `staged_term.wgsl` that copy the operands.
#[derive(Default)]
struct Copying {
    cells: String,
    fetch: String,
    share: String,
}

impl Source<'_> {
    pub(super) fn staged(&self, fold: &Fold, block: [usize; 2]) -> Function {
        let tile = self.tiling.tile;
        let mut slabs = [0, 1].map(|side| Slab { side, threads: block[side], cells_a_thread: tile[side] / 4, base: 0 });
        let line = slabs[0].pitch() + slabs[1].pitch();
        let steps = (1 << (SCRATCH_QUADS / line).ilog2()).min(self.tiling.unroll);
        slabs[1].base = steps * slabs[0].pitch();
        let multiply = self.multiply(&slabs);
        let term = |factors: &[usize; 2]| {
            let mut copying = Copying::default();
            slabs.iter().for_each(|slab| self.copy(fold, factors[slab.side], slab, steps, &mut copying));
            fill!(
                "staged_term.wgsl",
                DEPTH = fold.extents[DEPTH],
                SLAB = steps,
                CELLS = copying.cells,
                FETCH = copying.fetch,
                SHARE = copying.share,
                MULTIPLY = &multiply[..],
            )
        };
        let code = fill!(
            "staged.wgsl",
            NAME = self.name,
            ROWS = fold.extents[ROW],
            TILE_ROWS = tile[0],
            TILE_COLUMNS = tile[1],
            BLOCK_ROWS = block[0],
            BLOCK_COLUMNS = block[1],
            ROW_BLOCKS = self.tiling.tiles[0].div_ceil(block[0]),
            COLUMN_BLOCKS = self.tiling.tiles[1].div_ceil(block[1]),
            TOTALS = self.totals(fold),
            TERMS = fold.factors.iter().map(term).collect::<String>(),
            FINISH = self.finish(),
        );
        Function { code, scratch: steps * line }
    }

    fn multiply(&self, slabs: &[Slab; 2]) -> String {
        let mut code = String::new();
        for slab in slabs {
            for part in 0..slab.cells_a_thread {
                let (name, cell) = (slab.name(), slab.base + part * slab.threads);
                code += &format!("let {name}_{part} = scratch[{cell}u + k * {}u + {name}_place];\n", slab.pitch());
            }
        }
        let add = |(i, j)| format!("{} += row_{}[{}] * column_{}[{}];\n", total(i, j), i / 4, i % 4, j / 4, j % 4);
        code + &self.elements().map(add).collect::<String>()
    }

    /// Deals one operand's cells out among the threads, so that neighbouring threads read neighbouring memory.
    fn copy(&self, fold: &Fold, factor: usize, slab: &Slab, steps: usize, copying: &mut Copying) {
        let Instruction::Load { tensor, access } = &fold.formula[factor] else { unreachable!("factors are loads") };
        let (name, cells, depth, workgroup) = (slab.name(), slab.cells(), fold.extents[DEPTH], self.tiling.workgroup);
        for first in (0..steps * cells).step_by(workgroup) {
            let (held, number) = (format!("{name}_held_{first}"), format!("(local + {first}u)"));
            let (step, quad) = match access.index.stride(DEPTH) {
                1 => (format!("{number} % {steps}u"), format!("{number} / {steps}u")),
                _ => (format!("{number} / {cells}u"), format!("{number} % {cells}u")),
            };
            let condition = if first + workgroup > steps * cells {
                format!("if ({number} < {}u)", steps * cells)
            } else {
                String::new()
            };
            let opening = format!("{condition} {{\nlet k = {step};\nlet quad = {quad};\n");

            let mut writer = Writer::new("s", &self.kernel.tensors, fold.extents, self.tiling.quads);
            let along = clamped(&mut writer, "slab + k", 0, depth);
            let values = [0, 1, 2, 3].map(|offset| {
                let extent = fold.extents[[ROW, COLUMN][slab.side]];
                let across = clamped(&mut writer, &format!("block_{name} + quad * 4u"), offset, extent);
                writer.load(*tensor, access, &point(&across, &across, &along)).as_float()
            });
            let mut value = format!("vec4f({})", values.join(", "));
            if depth % steps != 0 {
                value = format!("select(vec4f(), {value}, slab + k < {depth}u)");
            }
            let Slab { base, threads, cells_a_thread: parts, .. } = slab;
            let cell = format!("{base}u + k * {}u + quad % {parts}u * {threads}u + quad / {parts}u", slab.pitch());
            copying.cells += &format!("var {held}: vec4f;\n");
            copying.fetch += &format!("{opening}{}{held} = {value};\n}}\n", writer.hoisted);
            copying.share += &format!("{opening}scratch[{cell}] = {held};\n}}\n");
        }
    }
}
