//! Packs a product's operands into panels, straight from their tensors and through tables of offsets. A convolution's
//! patches therefore never exist beyond one cache-sized panel.

use std::ops::Range;

use bytemuck::cast;
use wide::{f32x4, i32x4};

use crate::compile::index::{DEPTH, Index, PLANE};
use crate::compile::program::Access;

/// A panel of this depth and eight columns stays in the first-level cache.
pub const PANEL_DEPTH: usize = 256;
/// What is read out of bounds.
static ZEROS: [f32; PANEL_DEPTH] = [0.0; PANEL_DEPTH];

/// Four steps of the depth, each for four rows or columns.
pub type Square = [[f32; 4]; 4];

/// Writes the body out for each value, whatever the compiler's settings.
macro_rules! each_of_four {
    ($i:ident => $body:expr) => {
        [
            {
                let $i = 0;
                $body
            },
            {
                let $i = 1;
                $body
            },
            {
                let $i = 2;
                $body
            },
            {
                let $i = 3;
                $body
            },
        ]
    };
}
pub(super) use each_of_four;

/// What one coordinate adds to an access's position, and to the two coordinates that it bounds.
#[derive(Clone, Copy, PartialEq)]
struct Part {
    offset: i32,
    bounded: [i32; 2],
}

impl Part {
    /// Out of bounds, whatever is added to it.
    const NOWHERE: Self = Self { offset: 0, bounded: [i32::MIN / 4; 2] };

    fn of(access: &Access, value: &dyn Fn(&Index) -> isize) -> Self {
        let bounded =
            [0, 1].map(|bound| access.bounds.get(bound).map_or(0, |(coordinate, _)| value(coordinate) as i32));
        Self { offset: value(&access.index) as i32, bounded }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self {
            offset: self.offset + other.offset,
            bounded: [self.bounded[0] + other.bounded[0], self.bounded[1] + other.bounded[1]],
        }
    }
}

/// Four coordinates of one axis.
#[derive(Clone, Copy)]
struct Four {
    parts: [Part; 4],
    /// Whether they lie side by side in memory. Those along an image's width can still leave it one by one.
    are_neighbours: bool,
    /// What each adds to the second bounded coordinate, beyond the first one.
    drift: Option<i32x4>,
    /// Along the depth, how many fours from this one on lie side by side, and are in bounds or out of them together.
    run: usize,
}

impl Four {
    fn new(parts: [Part; 4]) -> Self {
        let first = parts[0];
        let are_neighbours =
            (0..4).all(|i| parts[i].offset == first.offset + i as i32 && parts[i].bounded[0] == first.bounded[0]);
        let drift = parts.map(|part| part.bounded[1].wrapping_sub(first.bounded[1]));
        Self { parts, are_neighbours, drift: (drift != [0; 4]).then(|| drift.into()), run: 0 }
    }
}

/// Sets each four's `run`.
fn count_runs(depth: &mut [Four]) {
    let mut next = (Part::NOWHERE, 0);
    for four in depth.iter_mut().rev() {
        if four.are_neighbours && four.drift.is_none() {
            let after = Part { offset: four.parts[0].offset + 4, ..four.parts[0] };
            four.run = if next.0 == after { next.1 + 1 } else { 1 };
        }
        next = (four.parts[0], four.run);
    }
}

#[inline(always)]
fn load(tensor: &[f32], a: Part, b: Part) -> f32x4 {
    let start = (a.offset + b.offset) as usize;
    f32x4::from(tensor[start..start + 4].as_chunks::<4>().0[0])
}

pub struct Table {
    planes: Vec<Part>,
    /// The rows of the first operand, or the columns of the second.
    across: Vec<Four>,
    depth: Vec<Four>,
    limits: [u32; 2],
    is_bounded: bool,
}

