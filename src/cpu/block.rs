//! A block of a kernel's coordinates, and reading a tensor over it.

use super::lanes::{LANES, splat};
use crate::compile::index::Index;
use crate::compile::program::Access;

/// `runs` runs along the outer axis, each of `run` elements along the inner one.
#[derive(Clone, Copy)]
pub struct Block {
    pub origin: [usize; 4],
    pub inner: usize,
    pub outer: usize,
    pub run: usize,
    pub runs: usize,
}

/// At least `len` elements, in whole vectors.
#[inline(always)]
pub fn fill(out: &mut [f32], len: usize, value: f32) {
    let lanes = splat(value);
    out.as_chunks_mut().0[..len.div_ceil(LANES)].iter_mut().for_each(|out| *out = lanes.to_array());
}

impl Block {
    pub fn len(&self) -> usize {
        self.run * self.runs
    }

    /// The index at the block's first element.
    #[inline(always)]
    pub fn start(&self, index: &Index) -> isize {
        // Loops, here and below: a build for size leaves `fold` and `all` as calls.
        let mut sum = index.offset;
        for digit in &index.digits {
            sum += digit.at(self.origin[digit.axis]);
        }
        sum
    }

    #[inline(always)]
    pub fn starts_inside(&self, access: &Access) -> bool {
        for (coordinate, limit) in &access.bounds {
            if self.start(coordinate) as usize >= *limit {
                return false;
            }
        }
        true
    }

    /// The slow way, which suits any index. `value` is given the block that starts at each element.
    pub fn each_element(&self, out: &mut [f32], value: impl Fn(&Block) -> f32) {
        fill(out, LANES, value(self));
        for (run, values) in out.chunks_mut(self.run).take(self.runs).enumerate() {
            let mut at = *self;
            at.origin[self.outer] += run;
            for element in values {
                *element = value(&at);
                at.origin[self.inner] += 1;
            }
        }
    }
}

/// An access, with its steps along a block's two axes where they are even.
pub struct Reader {
    pub access: Access,
    /// Only if no bounded coordinate moves faster than one an element, so that a run is in bounds on one stretch.
    step: Option<isize>,
    outer_step: Option<isize>,
}

impl Reader {
    pub fn new(access: Access, inner: usize, outer: usize, extents: [usize; 4]) -> Self {
        let stride = |index: &Index, axis: usize| index.even_stride(axis, extents[axis]);
        let is_simple = access.bounds.iter().all(|(coordinate, _)| matches!(stride(coordinate, inner), Some(0 | 1)));
        Self {
            step: stride(&access.index, inner).filter(|_| is_simple),
            outer_step: stride(&access.index, outer),
            access,
        }
    }

    /// The stretch of the block's first run that is in bounds.
    fn stretch(&self, block: &Block) -> (usize, usize) {
        let (mut from, mut to) = (0, block.run as isize);
        for (coordinate, limit) in &self.access.bounds {
            let (start, limit) = (block.start(coordinate), *limit as isize);
            (from, to) = match coordinate.uses(block.inner) {
                true => (from.max(-start), to.min(limit - start)),
                false => (from, if (0..limit).contains(&start) { to } else { 0 }),
            };
        }
        (from as usize, to.max(0) as usize)
    }

    /// Whether the block's elements lie side by side in the tensor, and so need no copy.
    #[inline(always)]
    pub fn is_contiguous(&self, block: &Block) -> bool {
        self.step == Some(1)
            && match block.runs {
                1 => self.stretch(block) == (0, block.run),
                _ => self.access.bounds.is_empty() && self.outer_step == Some(block.run as isize),
            }
    }

    pub fn gather(&self, out: &mut [f32], tensor: &[f32], block: &Block) {
        let index = &self.access.index;
        let Some(step) = self.step else {
            return block.each_element(out, |at| {
                if at.starts_inside(&self.access) { tensor[at.start(index) as usize] } else { 0.0 }
            });
        };
        let (first, mut at) = (block.start(index), *block);
        for run in 0..block.runs {
            let (out, (from, to)) = (&mut out[run * block.run..], self.stretch(&at));
            let start = self.outer_step.map_or_else(|| at.start(index), |outer_step| first + run as isize * outer_step);
            if (from, to) != (0, block.run) {
                fill(out, block.run, 0.0);
            }
            if from < to {
                let source = &tensor[(start + from as isize * step) as usize..];
                match step {
                    0 if to == block.run => fill(&mut out[from..], to - from, source[0]),
                    1 => out[from..to].copy_from_slice(&source[..to - from]),
                    _ => out[from..to].iter_mut().enumerate().for_each(|(i, out)| *out = source[i * step as usize]),
                }
            }
            at.origin[block.outer] += 1;
        }
    }
}
