//! Chooses how a kernel is spread over threads, by its shape and the class of adapter.

use super::expression::is_quad_along;
use crate::compile::index::{COLUMN, DEPTH, ROW};
use crate::compile::program::{Access, Fold, Kernel, axes_used, loads};
use crate::compile::{Schedule, Splitting};
use crate::graph::SHORT_AXIS;

/// WebGPU's default limit on workgroup memory, in `vec4f`s.
pub const SCRATCH_QUADS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub workgroup: usize,
    /// How many threads keep the device busy.
    pub threads: usize,
    /// The side of a fold's register tile, and the rows and columns of a map's.
    pub fold_tile: usize,
    pub map_tile: [usize; 2],
    /// Terms in one turn of a fold's loop, over the whole tile.
    pub loop_terms: usize,
    /// Products go through workgroup memory if that fills this many workgroups with 4×4 tiles, or with 8×8 ones.
    pub staged_groups: [usize; 2],
    /// The most steps of the depth in workgroup memory at once.
    pub slab: usize,
    pub splitting: Option<Splitting>,
    /// Whether banks are arrays of four words, so that four neighbours take one access.
    pub quads: bool,
    /// Whether the kernels of a stage share one dispatch.
    pub packing: bool,
    /// See `Schedule::Parallel`.
    pub chain_work: usize,
    /// Samples that one workgroup carries through a chain.
    pub band: usize,
}

impl Tuning {
    pub fn schedule(&self) -> Schedule {
        Schedule::Parallel { chain_work: self.chain_work, splitting: self.splitting }
    }

    /// Without quads for a kernel whose main loop needs single words, which cost more to pick out of a quad.
    pub fn fitted(&self, kernel: &Kernel) -> Self {
        let extents = kernel.extents();
        let is_quad = |access: &Access| {
            [ROW, COLUMN, DEPTH].into_iter().any(|axis| extents[axis].is_multiple_of(4) && is_quad_along(axis, access))
        };
        let suits = match kernel.fold.as_ref().filter(|_| extents[DEPTH] > SHORT_AXIS) {
            Some(fold) => loads(&fold.formula).all(|(_, access)| !access.uses(DEPTH) || is_quad(access)),
            None => kernel.columns.is_multiple_of(4),
        };
        Self { quads: self.quads && suits, ..*self }
    }

    /// Many light threads. Barriers are cheap and dispatches dear.
    pub const HARDWARE: Self = Self {
        workgroup: 256,
        threads: 32_768,
        fold_tile: 4,
        map_tile: [1, 1],
        loop_terms: 8,
        staged_groups: [64, 256],
        slab: 16,
        splitting: Some(Splitting { least_depth: 2048, least_part: 128, results: 1 << 20 }),
        quads: false,
        packing: true,
        chain_work: 128 * 128,
        band: 4,
    };

    /// Few heavy threads. Every load is dear, and so is every barrier and every thread of a long shader.
    pub const SOFTWARE: Self = Self {
        workgroup: 8,
        threads: 16,
        fold_tile: 16,
        map_tile: [4, 4],
        loop_terms: 1024,
        staged_groups: [usize::MAX; 2],
        slab: 1,
        splitting: None,
        quads: true,
        packing: false,
        chain_work: 0,
        band: 32,
    };
}

#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub workgroup: usize,
    /// The rows of one band. Outside a chain, one band has them all.
    pub band_rows: usize,
    pub tile: [usize; 2],
    /// Tiles along the rows of a band, and along the columns.
    pub tiles: [usize; 2],
    pub planes: usize,
    /// Threads that share the depth of one tile.
    pub lanes: usize,
    /// Steps of the depth in one turn of the loop.
    pub unroll: usize,
    pub quads: bool,
    /// For a staged product, the tiles along the rows and columns of a workgroup's block.
    pub block: Option<[usize; 2]>,
}

/// The fewest steps of the depth that are worth a thread.
const LANE_DEPTH: usize = 8;

impl Tiling {
    /// For a kernel that has the whole device.
    pub fn spread(kernel: &Kernel, tuning: &Tuning) -> Self {
        let plain = Self::new(kernel, tuning, kernel.extents()[ROW], tuning.threads);
        let [_, rows, columns, depth] = kernel.extents();
        let square = tuning.workgroup.isqrt();
        let staged = |side: usize, least_groups: usize| {
            // Narrow results get tall blocks, which a wide tile would make too tall for workgroup memory.
            let tile = [side, if columns >= square * side { side } else { 4 }];
            let tiles = [rows.div_ceil(tile[0]), columns.div_ceil(tile[1])];
            let across = tiles[1].next_power_of_two().min(square);
            let block = [tuning.workgroup / across, across];
            let tiling = Self { tile, tiles, lanes: 1, unroll: tuning.slab, block: Some(block), ..plain };
            let is_filled = 4 * columns >= square * side && 2 * tiles[0] > block[0];
            (is_filled && tiling.groups() >= least_groups).then_some(tiling)
        };
        match &kernel.fold {
            Some(fold) if (1..=4).contains(&fold.factors.len()) && depth > SHORT_AXIS => {
                staged(8, tuning.staged_groups[1]).or_else(|| staged(4, tuning.staged_groups[0])).unwrap_or(plain)
            }
            _ => plain,
        }
    }

