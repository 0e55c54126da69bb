//! Counter-based random numbers. They are ordinary elementwise operations, so every device draws the same bits.

use std::f32::consts::TAU;
use std::ops::{BitXor, Shr};

use super::{Integer, Tensor};

/// Two rounds of Chris Wellons's `lowbias32` permutation, on one u32 or a vector of them. The key enters twice, or the
/// streams of two keys would be shifts of each other.
#[inline(always)]
pub fn hash_with<T>(
    key: T,
    counter: T,
    constant: impl Fn(u32) -> T,
    add: impl Fn(T, T) -> T,
    multiply: impl Fn(T, T) -> T,
) -> T
where
    T: Copy + BitXor<Output = T> + Shr<u32, Output = T>,
{
    // A closure would be left as a call in a build for size.
    macro_rules! scramble {
        ($x:expr) => {{
            let mut x = $x;
            x = multiply(x ^ (x >> 16), constant(0x7feb_352d));
            x = multiply(x ^ (x >> 15), constant(0x846c_a68b));
            x ^ (x >> 16)
        }};
    }
    scramble!(scramble!(add(add(key, counter), constant(0x9e37_79b9))) ^ key)
}

pub fn hash(key: u32, counter: u32) -> u32 {
    hash_with(key, counter, |constant| constant, u32::wrapping_add, u32::wrapping_mul)
}

/// One u32 on the device that names a stream of random numbers.
#[derive(Clone, Copy)]
pub struct Key<'g>(pub Tensor<'g>);

impl<'g> Key<'g> {
    /// An independent stream for each value of the u32 `counter`.
    pub fn at(self, counter: Tensor<'g>) -> Self {
        Self(self.0.integer(Integer::Hash, counter))
    }

    pub fn branch(self, branch: u32) -> Self {
        self.at(self.0.graph.integer(branch))
    }

    fn bits(self, shape: &[usize]) -> Tensor<'g> {
        self.0.integer(Integer::Hash, self.0.graph.positions(shape))
    }

    /// u32s below `limit`.
    pub fn below(self, limit: usize, shape: &[usize]) -> Tensor<'g> {
        self.bits(shape).integer(Integer::Rem, limit as u32)
    }

    /// Strictly between 0 and 1.
    pub fn uniform(self, shape: &[usize]) -> Tensor<'g> {
        (self.bits(shape).integer(Integer::ShiftRight, 9u32).to_float() + 0.5) * 0.5f32.powi(23)
    }

    /// By the Box-Muller transform.
    pub fn normal(self, shape: &[usize]) -> Tensor<'g> {
        // A GPU's logarithm just below 1 may come out above 0.
        let radius = (self.branch(0).uniform(shape).log() * -2.0).max(0.0).sqrt();
        radius * ((self.branch(1).uniform(shape) - 0.5) * TAU).cos()
    }
}