impl Table {
    pub fn new(access: &Access, axis: usize, extents: [usize; 4]) -> Self {
        let fours = |axis: usize| {
            let part = |at: usize| {
                if at < extents[axis] { Part::of(access, &|index| index.part(axis, at)) } else { Part::NOWHERE }
            };
            (0..extents[axis]).step_by(4).map(|first| Four::new(std::array::from_fn(|i| part(first + i)))).collect()
        };
        let mut depth: Vec<Four> = fours(DEPTH);
        count_runs(&mut depth);
        Self {
            planes: (0..extents[PLANE])
                .map(|plane| Part::of(access, &|index| index.offset + index.part(PLANE, plane)))
                .collect(),
            across: fours(axis),
            depth,
            limits: [0, 1].map(|bound| access.bounds.get(bound).map_or(1, |(_, limit)| *limit as u32)),
            is_bounded: !access.bounds.is_empty(),
        }
    }

    /// How many fours there are across, and along the depth.
    pub fn size(&self) -> (usize, usize) {
        (self.across.len(), self.depth.len())
    }

    #[inline(always)]
    fn is_inside(&self, part: Part) -> bool {
        ((part.bounded[0] as u32) < self.limits[0]) & ((part.bounded[1] as u32) < self.limits[1])
    }

    #[inline(always)]
    fn element(&self, tensor: &[f32], part: Part) -> f32 {
        if self.is_inside(part) { tensor[part.offset as usize] } else { 0.0 }
    }

    /// Four neighbours, moved by `by`.
    #[inline(always)]
    fn quad(&self, tensor: &[f32], four: &Four, by: Part) -> f32x4 {
        let first = four.parts[0].plus(by);
        match (four.drift, tensor.get(first.offset as usize..).and_then(<[f32]>::first_chunk::<4>)) {
            (None, Some(&quad)) if self.is_inside(first) => quad.into(),
            (None, _) => f32x4::ZERO,
            (Some(drift), Some(&quad)) if (first.bounded[0] as u32) < self.limits[0] => {
                let at = drift + i32x4::from(each_of_four!(_lane => first.bounded[1]));
                f32x4::from(quad)
                    & cast::<_, f32x4>(
                        at.simd_gt(const { i32x4::from_array([-1; 4]) })
                            & at.simd_lt(i32x4::from(each_of_four!(_lane => self.limits[1] as i32))),
                    )
            }
            _ => each_of_four!(i => self.element(tensor, four.parts[i].plus(by))).into(),
        }
    }

    /// One four across, over some fours of the depth.
    #[inline(never)]
    pub fn pack(&self, out: &mut [Square], tensor: &[f32], plane: usize, across: usize, depth: Range<usize>) {
        let mut four = self.across[across];
        four.parts = each_of_four!(i => four.parts[i].plus(self.planes[plane]));
        let depth = &self.depth[depth];
        if four.are_neighbours {
            // A plain matrix needs no bounds, away from its ragged edges.
            let is_plain = !self.is_bounded && self.is_inside(four.parts[3]);
            for (out, steps) in out.iter_mut().zip(depth) {
                *out = cast(match is_plain && steps.parts[3].bounded[0] == 0 {
                    true => each_of_four!(step => load(tensor, four.parts[0], steps.parts[step])),
                    false => each_of_four!(step => self.quad(tensor, &four, steps.parts[step])),
                });
            }
            return;
        }
        let mut done = 0;
        while let Some(steps) = depth.get(done) {
            let run = steps.run.min(depth.len() - done).max(1);
            if steps.run > 0 {
                self.pack_run(&mut out[done..][..run], tensor, &four, steps.parts[0]);
            } else if steps.are_neighbours {
                out[done] = cast(f32x4::transpose(each_of_four!(i => self.quad(tensor, steps, four.parts[i]))));
            } else {
                out[done] = each_of_four!(step => each_of_four!(i => self.element(tensor, four.parts[i].plus(steps.parts[step]))));
            }
            done += run;
        }
    }

    /// A stretch of the depth that lies side by side, such as a pixel's channels, needs its bounds checked only once.
    #[inline(always)]
    fn pack_run(&self, out: &mut [Square], tensor: &[f32], four: &Four, first: Part) {
        let lines = each_of_four!(i => {
            let start = four.parts[i].plus(first);
            let line = if self.is_inside(start) { &tensor[start.offset as usize..] } else { &ZEROS };
            &line.as_chunks::<4>().0[..out.len()]
        });
        for at in 0..out.len() {
            out[at] = cast(f32x4::transpose(each_of_four!(i => f32x4::from(lines[i][at]))));
        }
    }
}