    /// For a kernel of which one workgroup does `band_rows` rows.
    pub fn banded(kernel: &Kernel, tuning: &Tuning, band_rows: usize) -> Self {
        Self::new(kernel, tuning, band_rows, tuning.workgroup)
    }

    fn new(kernel: &Kernel, tuning: &Tuning, band_rows: usize, threads: usize) -> Self {
        let [planes, _, columns, depth] = kernel.extents();
        let sides = [band_rows, columns];
        let mut tile = largest_tile(kernel, tuning, sides);
        loop {
            let tiles = [0, 1].map(|a| sides[a].div_ceil(tile[a]));
            // Even tiles waste the least at the edges.
            let grain =
                |a: usize| if tuning.quads && tile[a].is_multiple_of(4) && sides[a].is_multiple_of(4) { 4 } else { 1 };
            tile = [0, 1].map(|a| sides[a].div_ceil(tiles[a]).next_multiple_of(grain(a)));
            let items = planes * tiles[0] * tiles[1];
            let fits = SCRATCH_QUADS >= tuning.workgroup * (tile[0] * tile[1]).div_ceil(4);
            let most_lanes = if fits { (depth / LANE_DEPTH).clamp(1, tuning.workgroup) } else { 1 };
            let lanes = 1 << (threads / items).clamp(1, most_lanes).ilog2();
            // A short axis stays whole, as what it shares is often most of the work.
            let longer = (0..2)
                .filter(|&a| tile[a] > 1 && (sides[a] > SHORT_AXIS || kernel.fold.is_none()))
                .max_by_key(|&a| tile[a]);
            match longer {
                Some(axis) if 2 * items * lanes <= threads => tile[axis] = tile[axis].div_ceil(2),
                _ => {
                    let unroll = kernel.fold.as_ref().map_or(1, |fold| unroll(fold, tuning, tile, lanes));
                    return Self {
                        workgroup: tuning.workgroup,
                        band_rows,
                        tile,
                        tiles,
                        planes,
                        lanes,
                        unroll,
                        quads: tuning.quads,
                        block: None,
                    };
                }
            }
        }
    }

    /// Tiles in a band.
    pub fn items(&self) -> usize {
        self.planes * self.tiles[0] * self.tiles[1]
    }

    /// Workgroups for a band.
    pub fn groups(&self) -> usize {
        match self.block {
            Some(block) => self.planes * self.tiles[0].div_ceil(block[0]) * self.tiles[1].div_ceil(block[1]),
            None => (self.items() * self.lanes).div_ceil(self.workgroup),
        }
    }
}

/// Formulas other than products gain little from long loops, and take long to compile.
fn loop_budget(fold: &Fold, tuning: &Tuning) -> usize {
    if fold.factors.is_empty() { tuning.loop_terms.min(128) } else { tuning.loop_terms }
}

fn unroll(fold: &Fold, tuning: &Tuning, tile: [usize; 2], lanes: usize) -> usize {
    let fitting = loop_budget(fold, tuning) / (tile[0] * tile[1] * fold.formula.len().div_ceil(3));
    1 << fitting.clamp(1, 4).min(fold.extents[DEPTH].div_ceil(lanes)).ilog2()
}

/// A fold is tiled along an axis only if the elements there share some of its work, and a shallow one like a map.
fn largest_tile(kernel: &Kernel, tuning: &Tuning, sides: [usize; 2]) -> [usize; 2] {
    let Some(fold) = kernel.fold.as_ref().filter(|fold| fold.extents[DEPTH] > SHORT_AXIS) else {
        return [0, 1].map(|a| tuning.map_tile[a].min(sides[a]));
    };
    let used = axes_used(&fold.formula);
    let shares = |axis: usize| used.iter().any(|axes| axes >> DEPTH & 1 == 1 && axes >> axis & 1 == 0);
    // The largest tiles take long to compile, and only repay it over a long depth.
    let side = tuning.fold_tile.min(if fold.extents[DEPTH] * fold.terms.len() > 64 { usize::MAX } else { 8 });
    let unshared = [1, tuning.map_tile[1]];
    let mut tile = [0, 1].map(|a| (if shares([ROW, COLUMN][a]) { side } else { unshared[a] }).min(sides[a]));
    while fold.factors.is_empty() && tile[0] * tile[1] * fold.formula.len() > 512 && tile[0].max(tile[1]) > 2 {
        let longer = usize::from(tile[1] > tile[0]);
        tile[longer] = tile[longer].div_ceil(2);
    }
    tile
}

/// Whether neighbouring threads should take neighbouring steps of the depth, rather than neighbouring columns, to
/// read neighbouring memory.
pub fn reads_along_depth(kernel: &Kernel) -> bool {
    let across = if kernel.columns > SHORT_AXIS { COLUMN } else { ROW };
    let mut moving =
        kernel.fold.iter().flat_map(|fold| loads(&fold.formula)).filter(|(_, a)| a.uses(DEPTH) && a.uses(across));
    moving.all(|(_, access)| access.index.stride(DEPTH).abs() < access.index.stride(across).abs())
}
